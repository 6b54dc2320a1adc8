package compiler

import (
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bridle/bridle/internal/language/value"
)

type shape string

const (
	nothing shape = "nothing"
	scalar  shape = "a single value"
	list    shape = "a list"
	mapping shape = "a mapping"
)

// A node is a YAML value with its place, and with aliases written out. A nil node is a key that was left out.
type node struct {
	shape    shape
	at       position
	text     string // of a scalar, as written
	plain    bool   // the scalar has no quotes
	children []*node

	// name and key are the text and the place of the key that has this node as its value.
	name string
	key  position

	// faulty is set once a fault of this node is reported, so that nothing more is said of it.
	faulty bool
	// hasUnknownKey keeps a misspelt key from being reported again as a missing one.
	hasUnknownKey bool
}

func (n *node) isFaulty() bool { return n != nil && n.faulty }

// usable reports whether there is something here that is worth checking.
func (n *node) usable() bool { return n != nil && !n.faulty && n.shape != nothing }

// isLiteral reports whether n is usable and holds no ${…}.
func (n *node) isLiteral() bool {
	return n.usable() && !strings.Contains(value.JSON(n.json()), "${")
}

func (n *node) get(name string) *node {
	for key, child := range n.entries() {
		if key == name {
			return child
		}
	}
	return nil
}

func (n *node) has(name string) bool { return n.get(name) != nil }

// place returns where a key's value is, or else where n begins.
func (n *node) place(name string) position {
	if child := n.get(name); child != nil {
		return child.at
	}
	return n.at
}

// items returns the items of a list, or else n alone.
func (n *node) items() []*node {
	if n.shape == list {
		return n.children
	}
	return []*node{n}
}

func (n *node) entries() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		if n == nil || n.shape != mapping {
			return
		}
		for _, child := range n.children {
			if !yield(child.name, child) {
				return
			}
		}
	}
}

// wrap turns n into a list or mapping that holds what n was.
func (n *node) wrap(into shape, name string) {
	inner := *n
	inner.name, inner.key = name, n.at
	n.shape, n.children = into, []*node{&inner}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,2})?$`)

// json returns n as users' JSON. Only what JSON would call a number is one, so 0047 stays text.
func (n *node) json() any {
	switch {
	case n == nil || n.shape == nothing:
		return nil
	case n.shape == list:
		items := make([]any, len(n.children))
		for i, child := range n.children {
			items[i] = child.json()
		}
		return items
	case n.shape == mapping:
		object := value.Object{}
		for name, child := range n.entries() {
			object[name] = child.json()
		}
		return object
	case n.plain && jsonNumber.MatchString(n.text):
		return json.Number(n.text)
	case n.plain && slices.Contains([]string{"true", "false"}, strings.ToLower(n.text)):
		return strings.EqualFold(n.text, "true")
	default:
		return n.text
	}
}

// inside returns the place of the character at an offset of a scalar's text. Quoting and
// folding add characters and change spaces, so it searches the file for the text's other characters in turn.
func (n *node) inside(offset int) position {
	text := []rune(n.text)
	wanted := slices.DeleteFunc(text[:min(offset+1, len(text))], unicode.IsSpace)
	at := n.at
	for len(wanted) > 0 && at.line <= len(at.file.lines) {
		line := []rune(at.file.line(at.line))
		for ; at.column <= len(line); at.column++ {
			if line[at.column-1] != wanted[0] {
				continue
			}
			wanted = wanted[1:]
			if len(wanted) == 0 {
				return at
			}
		}
		at.line, at.column = at.line+1, 1
	}
	return n.at
}
