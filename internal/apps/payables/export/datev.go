package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// DATEV is what a batch must say of the company. The tax adviser knows it.
type DATEV struct {
	Adviser       int    `json:"adviser"`
	Client        int    `json:"client"`
	AccountLength int    `json:"account_length"`
	FirstMonth    int    `json:"first_month"` // of the fiscal year
	Currency      string `json:"currency"`
	// TaxKeys is by rate or, where that is zero, by the category of EN 16931.
	TaxKeys map[string]string `json:"tax_keys"`
	// Automatic has the rate of each account that works out the tax itself, and so takes no key.
	Automatic map[string]field.Number `json:"automatic_accounts"`
}

// datev returns a batch in the format EXTF 13 for each fiscal year, since a booking's date has no year.
func (b Batch) datev() (files map[string][]byte, warnings []string) {
	files, warnings = map[string][]byte{}, []string{}
	if b.DATEV == nil {
		return files, warnings
	}
	years := map[int][]Posted{}
	for _, p := range b.Invoices {
		issued := p.Stated.IssueDate.Day()
		year := issued.AddDate(0, 1-b.DATEV.FirstMonth, 1-issued.Day()).Year()
		years[year] = append(years[year], p)
	}

	for _, year := range slices.Sorted(maps.Keys(years)) {
		lines := []string{b.header(year, years[year]), strings.Join(datevColumns, ";")}
		for _, p := range years[year] {
			rows, doubts := b.DATEV.bookings(p)
			lines, warnings = append(lines, rows...), append(warnings, doubts...)
		}
		files[fmt.Sprintf("EXTF_%s_%d.csv", b.Name, year)] = windows1252(strings.Join(lines, "\r\n") + "\r\n")
	}
	return files, warnings
}

func (b Batch) header(year int, invoices []Posted) string {
	const compact = "20060102"
	byDate := func(p, q Posted) int { return cmp.Compare(p.Stated.IssueDate, q.Stated.IssueDate) }
	from, to := slices.MinFunc(invoices, byDate).Stated.IssueDate.Day(), slices.MaxFunc(invoices, byDate).Stated.IssueDate.Day()
	d := b.DATEV
	// The 0 before the currency leaves the batch open to corrections; an empty field would lock it.
	return fmt.Sprintf(`"EXTF";700;21;"Buchungsstapel";13;%s000;;"RE";"Bridle";"";%d;%d;%d%02d01;%d;%s;%s;%s;"";1;0;0;%s;;"";;;"";;;"";""`,
		b.Created.Format("20060102150405"), d.Adviser, d.Client, year, d.FirstMonth, d.AccountLength,
		from.Format(compact), to.Format(compact), datevText(b.Name, 30), datevText(d.Currency, 3))
}

var (
	accountNumber = regexp.MustCompile(`^\d{1,9}$`)
	notInNumbers  = regexp.MustCompile(`^[^A-Za-z0-9]+|[^A-Za-z0-9$&%*+/-]`)
)

// bookings books gross, with a row per tax rate. DATEV derives the tax.
func (d *DATEV) bookings(p Posted) (rows, warnings []string) {
	i := p.Stated
	name := fmt.Sprintf("invoice %s from %s", i.Number, p.SupplierName)
	for _, account := range []*string{&p.Supplier, &p.Account} {
		if !accountNumber.MatchString(*account) {
			warnings = append(warnings, fmt.Sprintf("The %s has %q where DATEV needs an account's number, so that is left empty.", name, *account))
			*account = ""
		}
	}
	if i.HasOtherPayee() {
		warnings = append(warnings, fmt.Sprintf("The %s is to be paid to %s, which only the plain CSV says.", name, i.Payee))
	}
	if string(i.Currency) != d.Currency {
		warnings = append(warnings, fmt.Sprintf("The %s is in %s, and has no rate of exchange.", name, i.Currency))
	}

	taxes, left := i.Taxes, i.Signed(i.GrossTotal).Round(2)
	if len(taxes) == 0 {
		taxes = []invoice.Tax{{}}
	}
	for n, tax := range taxes {
		gross := i.Signed(tax.Base).Add(i.Signed(tax.Amount)).Round(2)
		if n == len(taxes)-1 { // The last row takes the rounding, so that the rows add up to the total.
			gross = left
		}
		left = left.Sub(gross)
		if gross.IsZero() {
			continue
		}
		key, known := d.taxKey(p.Account, tax)
		if !known {
			warnings = append(warnings, fmt.Sprintf("For %s of the %s, the tax (%s) has no key that fits account %s.", field.Money(gross), name, cmp.Or(taxName(tax), "not stated"), p.Account))
		}
		rows = append(rows, p.row(gross, key))
	}
	return rows, warnings
}

func taxName(tax invoice.Tax) string {
	if rate := tax.Rate.Decimal(); !rate.IsZero() {
		return rate.String()
	}
	return string(tax.Category)
}

func (d *DATEV) taxKey(account string, tax invoice.Tax) (key string, known bool) {
	if rate, automatic := d.Automatic[account]; automatic {
		return "", rate.Decimal().Equal(tax.Rate.Decimal())
	}
	key, known = d.TaxKeys[taxName(tax)]
	return key, known
}

func (p Posted) row(gross decimal.Decimal, taxKey string) string {
	i, side := p.Stated, "S"
	if gross.IsNegative() {
		side = "H"
	}
	cells := make([]string, len(datevColumns))
	for _, span := range datevTextColumns {
		for column := span[0]; column <= span[len(span)-1]; column++ {
			cells[column-1] = `""`
		}
	}
	set := func(column, content string) { cells[slices.Index(datevColumns, column)] = content }
	set("Umsatz (ohne Soll/Haben-Kz)", strings.Replace(gross.Abs().StringFixed(2), ".", ",", 1))
	set("Soll/Haben-Kennzeichen", datevText(side, 1))
	set("WKZ Umsatz", datevText(string(i.Currency), 3))
	set("Konto", p.Account)
	set("Gegenkonto (ohne BU-Schlüssel)", p.Supplier)
	set("BU-Schlüssel", datevText(taxKey, 4))
	set("Belegdatum", i.IssueDate.Day().Format("0201"))
	set("Belegfeld 1", datevText(notInNumbers.ReplaceAllString(string(i.Number), ""), 36))
	set("Buchungstext", datevText(p.SupplierName, 60))
	set("KOST1 - Kostenstelle", datevText(string(p.CostCentre), 36))
	set("Auftragsnummer", datevText(string(p.Order), 30))
	set("Festschreibung", "0")
	if i.DueDate != "" {
		set("Fälligkeit", i.DueDate.Day().Format("02012006"))
	}
	return strings.Join(cells, ";")
}

func datevText(s string, length int) string {
	characters := []rune(value.Cell(s))
	return `"` + strings.ReplaceAll(string(characters[:min(length, len(characters))]), `"`, `""`) + `"`
}

func windows1252(s string) (encoded []byte) {
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	return encoded
}
