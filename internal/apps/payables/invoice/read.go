package invoice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/formats/pdf"
	"github.com/bridle/bridle/internal/formats/scan"
)

// The syntaxes.
const (
	ubl field.Text = "ubl"
	cii field.Text = "cii"
	// Unread is a PDF without XML that can be used, of which only the printout is known.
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

// Printout is what a PDF shows: its text or, for a scan that has to be read, its pages as JPEG.
type Printout struct {
	Pages  int
	Text   string
	Images [][]byte
	// BadXML says why the XML that the PDF carries is of no use.
	BadXML error
}

// Blank is an invoice of which nothing could be read.
func Blank() Invoice { return blank(Unread) }

// IsMeantAsOne reports whether a file has the marks of an electronic invoice, even if it is broken.
func IsMeantAsOne(content []byte) bool { return meantAsInvoice.Match(content) }

func blank(syntax field.Text) Invoice {
	return Invoice{
		Syntax: syntax, Cites: []Citation{}, Adjustments: []Adjustment{}, Taxes: []Tax{}, Lines: []Line{}, Notes: []string{}, Unhandled: []Unhandled{},
		Payment: Payment{IBANs: []string{}, OtherAccounts: []string{}, MentionedIBANs: []string{}, Means: []Means{}, CashDiscounts: []CashDiscount{}},
	}
}

// Read takes XML, a PDF or a scan, whatever the file is called. Of a hybrid it returns both the XML and the printout.
func Read(ctx context.Context, content []byte) (i Invoice, printout Printout, err error) {
	if picture, isScan := scan.Open(content); isScan {
		printout.Pages = picture.Pages()
		err = printout.fillImages(picture.Image)
		return blank(Unread), printout, err
	}
	if !pdf.Is(content) {
		i, err = readXML(content)
		return i, printout, err
	}
	err = pdf.With(ctx, content, func(d pdf.Document) (err error) {
		i, printout.BadXML, err = embedded(d)
		if err != nil {
			return err
		}
		// An electronic invoice stands without its pages.
		if err := printout.fill(d, !i.IsEInvoice()); err != nil && i.Syntax == Unread {
			return err
		}
		return nil
	})
	return i, printout, err
}

var standardName = regexp.MustCompile(`(?i)^(factur-x|zugferd-invoice|xrechnung)\.xml$`)

// embedded looks at every attachment, since the standards' names are not always kept, and then at what no list of attachments names.
func embedded(d pdf.Document) (found Invoice, badXML, err error) {
	attachments, err := d.Attachments()
	if err != nil {
		return found, nil, err
	}
	for _, attachment := range attachments {
		if standardName.MatchString(attachment.Name) {
			i, err := readXML(attachment.Content)
			if err != nil {
				return blank(Unread), fmt.Errorf("the attachment %s: %w", attachment.Name, err), nil
			}
			return i, nil, nil
		}
	}
	found, badXML, err = onlyInvoice(attachments)
	if err != nil || found.Syntax != Unread {
		return found, nil, err
	}
	unlisted, err := d.XMLStreams()
	if err != nil {
		return found, badXML, nil // The page can still be read.
	}
	return onlyInvoice(append(attachments, unlisted...))
}

var meantAsInvoice = regexp.MustCompile(`CrossIndustry(Invoice|Document)[\s>]|xsd:(Invoice|CreditNote)-2`)

func onlyInvoice(files []pdf.Attachment) (found Invoice, badXML, _ error) {
	found = blank(Unread)
	for _, file := range files {
		switch i, err := readXML(file.Content); {
		case err != nil && meantAsInvoice.Match(file.Content):
			badXML = cmp.Or(badXML, err)
		case err != nil:
		case found.Syntax == Unread:
			found = i
		case found.Number != i.Number:
			return Invoice{}, nil, fmt.Errorf("the PDF holds the invoices %s and %s; ask for a file each", found.Number, i.Number)
		}
	}
	if found.Syntax != Unread {
		return found, nil, nil
	}
	return found, badXML, nil
}

func (p *Printout) fill(d pdf.Document, withImages bool) (err error) {
	p.Pages = d.Pages
	if d.Pages == 0 {
		return errors.New("the PDF has no pages; ask for the file again")
	} else if d.Pages > maxTextPages {
		return fmt.Errorf("the PDF has no XML and over %d pages; ask for an electronic invoice", maxTextPages)
	}
	pages := make([]string, d.Pages)
	for page := range pages {
		pages[page], err = d.Text(page)
		if err != nil {
			return err
		}
	}
	hasText := slices.ContainsFunc(pages, func(text string) bool { return len(strings.TrimSpace(text)) >= leastText })
	if hasText || !withImages {
		p.Text = strings.TrimSpace(strings.Join(pages, "\n\n"))
		return nil
	}
	return p.fillImages(d.Image)
}

func (p *Printout) fillImages(image func(page int) ([]byte, error)) (err error) {
	if p.Pages > maxScannedPages {
		return fmt.Errorf("it is a scan of over %d pages; give the invoice's own pages alone", maxScannedPages)
	}
	p.Images = make([][]byte, p.Pages)
	for page := 0; page < p.Pages && err == nil; page++ {
		p.Images[page], err = image(page)
	}
	return err
}
