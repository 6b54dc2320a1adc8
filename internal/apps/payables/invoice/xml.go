package invoice

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/formats/xmlfile"
	"github.com/bridle/bridle/internal/language/value"
)

var xmlLimits = xmlfile.Limits{Elements: 2_000_000, Children: 50_000}

// syntaxes are by the namespace of the root.
var syntaxes = map[string]field.Text{
	"urn:oasis:names:specification:ubl:schema:xsd:Invoice-2":       ubl,
	"urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2":    ubl,
	"urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100": cii,
	"urn:ferd:CrossIndustryDocument:invoice:1p0":                   "zugferd1",
}

// readXML reads UBL or CII, which covers XRechnung, Peppol and every ZUGFeRD profile.
func readXML(data []byte) (Invoice, error) {
	root, err := rootOf(data)
	if err != nil {
		return Invoice{}, err
	}
	return root.invoice()
}

func rootOf(data []byte) (*element, error) {
	outermost, err := parse(data)
	if err != nil {
		return nil, err
	}
	roots := outermost.invoices()
	switch {
	case len(roots) == 0:
		return nil, fmt.Errorf("not an invoice: its XML is a <%s>, not UBL or CII", value.Shorten(outermost.name.Local, 60))
	case len(roots) > 1:
		return nil, fmt.Errorf("its envelope holds %d invoices; ask for a file each", len(roots))
	}
	return roots[0], nil
}

func (e *element) invoice() (Invoice, error) {
	root, r := e, &reader{}
	i := blank(syntaxes[root.name.Space])
	if i.Syntax == ubl {
		r.ubl(root, &i)
		i.survey(root, nil, places()[ubl], nil)
	} else {
		r.cii(root, &i)
		i.survey(root, nil, places()[cii], nil)
	}
	i.readTerms()
	i.Mention(strings.Join(i.Notes, "\n") + "\n" + string(i.PaymentTerms))
	for _, line := range i.Lines {
		i.Mention(string(line.Note))
	}
	if r.err == nil && (i.Number == "" || i.GrossTotal == "") {
		r.err = errors.New("it states no invoice number or no total; ask the supplier for a complete invoice")
	}
	return i, r.err
}

// invoices returns the element itself if it is an invoice, and otherwise those inside it, as in Peppol's envelope.
func (e *element) invoices() (found []*element) {
	if syntaxes[e.name.Space] != "" {
		return []*element{e}
	}
	for _, child := range e.children {
		found = append(found, child.invoices()...)
	}
	return found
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
	reader := xmlfile.NewReader(bytes.NewReader(data), xmlLimits, decoded)
	var open []*element
	for {
		token, err := reader.Token()
		if err != nil {
			return nil, explain(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, &element{name: token.Name, attrs: token.Attr, line: reader.Line()})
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

func decoded(label string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // The byte-order mark has already decided the encoding.
		return input, nil
	}
	return charset.NewReaderLabel(label, input)
}

func explain(err error) error {
	broken, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, value.ErrTooLarge):
		return fmt.Errorf("its XML is %w, which no invoice does", err)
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

// texts joins the texts at a path.
func (e *element) texts(path, separator string) field.Text {
	return field.Text(strings.Join(e.joined(path), separator))
}
