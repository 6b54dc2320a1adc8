// Package intake tells the invoices among the files of a delivery from what only comes along.
// In doubt a file is an invoice, since a person then sees it.
package intake

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/formats/pdf"
	"github.com/bridle/bridle/internal/formats/scan"
)

// Invoice is a file to be checked, with those that belong to it.
type Invoice struct {
	File        activities.File   `json:"file"`
	Attachments []activities.File `json:"attachments"`
}

// A paper is a file with what a look at it has shown.
type paper struct {
	activities.File
	stated    invoice.Invoice
	text      string
	isPDF     bool
	isInvoice bool
}

// Sort returns the invoices among the files. Another form of one invoice is attached to it, and all the rest to each.
func Sort(ctx context.Context, files []activities.File, read func(context.Context, activities.File) ([]byte, error)) ([]Invoice, error) {
	var papers []paper
	var others []activities.File
	seen := map[string]bool{}
	for _, file := range files {
		if seen[file.SHA256] {
			continue
		}
		seen[file.SHA256] = true
		content, err := read(ctx, file)
		if err != nil {
			return nil, err
		}
		if p := look(ctx, file, content); p.isInvoice {
			papers = append(papers, p)
		} else {
			others = append(others, file)
		}
	}
	slices.SortStableFunc(papers, func(a, b paper) int { return b.weight() - a.weight() })
	invoices := []Invoice{}
	var originals []paper
	for _, p := range papers {
		if at := slices.IndexFunc(originals, p.repeats); at >= 0 {
			invoices[at].Attachments = slices.Insert(invoices[at].Attachments, 0, p.File)
		} else {
			invoices, originals = append(invoices, Invoice{p.File, append([]activities.File{}, others...)}), append(originals, p)
		}
	}
	return invoices, ctx.Err()
}

const (
	invoiceWords = `rechnung|gutschrift|storno|invoice|credit ?note|facture|fattura|factuur|factura`
	otherWords   = `(\b|_)agb(\b|_)|gesch(ä|ae)ftsbedingungen|(liefer|verkaufs|zahlungs)bedingungen|terms[ _-]*(and|&|of)|widerrufs|datenschutz|privacy|` +
		`lieferschein|delivery[ _-]?note|stundenzettel|stundennachweis|leistungsnachweis|time[ _-]?sheet`
	headingLength = 200
)

var (
	namesInvoice = regexp.MustCompile(`(?i)` + invoiceWords)
	namesOther   = regexp.MustCompile(`(?i)` + otherWords)
	// mayHoldInvoices has what could not be opened, such as an archive with a password.
	mayHoldInvoices = regexp.MustCompile(`(?i)\.(pdf|zip|7z|rar|gz|eml|msg|p7m|heic)$|^winmail\.dat$`)
	// titlesInvoice finds the word where it heads a line or has a number. Terms and conditions have it only in sentences.
	titlesInvoice = regexp.MustCompile(`(?im)^\s*\pL*(` + invoiceWords + `)\b|(` + invoiceWords + `)s?[ -]?(nr|nummer|no|number|#|datum|date)\b`)
	titlesCredit  = regexp.MustCompile(`(?im)^\s*(gutschrift|storno|rechnungskorrektur|credit note)`)
)

func look(ctx context.Context, file activities.File, content []byte) paper {
	p := paper{File: file, isPDF: pdf.Is(content)}
	namedOther := namesOther.MatchString(file.Name) && !namesInvoice.MatchString(file.Name)
	if picture, isScan := scan.Open(content); isScan {
		p.isInvoice = picture.IsPageSized() && !namedOther || namesInvoice.MatchString(file.Name)
		return p
	}
	stated, printout, err := invoice.Read(ctx, content)
	switch {
	case err == nil && stated.Syntax != invoice.Unread:
		p.stated, p.isInvoice = stated, true
	case p.isPDF:
		p.text = printout.Text
		headedOther := namesOther.MatchString(p.text[:min(len(p.text), headingLength)]) && !namesInvoice.MatchString(file.Name)
		p.isInvoice = !namedOther && !headedOther || titlesInvoice.MatchString(p.text) || printout.BadXML != nil
	default:
		p.isInvoice = invoice.IsMeantAsOne(content) || namesInvoice.MatchString(file.Name) || mayHoldInvoices.MatchString(file.Name)
	}
	return p
}

// weight says which form of an invoice counts: an electronic one in law, and of those the one that has a page to compare.
func (p paper) weight() int {
	switch {
	case p.stated.IsEInvoice() && p.isPDF:
		return 3
	case p.stated.IsEInvoice():
		return 2
	case p.stated.Number != "":
		return 1
	default:
		return 0
	}
}

// repeats reports whether a paper is another form of an invoice in XML. One that names another account is not, so that a person sees it.
func (p paper) repeats(original paper) bool {
	i := original.stated
	isOtherAccount := func(iban string) bool {
		return !slices.Contains(i.IBANs, iban) && !slices.Contains(i.MentionedIBANs, iban)
	}
	switch {
	case i.Number == "":
		return false
	case p.stated.Number != "":
		return p.stated.Number == i.Number && p.stated.Total().Equal(i.Total()) && p.stated.Seller.Name == i.Seller.Name && !slices.ContainsFunc(p.stated.IBANs, isOtherAccount)
	}
	printed := identifier.Bare(p.text)
	return strings.Contains(printed, identifier.Bare(i.Number)) && strings.Contains(printed, identifier.Bare(field.Money(i.Total().Abs()))) &&
		titlesCredit.MatchString(p.text) == i.IsCredit() && !slices.ContainsFunc(identifier.IBANsIn(p.text), isOtherAccount)
}
