package check

import (
	"fmt"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

const linesShown = 100

// Overview is an invoice and its findings in a few words.
type Overview struct {
	Findings []string `json:"findings"`
	Invoice  string   `json:"invoice"`
	Lines    []string `json:"lines"`
	Total    string   `json:"total"`
}

func overviewOf(i invoice.Invoice, findings []Finding) Overview {
	o := Overview{
		Findings: []string{}, Lines: []string{},
		Invoice: fmt.Sprintf("%s of %s, from %s to %s", i.Number, i.IssueDate, i.Seller.Name, i.Buyer.Name),
		Total:   fmt.Sprintf("%s net + %s tax = %s %s", field.Money(i.Signed(i.NetTotal)), field.Money(i.Signed(i.TaxTotal)), field.Money(i.Signed(i.GrossTotal)), i.Currency),
	}
	if !i.Owed().Equal(i.Signed(i.GrossTotal)) {
		o.Total += fmt.Sprintf(", with %s due", field.Money(i.Owed()))
	}
	for _, f := range findings {
		text := f.Text
		if f.Needs != "" {
			text += fmt.Sprintf(" To post it, fill in %q.", f.Needs)
		} else if f.Accepted && f.Verdict != Post {
			text += " (Accepted before.)"
		}
		o.Findings = append(o.Findings, text)
	}
	for _, line := range i.Lines[:min(len(i.Lines), linesShown)] {
		if !line.Informative {
			o.Lines = append(o.Lines, fmt.Sprintf("Line %s: %s × %s: %s", line.ID, i.Signed(line.Quantity), line.Name, field.Money(i.Signed(line.Net))))
		}
	}
	if more := len(i.Lines) - linesShown; more > 0 {
		o.Lines = append(o.Lines, fmt.Sprintf("… and %d more", more))
	}
	return o
}
