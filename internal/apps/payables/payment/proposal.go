package payment

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Currency is the only one that a SEPA transfer can have.
const Currency = "EUR"

// Transfer is what one supplier gets.
type Transfer struct {
	Supplier   string       `json:"supplier"`
	SupplierID string       `json:"supplier_id"`
	IBAN       string       `json:"iban"`
	Amount     field.Number `json:"amount"`
	Purpose    string       `json:"purpose"`
}

// Share is what a transfer pays on one entry. A credit's amounts are negative.
type Share struct {
	Supplier      string       `json:"supplier"`
	Invoice       field.Text   `json:"invoice"`
	Due           field.Text   `json:"due"`
	Owed          field.Number `json:"owed"`
	Percent       field.Number `json:"discount_percent"`
	DiscountUntil field.Text   `json:"discount_until"`
	Discount      field.Number `json:"discount"`
	Amount        field.Number `json:"amount"`
	Entry         int          `json:"entry"`
}

// LeftOut is an entry that is due, and is not paid.
type LeftOut struct {
	Supplier string       `json:"supplier"`
	Invoice  field.Text   `json:"invoice"`
	Due      field.Text   `json:"due"`
	Owed     field.Number `json:"owed"`
	Currency field.Text   `json:"currency"`
	Reason   Reason       `json:"reason"`
	Note     field.Text   `json:"note"`
	Entry    int          `json:"entry"`
}

// Proposal is a payment file before its approval.
type Proposal struct {
	Total     field.Number `json:"total"`
	Discounts field.Number `json:"discounts"`
	// GoodUntil is the last day on which all its discounts can be had.
	GoodUntil field.Text `json:"good_until"`
	Transfers []Transfer `json:"transfers" schema:"whole"`
	Invoices  []Share    `json:"invoices" schema:"whole"`
	LeftOut   []LeftOut  `json:"left_out" schema:"whole"`
}

// Propose pays on a day what falls due, or would lose a cash discount, until another. It wants the items in the order of their entries.
func Propose(items []Item, day, until field.Text) Proposal {
	p := Proposal{Transfers: []Transfer{}, Invoices: []Share{}, LeftOut: []LeftOut{}}
	var payees []Payee
	payable := map[string][]claim{}
	for _, c := range claimsOf(items) {
		payee := c.newest().Payee
		switch reason, note := c.obstacle(); {
		case !c.isWanted(c.discountOn(day), until):
		case reason != "":
			p.leaveOut(c, reason, note)
		default:
			if payable[payee.ID] == nil {
				payees = append(payees, payee)
			}
			payable[payee.ID] = append(payable[payee.ID], c)
		}
	}
	slices.SortFunc(payees, func(a, b Payee) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	for _, payee := range payees {
		p.pay(payee, payable[payee.ID], day)
	}
	var total, discounts decimal.Decimal
	for _, share := range p.Invoices {
		total, discounts = total.Add(share.Amount.Decimal()), discounts.Add(share.Discount.Decimal())
		if share.DiscountUntil != "" {
			p.GoodUntil = min(cmp.Or(p.GoodUntil, share.DiscountUntil), share.DiscountUntil)
		}
	}
	p.Total, p.Discounts = cents(total), cents(discounts)
	return p
}

func (p *Proposal) leaveOut(c claim, reason Reason, note field.Text) {
	for _, item := range c {
		p.LeftOut = append(p.LeftOut, LeftOut{item.Payee.Name, item.Stated.Number, item.Due, cents(item.Owed), item.Stated.Currency, reason, note, item.Entry})
	}
}

func (p *Proposal) pay(payee Payee, claims []claim, day field.Text) {
	var shares []Share
	var sum decimal.Decimal
	for _, c := range claims {
		for _, share := range c.shares(c.discountOn(day)) {
			shares, sum = append(shares, share), sum.Add(share.Amount.Decimal())
		}
	}
	if !sum.IsPositive() {
		for _, c := range claims {
			p.leaveOut(c, CoveredByCredits, "")
		}
		return
	}
	p.Transfers = append(p.Transfers, Transfer{payee.Name, payee.ID, accountOf(payee, claims), cents(sum), purposeOf(claims)})
	p.Invoices = append(p.Invoices, shares...)
}

// accountOf lets the newest invoice choose among the accounts of the master data, and no more.
func accountOf(payee Payee, claims []claim) string {
	var known []string
	for _, account := range payee.IBANs {
		if isReachable(account) {
			known = append(known, identifier.Bare(account))
		}
	}
	for _, c := range slices.Backward(claims) {
		if at := slices.IndexFunc(known, func(iban string) bool { return slices.Contains(c.newest().Stated.IBANs, iban) }); at >= 0 {
			return known[at]
		}
	}
	return known[0]
}

// purposeOf names as many invoices as fit, and counts the rest.
func purposeOf(claims []claim) string {
	references := make([]string, len(claims))
	for n, c := range claims {
		i := c.newest().Stated
		references[n] = inSEPALetters(string(cmp.Or(i.PaymentReference, i.Number)), maxPurpose)
	}
	if whole := strings.Join(references, ", "); len(whole) <= maxPurpose {
		return whole
	}
	const room = maxPurpose - len(" +100000")
	purpose, named := inSEPALetters(references[0], room), 1
	for ; named < len(references) && len(purpose)+len(", ")+len(references[named]) <= room; named++ {
		purpose += ", " + references[named]
	}
	return purpose + " +" + strconv.Itoa(len(references)-named)
}
