package payables

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Document is an invoice with what is needed to look it up in the books.
type Document struct {
	invoice.Invoice
	Lookup Lookup `json:"lookup"`

	// A PDF without XML has its text or, if it is a scan, an image of each page.
	Text  text              `json:"text"`
	Pages []activities.File `json:"pages"`
	// Doubts is where what was keyed in disagrees with itself or with the text.
	Doubts []Finding `json:"doubts"`
}

func documentOf(i invoice.Invoice) Document {
	return Document{Invoice: i, Lookup: lookupOf(i), Pages: []activities.File{}, Doubts: []Finding{}}
}

type fileArgument struct {
	File activities.File `json:"file"`
}

func read(ctx context.Context, call activities.Call, args fileArgument) (Document, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return Document{}, err
	}
	stated, printout, err := invoice.Read(ctx, content)
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", args.File.Name, err)
	}
	d := documentOf(stated)
	d.Text = text(printout.Text)
	for i, image := range printout.Images {
		page, err := call.WriteFile(ctx, fmt.Sprintf("page-%d.jpg", i+1), image)
		if err != nil {
			return Document{}, err
		}
		d.Pages = append(d.Pages, page)
	}
	return d, nil
}

type entryArguments struct {
	Entry     invoice.Entry `json:"entry"`
	Text      text          `json:"text"`
	Tolerance Tolerance     `json:"tolerance"`
}

func enter(args entryArguments) (Document, error) {
	d := documentOf(args.Entry.Invoice())
	c := checker{Case: Case{Invoice: d, Tolerance: args.Tolerance}}
	c.sums()
	if args.Entry.IBAN != "" && len(d.IBANs) == 0 {
		c.note("iban", Person, "an IBAN", args.Entry.IBAN, "{actual} is not an IBAN, so the account cannot be checked.")
	}
	if args.Text != "" {
		c.printed(string(args.Text))
	}
	for _, finding := range c.Findings {
		if finding.Verdict != Post {
			d.Doubts = append(d.Doubts, finding)
		}
	}
	return d, nil
}

// printed makes sure that what decides where money goes was read, and not made up.
func (c *checker) printed(page string) {
	i := c.Invoice
	missing := func(check string, what text, found bool) {
		if !found {
			c.note(check, Person, "to be in the PDF's text", what, "{actual} is not in the PDF's text.")
		}
	}
	missing("printed_number", i.Number, numberOccurs(page, i.Number))
	missing("printed_total", text(i.GrossTotal), amountOccurs(page, i.GrossTotal))
	for _, iban := range i.IBANs {
		missing("printed_iban", text(iban), strings.Contains(bare(page), iban))
	}
}

// numberOccurs allows other separators, but no further letter or digit on either side.
func numberOccurs(page string, number text) bool {
	characters := strings.Split(bare(number), "")
	pattern, err := regexp.Compile(`(?i)(^|[^\pL\d])` + strings.Join(characters, `[^\pL\d\n]{0,3}`) + `($|[^\pL\d])`)
	return len(characters) > 0 && err == nil && pattern.MatchString(page)
}

var printedAmount = regexp.MustCompile(`\d{1,3}(?:[.,'’ \x{A0}\x{202F}]\d{3})+(?:[.,]\d{1,2})?\b|\d+(?:[.,]\d{1,2})?\b`)

// amountOccurs reads every amount of the page, however its digits are grouped.
func amountOccurs(page string, amount number) bool {
	// A blank may group digits, or part a quantity from a price.
	for _, printed := range printedAmount.FindAllString(page+"\n"+strings.ReplaceAll(page, " ", "\n"), -1) {
		digits := number(bare(printed)).Value()
		if mark := strings.LastIndexAny(printed, ".,"); mark >= 0 && len(printed)-mark <= 3 {
			digits = digits.Shift(int32(mark + 1 - len(printed)))
		}
		if digits.Equal(amount.Value().Abs()) {
			return true
		}
	}
	return false
}
