// Package xmlfile reads XML from outside, and meets its limits before encoding/xml has allocated much.
package xmlfile

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/bridle/bridle/internal/language/value"
)

const (
	maxDepth = 100
	// maxEquals bounds the attributes of one tag, which the library collects before it returns any.
	maxEquals = 100_000
)

// Limits say how much a kind of file may hold.
type Limits struct {
	// Elements also bounds the attributes. Children is the most that one element may have.
	Elements, Children int
}

// A Reader gives tokens until the file ends or is past a limit.
type Reader struct {
	decoder *xml.Decoder
	source  *meter
	limits  Limits

	elements, attributes int
	children             []int // of each open element
}

// NewReader takes a function like xml.Decoder's CharsetReader, or nil if the file must be UTF-8.
func NewReader(source io.Reader, limits Limits, charset func(label string, input io.Reader) (io.Reader, error)) *Reader {
	r := &Reader{source: &meter{source: source}, limits: limits, children: []int{0}}
	r.decoder = xml.NewDecoder(r.source)
	if charset != nil {
		r.decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
			r.source.off = true // The decoded text is measured from here on.
			decoded, err := charset(label, input)
			r.source = &meter{source: decoded}
			return r.source, err
		}
	}
	return r
}

// Token implements xml.TokenReader.
func (r *Reader) Token() (xml.Token, error) {
	r.source.bytes, r.source.equals = 0, 0
	token, err := r.decoder.Token()
	switch token := token.(type) {
	case xml.StartElement:
		err = r.open(token)
	case xml.EndElement:
		r.children = r.children[:len(r.children)-1]
	}
	if err != nil {
		return nil, err
	}
	return token, nil
}

func (r *Reader) open(element xml.StartElement) error {
	parent := len(r.children) - 1
	r.children[parent]++
	r.children, r.elements, r.attributes = append(r.children, 0), r.elements+1, r.attributes+len(element.Attr)
	switch {
	case parent == maxDepth:
		return fmt.Errorf("%w: it nests over %d levels", value.ErrTooLarge, maxDepth)
	case max(r.elements, r.attributes) > r.limits.Elements:
		return fmt.Errorf("%w: it has over %d elements or attributes", value.ErrTooLarge, r.limits.Elements)
	case r.children[parent] > r.limits.Children:
		return fmt.Errorf("%w: it has over %d elements in one", value.ErrTooLarge, r.limits.Children)
	default:
		return nil
	}
}

// Line is where the last token ended.
func (r *Reader) Line() int {
	line, _ := r.decoder.InputPos()
	return line
}

// Decode reads the whole file into a struct.
func (r *Reader) Decode(into any) error { return xml.NewTokenDecoder(r).Decode(into) }

// A meter counts what is read for one token.
type meter struct {
	source        io.Reader
	bytes, equals int
	off           bool
}

func (m *meter) Read(p []byte) (int, error) {
	if !m.off && (m.bytes > value.MaxFileSize || m.equals > maxEquals) {
		return 0, fmt.Errorf("%w: one tag or text has over %d attributes or %d MB", value.ErrTooLarge, maxEquals, value.MaxFileSize>>20)
	}
	n, err := m.source.Read(p)
	m.bytes, m.equals = m.bytes+n, m.equals+bytes.Count(p[:n], []byte("="))
	return n, err
}
