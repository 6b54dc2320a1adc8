package check

import (
	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Document is an invoice as it was read, with what is needed to look it up in the books.
type Document struct {
	invoice.Invoice
	Lookup invoice.Lookup `json:"lookup"`

	// A PDF whose page has to be keyed in has its text or, if it is a scan, an image of each page.
	Text     field.Text        `json:"text"`
	Pages    []activities.File `json:"pages"`
	SetAside *SetAside         `json:"set_aside,omitempty"`
	// Unreadable says why nothing at all is known of it.
	Unreadable field.Text `json:"unreadable,omitempty"`
	// Doubts is where the invoice disagrees with its printed page, or what was keyed in with itself.
	Doubts []Finding `json:"doubts"`
}

// SetAside is XML in a PDF that does not stand for the page.
type SetAside struct {
	Reason string       `json:"reason"`
	Total  field.Number `json:"total"`
	IBANs  []string     `json:"ibans"`
}

func documentOf(i invoice.Invoice) Document {
	return Document{Invoice: i, Lookup: invoice.LookupOf(i), Pages: []activities.File{}, Doubts: []Finding{}}
}

// DocumentOf compares an invoice with its printout, if it has one. The XML governs only if it is an electronic invoice in law.
// Any other stands for the page if it has lines, and the page bears it out.
func DocumentOf(i invoice.Invoice, printout invoice.Printout) Document {
	if i.Syntax == invoice.Unread {
		d := documentOf(i)
		d.Text = field.Text(printout.Text)
		if printout.BadXML != nil {
			d.SetAside = &SetAside{Reason: printout.BadXML.Error(), IBANs: []string{}}
		}
		return d
	}
	i.Mention(printout.Text)
	d := documentOf(i)
	if printout.Pages == 0 {
		return d
	}
	c := checker{Case: Case{Invoice: d}}
	if i.IsEInvoice() {
		c.hybrid(printout.Text)
	} else {
		c.printed(printout.Text)
		if len(c.Findings) > 0 || len(i.Lines) == 0 {
			d.Text = field.Text(printout.Text)
			d.SetAside = &SetAside{Reason: "it is no electronic invoice in law", Total: d.Lookup.Total, IBANs: i.IBANs}
		}
	}
	d.Doubts = append(d.Doubts, c.Findings...)
	return d
}

// Keyed is what a model or a person has read off a PDF, and the PDF's text if it has any.
type Keyed struct {
	Form      invoice.Form `json:"entry"`
	Text      string       `json:"text,omitempty"`
	Tolerance Tolerance    `json:"tolerance"`
}

// Document makes an invoice of what was keyed in. Its doubts say where that disagrees with itself or with the text.
func (k Keyed) Document() Document {
	i := k.Form.Invoice()
	c := checker{Case: Case{Invoice: documentOf(i), Tolerance: k.Tolerance}}
	c.sums()
	c.accounts()
	if k.Text != "" {
		c.printed(k.Text)
	}
	i.Mention(k.Text)
	d := documentOf(i)
	for _, finding := range c.Findings {
		if finding.Verdict != Post {
			d.Doubts = append(d.Doubts, finding)
		}
	}
	return d
}
