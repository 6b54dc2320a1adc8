package booking

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Tax is how an amount is taxed.
type Tax struct {
	// Name is a rate such as 19, a category of EN 16931, or a case of reverse charge.
	Name field.Text `json:"tax"`
	// Key is DATEV's. A slash adds the "Sachverhalt L+L", as in 94/4.
	Key field.Text `json:"tax_key"`
}

// untaxed is for an amount that has nothing to do with VAT.
var untaxed = Tax{Name: None}

// None is what a person answers where no key, order or invoice applies.
const None = "none"

// An origin says under whose VAT a seller acts.
type origin string

const (
	home   origin = "home"
	union  origin = "EU"
	abroad origin = "abroad"
)

// memberStates includes Northern Ireland, which counts for goods.
var memberStates = strings.Fields("AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK XI")

func (s Settings) originOf(seller invoice.Party) origin {
	switch country := seller.TaxCountry(); {
	case country == "" || country == s.HomeCountry():
		return home
	case slices.Contains(memberStates, country):
		return union
	default:
		return abroad
	}
}

// IsDomestic reports whether the seller acts under our own VAT.
func (s Settings) IsDomestic(seller invoice.Party) bool { return s.originOf(seller) == home }

// TaxName says which tax a part of an invoice has for us. If the invoice leaves that open, it says why.
func (s Settings) TaxName(i invoice.Invoice, tax invoice.Tax) (name field.Text, doubt *message.Message) {
	from, rate, category := s.originOf(i.Seller), tax.Rate.Decimal(), tax.Category
	charged := !rate.IsZero() || !tax.Amount.Decimal().IsZero()
	isOurs := func(country string) bool { return country == "" || country == s.HomeCountry() }
	switch {
	case !isOurs(i.Buyer.TaxCountry()):
		return "", new(message.New("billed_abroad", "It is billed to a customer in {country}, so its tax is not sure.", i.Buyer.TaxCountry()))
	case charged && from != home:
		return "", new(message.New("foreign_vat", "It charges {rate} percent VAT of {country}, which is no input tax here.", rate, i.Seller.TaxCountry()))
	case charged && !rate.IsZero() && (category == "S" || category == ""):
		return field.Text(rate.String()), nil
	case charged:
	case category == "K" && from == union:
		if i.Seller.VATID == "" || i.Buyer.VATID == "" || !isOurs(identifier.Bare(i.DeliveredTo)) {
			return "", new(message.New("intra_community_unsure", "It is an intra-Community supply, but lacks a VAT id or goes to another country."))
		}
		return category, nil
	case category == "AE":
		return category + "-" + field.Text(from), nil
	case category == "G" && from == abroad, from == home && slices.Contains([]field.Text{"E", "Z", "O", "G"}, category):
		return category, nil
	case from != home:
		return "", new(message.New("untaxed_from_abroad", "It comes from {country} without VAT. For a service, we may owe the tax under section 13b UStG.", i.Seller.TaxCountry()))
	}
	return "", new(message.New("tax_unknown", "Its tax (category {category}, {rate} percent) is none that can be booked unasked.", cmp.Or(category, "not stated"), rate))
}

// DATEV takes these keys only with the case of section 13b that applies.
var needCase = []field.Text{"91", "92", "94", "95"}

// sureTax returns the tax of a part of an invoice with its key, or says why there is none.
func (s Settings) sureTax(i invoice.Invoice, stated invoice.Tax) (Tax, *message.Message) {
	name, doubt := s.TaxName(i, stated)
	if doubt != nil {
		return untaxed, doubt
	}
	key, known := s.TaxKeys[string(name)]
	if !known && stated.Category == "AE" {
		key, known = s.TaxKeys["AE"]
	}
	tax := Tax{name, field.Text(key)}
	if !known {
		return tax, new(message.New("no_tax_key", "The settings have no key for its tax ({tax}).", name))
	}
	return tax, tax.incomplete()
}

func (t Tax) incomplete() *message.Message {
	if !slices.Contains(needCase, t.Key) {
		return nil
	}
	return new(message.New("tax_key_needs_case", "DATEV takes the key {key} only with its case of section 13b (Sachverhalt L+L), written like {key}/4.", t.Key))
}

// chosenTax is that of a key which a person has given.
func (s Settings) chosenTax(key field.Text) Tax {
	if key == None {
		return untaxed
	}
	for _, name := range slices.Sorted(maps.Keys(s.TaxKeys)) {
		if field.Text(s.TaxKeys[name]) == key {
			return Tax{field.Text(name), key}
		}
	}
	return Tax{"key " + key, key}
}

// TaxesOf returns an invoice's taxes by rate. Where it states none, its totals may show one of the usual rates.
func (s Settings) TaxesOf(i invoice.Invoice) []invoice.Tax {
	if len(i.Taxes) > 0 {
		return i.Taxes
	}
	whole := invoice.Tax{Base: field.NumberOf(i.GrossTotal.Decimal().Sub(i.TaxTotal.Decimal())), Amount: i.TaxTotal}
	for _, name := range slices.Sorted(maps.Keys(s.TaxKeys)) {
		if rate, err := decimal.NewFromString(name); err == nil && field.Percent(whole.Base.Decimal(), rate).Equal(whole.Amount.Decimal()) {
			whole.Rate = field.NumberOf(rate)
		}
	}
	return []invoice.Tax{whole}
}
