package check

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Answer is what a person has said of an invoice.
type Answer struct {
	Reason        field.Text `json:"reason"`
	CostCentre    field.Text `json:"cost_centre"`
	GoodsReturned bool       `json:"goods_returned"`

	booking.Choice
	Split []booking.Share `json:"split"`
	// Order is for the lines that name no order that the books have.
	Order field.Text `json:"order"`
	Lines []Tie      `json:"lines"`
	// Replaces and Deducts are the numbers of earlier invoices.
	Replaces field.Text `json:"replaces"`
	Deducts  []string   `json:"deducts"`
}

// Tie says which line of an order a line of the invoice bills.
type Tie struct {
	Line      field.Text `json:"line"`
	Order     field.Text `json:"order"`
	OrderLine field.Text `json:"order_line"`
}

// Coding is all that people have said of an invoice so far.
type Coding struct {
	Answer
	// Accepted has the findings that they have seen.
	Accepted []Finding `json:"accepted"`
	// Orders and Cites have the numbers that the books must be asked about.
	Orders []string `json:"orders"`
	Cites  []string `json:"cites"`
	// Again is set if the invoice must be checked again with it.
	Again bool `json:"again"`
}

// Approval is a yes to an invoice with these findings.
type Approval struct {
	Answer   Answer    `json:"answer"`
	Findings []Finding `json:"findings"`
	Before   Coding    `json:"before,omitzero"`
}

// Coding adds the answer to the earlier ones.
func (a Approval) Coding() Coding {
	now, then := a.Answer, a.Before
	c := Coding{Accepted: append([]Finding{}, a.Findings...), Orders: []string{}, Cites: []string{}, Answer: Answer{
		Reason: cmp.Or(now.Reason, then.Reason), CostCentre: cmp.Or(now.CostCentre, then.CostCentre), GoodsReturned: now.GoodsReturned || then.GoodsReturned,
		Choice: booking.Choice{
			Account: cmp.Or(now.Account, then.Account), TaxKey: cmp.Or(now.TaxKey, then.TaxKey),
			ExchangeRate: cmp.Or(now.ExchangeRate, then.ExchangeRate), ClearingAccount: cmp.Or(now.ClearingAccount, then.ClearingAccount),
		},
		Split: lastOrEmpty(then.Split, now.Split), Order: cmp.Or(now.Order, then.Order), Lines: lastOrEmpty(then.Lines, now.Lines),
		Replaces: cmp.Or(now.Replaces, then.Replaces), Deducts: lastOrEmpty(then.Deducts, now.Deducts),
	}}
	if len(c.Split) > 0 { // The posting's cost centre would override those of the shares.
		c.Split = slices.Clone(c.Split)
		for at := range c.Split {
			c.Split[at].CostCentre = cmp.Or(c.Split[at].CostCentre, c.CostCentre)
		}
		c.CostCentre = ""
	}
	for _, tie := range append([]Tie{{Order: c.Order}}, c.Lines...) {
		c.Orders = append(c.Orders, identifier.NumbersIn(tie.Order)...)
	}
	c.Cites = append(append(c.Cites, c.Deducts...), identifier.NumbersIn(c.Replaces)...)

	changes := now.Choice != booking.Choice{} || now.Order != "" || now.Replaces != "" || len(now.Lines)+len(now.Deducts)+len(now.Split) > 0
	c.Again = changes || slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Needs != "" })
	return c
}

func lastOrEmpty[T any](before, now []T) []T {
	if len(now) > 0 {
		return now
	}
	return append([]T{}, before...)
}

func (c Coding) acceptedIDs() map[findingID]bool {
	ids := map[findingID]bool{}
	for _, finding := range c.Accepted {
		ids[finding.id()] = true
	}
	return ids
}
