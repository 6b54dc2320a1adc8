package definitions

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

// A node is YAML with aliases written out. Its methods accept nil, which is a key left out.
type node struct {
	shape    shape
	at       position
	text     string // of a scalar, as written
	plain    bool   // the scalar has no quotes
	children []*node

	name string // in the mapping above
	key  position

	bad     bool // a fault here is reported; say no more of it
	unknown bool // the mapping had a key that is not known, perhaps a misspelt one that is missed
	builtIn bool // declares a tool that Bridle or a Go function implements
}

func (n *node) broken() bool { return n != nil && n.bad }

// usable reports whether there is something here that is worth checking.
func (n *node) usable() bool { return n != nil && !n.bad && n.shape != nothing }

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

func (n *node) item(i int) *node {
	if n == nil || n.shape != list || i >= len(n.children) {
		return nil
	}
	return n.children[i]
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

// inside finds the character at an offset of a scalar's text. Quoting and
// folding add characters and change spaces, so it follows the others.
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
			if wanted = wanted[1:]; len(wanted) == 0 {
				return at
			}
		}
		at.line, at.column = at.line+1, 1
	}
	return n.at
}
