package invoice

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/formats/pdf"
)

// The syntaxes that are not XML.
const (
	// Unread is a PDF without XML, of which only the printout is known.
	Unread field.Text = "none"
	// Keyed is what a model or a person has read off such a PDF.
	Keyed field.Text = "keyed"
)

const (
	maxTextPages    = 200
	maxScannedPages = 10
	// leastText is how many characters a page has at least if it is more than a scanner's stamp.
	leastText = 80
)

// Printout is what a PDF without XML shows: its text or, for a scan, its pages as JPEG.
type Printout struct {
	Text   string
	Images [][]byte
}

func blank(syntax field.Text) Invoice {
	return Invoice{Syntax: syntax, IBANs: []string{}, OtherAccounts: []string{}, CashDiscounts: []CashDiscount{}, Taxes: []Tax{}, Lines: []Line{}, Notes: []string{}}
}

// Read takes XML or a PDF, whatever the file is called. In a hybrid the XML governs.
func Read(ctx context.Context, content []byte) (i Invoice, printout Printout, err error) {
	if !pdf.Is(content) {
		i, err = readXML(content)
		return i, printout, err
	}
	err = pdf.With(ctx, content, func(d pdf.Document) (err error) {
		i, err = embedded(d)
		if err == nil && i.Syntax == Unread {
			printout, err = printoutOf(d)
		}
		return err
	})
	return i, printout, err
}

var standardName = regexp.MustCompile(`(?i)^(factur-x|zugferd-invoice|xrechnung)\.xml$`)

// embedded looks at every attachment, since the standards' names are not always kept.
func embedded(d pdf.Document) (Invoice, error) {
	attachments, err := d.Attachments()
	if err != nil {
		return Invoice{}, err
	}
	if at := slices.IndexFunc(attachments, func(a pdf.Attachment) bool { return standardName.MatchString(a.Name) }); at >= 0 {
		i, err := readXML(attachments[at].Content)
		if err != nil {
			err = fmt.Errorf("the attachment %s: %w", attachments[at].Name, err)
		}
		return i, err
	}

	found := blank(Unread)
	for _, attachment := range attachments {
		switch i, err := readXML(attachment.Content); {
		case err != nil:
		case found.Syntax == Unread:
			found = i
		case found.Number != i.Number:
			return Invoice{}, fmt.Errorf("the PDF holds the invoices %s and %s; ask for a file each", found.Number, i.Number)
		}
	}
	return found, nil
}

func printoutOf(d pdf.Document) (printout Printout, err error) {
	if d.Pages == 0 {
		return printout, errors.New("the PDF has no pages; ask for the file again")
	} else if d.Pages > maxTextPages {
		return printout, fmt.Errorf("the PDF has no XML and over %d pages; ask for an electronic invoice", maxTextPages)
	}
	pages := make([]string, d.Pages)
	for page := range pages {
		pages[page], err = d.Text(page)
		if err != nil {
			return printout, err
		}
	}
	if slices.ContainsFunc(pages, func(text string) bool { return len(strings.TrimSpace(text)) >= leastText }) {
		return Printout{Text: strings.Join(pages, "\n\n")}, nil
	}

	if d.Pages > maxScannedPages {
		return printout, fmt.Errorf("the PDF is a scan of over %d pages; give the invoice's own pages alone", maxScannedPages)
	}
	printout.Images = make([][]byte, d.Pages)
	for page := 0; page < d.Pages && err == nil; page++ {
		printout.Images[page], err = d.Image(page)
	}
	return printout, err
}
