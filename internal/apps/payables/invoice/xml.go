package invoice

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	maxDepth    = 100
	maxElements = 2_000_000
)

// readXML reads UBL or CII, which covers XRechnung, Peppol and every ZUGFeRD profile.
func readXML(data []byte) (Invoice, error) {
	root, err := parse(data)
	if err != nil {
		return Invoice{}, err
	}
	invoice := blank("")
	r := &reader{}
	switch root.name.Space {
	case "urn:oasis:names:specification:ubl:schema:xsd:Invoice-2", "urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2":
		r.ubl(root, &invoice)
	case "urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100":
		r.cii(root, &invoice)
	case "urn:ferd:CrossIndustryDocument:invoice:1p0":
		r.cii(root, &invoice)
		invoice.Syntax = "zugferd1"
	default:
		return Invoice{}, fmt.Errorf("not an invoice: its XML is a <%s>, not UBL or CII", value.Shorten(root.name.Local, 60))
	}
	if r.err == nil && (invoice.Number == "" || invoice.GrossTotal == "") {
		r.err = errors.New("it states no invoice number or no total; ask the supplier for a complete invoice")
	}
	return invoice, r.err
}

// An element's methods accept nil, which stands for an element that the file leaves out.
type element struct {
	name     xml.Name
	attrs    []xml.Attr
	text     []byte
	children []*element
	line     int
}

func parse(data []byte) (*element, error) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return nil, errors.New("not an invoice: it is neither XML nor a PDF")
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // The byte-order mark has already decided the encoding.
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	var open []*element
	count := 0
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, explain(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			count++
			if len(open) >= maxDepth || count > maxElements {
				return nil, fmt.Errorf("its XML nests over %d levels or has over %d elements, which no invoice does", maxDepth, maxElements)
			}
			line, _ := decoder.InputPos()
			open = append(open, &element{name: token.Name, attrs: token.Attr, line: line})
		case xml.CharData:
			if len(open) > 0 && len(open[len(open)-1].children) == 0 {
				open[len(open)-1].text = append(open[len(open)-1].text, token...)
			}
		case xml.EndElement:
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			if len(open) == 0 {
				return closed, nil
			}
			open[len(open)-1].children = append(open[len(open)-1].children, closed)
		}
	}
}

func explain(err error) error {
	broken, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) || ok && strings.Contains(broken.Msg, "EOF"):
		return errors.New("its XML is cut off; ask for the file again")
	case ok && strings.Contains(broken.Msg, "UTF-8"):
		return fmt.Errorf("line %d is not UTF-8, and its XML declares no other encoding; ask the supplier for a valid file", broken.Line)
	case ok:
		return fmt.Errorf("its XML is broken in line %d: %s", broken.Line, value.Shorten(broken.Msg, 200))
	default:
		return fmt.Errorf("its XML cannot be read: %w", err)
	}
}

// all follows a path of local names, so prefixes do not matter. A step may offer several: "A|B/C".
func (e *element) all(path string) []*element {
	if e == nil {
		return nil
	}
	step, rest, deeper := strings.Cut(path, "/")
	names := strings.Split(step, "|")
	var found []*element
	for _, child := range e.children {
		switch {
		case !slices.Contains(names, child.name.Local):
		case deeper:
			found = append(found, child.all(rest)...)
		default:
			found = append(found, child)
		}
	}
	return found
}

func (e *element) at(path string) *element {
	if found := e.all(path); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (e *element) content() field.Text {
	if e == nil {
		return ""
	}
	return field.Text(bytes.TrimSpace(e.text))
}

func (e *element) get(path string) field.Text { return e.at(path).content() }

func (e *element) attr(name string) field.Text {
	if e != nil {
		if i := slices.IndexFunc(e.attrs, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return field.Text(e.attrs[i].Value)
		}
	}
	return ""
}

// joined lists the texts at a path that are not empty.
func (e *element) joined(path string) []string {
	texts := []string{}
	for _, found := range e.all(path) {
		if text := found.content(); text != "" {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// A reader keeps the first value that could not be read.
type reader struct{ err error }

func (r *reader) refuse(e *element, what string) {
	if r.err == nil {
		r.err = fmt.Errorf("<%s> in line %d is %q, which is not %s; ask the supplier for a valid file", e.name.Local, e.line, value.Shorten(string(e.content()), 40), what)
	}
}

var xmlDecimal = regexp.MustCompile(`^[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})$`)

func (r *reader) number(e *element) field.Number {
	text := string(e.content())
	if text == "" {
		return ""
	} else if !xmlDecimal.MatchString(text) {
		r.refuse(e, "a number with a decimal point")
		return ""
	}
	return field.NumberOf(field.Number(text).Decimal())
}

func (r *reader) date(e *element) field.Text {
	text := string(e.content())
	for _, layout := range []string{time.DateOnly, "20060102", "2006-01-02Z07:00"} {
		if day, err := time.Parse(layout, text); err == nil && day.Year() > 0 {
			return field.Text(day.Format(time.DateOnly))
		}
	}
	if text != "" {
		r.refuse(e, "a date like 2026-03-31 or 20260331")
	}
	return ""
}

// inCurrency picks the amount in the invoice's currency, as opposed to that of the tax return.
func inCurrency(amounts []*element, currency field.Text) *element {
	for _, amount := range amounts {
		if stated := amount.attr("currencyID"); stated == currency || stated == "" {
			return amount
		}
	}
	return nil
}
