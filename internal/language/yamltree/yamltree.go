// Package yamltree parses YAML in time and memory that grow with the file. The library's
// parser alone is quadratic in the depth of a file, and in the keys of a mapping.
package yamltree

import (
	"fmt"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const (
	// MaxDepth bounds the nesting of lists and mappings.
	MaxDepth = 100
	// keysAtOnce is how many keys of one mapping the library gets in one piece.
	keysAtOnce = 250
	// maxPath bounds the keys that lead to a value, which the library copies for each.
	maxPath = 4096
)

// A LimitError is the place at which a file is past a limit.
type LimitError struct {
	At    *token.Token
	Cause string
}

func (e *LimitError) Error() string { return fmt.Sprintf("line %d: %s", e.At.Position.Line, e.Cause) }

// Parse leaves keys that stand twice to the caller. Its error is a *LimitError, or the library's.
func Parse(tokens token.Tokens) (*ast.File, error) {
	whole := &piece{}
	c := cutter{levels: []level{{into: whole}}}
	for i := range tokens {
		if err := c.take(tokens[i:]); err != nil {
			return nil, err
		}
	}
	rests := splicer{}
	for _, p := range c.cut {
		file, err := parser.Parse(p.tokens, 0, parser.AllowDuplicateMapKey())
		if err != nil {
			return nil, err
		}
		mapping, ok := file.Docs[0].Body.(*ast.MappingNode)
		if !ok {
			return nil, &LimitError{p.follows, notPlain}
		}
		rests[p.follows] = append(rests[p.follows], mapping.Values...)
	}
	file, err := parser.Parse(whole.tokens, 0, parser.AllowDuplicateMapKey())
	for i := 0; err == nil && len(rests) > 0 && i < len(file.Docs); i++ {
		ast.Walk(rests, file.Docs[i])
	}
	if lost := slices.IndexFunc(c.cut, func(p *piece) bool { return rests[p.follows] != nil }); err == nil && lost >= 0 {
		return nil, &LimitError{c.cut[lost].follows, notPlain}
	}
	return file, err
}

const notPlain = "in so long a mapping, each key must begin a line and end in a colon"

// A piece is parsed on its own: the file, or some keys of a long mapping.
type piece struct {
	tokens token.Tokens
	// follows is the colon of the mapping's last key that is not cut out.
	follows *token.Token
}

// A level is a list or a mapping that is open.
type level struct {
	column     int // zero inside brackets
	isList     bool
	keys, path int
	lastKept   *token.Token
	into       *piece
}

type cutter struct {
	levels []level
	cut    []*piece
	// inKey is set from the first token of a key to its colon.
	inKey bool
}

func (c *cutter) top() *level { return &c.levels[len(c.levels)-1] }

func (c *cutter) inBrackets() bool { return len(c.levels) > 1 && c.top().column == 0 }

func (c *cutter) open(column int, isList bool) {
	c.levels = append(c.levels, level{column: column, isList: isList, path: c.top().path, into: c.top().into})
}

func (c *cutter) close() { c.levels = c.levels[:len(c.levels)-1] }

// take puts the first of the tokens into its piece.
func (c *cutter) take(rest token.Tokens) error {
	t := rest[0]
	switch key, colon := keyAt(rest); {
	case c.inKey:
		c.inKey = t.Type != token.MappingValueType
	case t.Type == token.SequenceStartType || t.Type == token.MappingStartType:
		c.open(0, false)
	case c.inBrackets() && (t.Type == token.SequenceEndType || t.Type == token.MappingEndType):
		c.close()
	case t.Type == token.SequenceEntryType && !c.inBrackets():
		c.enter(t.Position.Column, true)
	case t.Type == token.MappingKeyType && !c.inBrackets():
		c.enter(t.Position.Column, false)
	case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
		c.levels = c.levels[:1]
	case colon != nil:
		c.beginKey(t, key, colon)
	}
	c.top().into.tokens = append(c.top().into.tokens, t)
	switch {
	case len(c.levels) > MaxDepth+1:
		return &LimitError{t, "it nests too deeply"}
	case c.top().path > maxPath:
		return &LimitError{t, "its keys are too long"}
	default:
		return nil
	}
}

// keyAt returns nothing unless the tokens begin with a key, which may have an anchor or be an alias.
func keyAt(tokens token.Tokens) (key, colon *token.Token) {
	var at int
	switch tokens[0].Type {
	case token.AnchorType:
		at = 2
	case token.AliasType:
		at = 1
	}
	if len(tokens) > at+1 && tokens[at+1].Type == token.MappingValueType && tokens[at+1].Position.Line == tokens[0].Position.Line {
		return tokens[at], tokens[at+1]
	}
	return nil, nil
}

// enter closes the levels that an item at the column ends, and opens its own. A list may stand in its key's column.
func (c *cutter) enter(column int, isList bool) {
	for top := c.top(); top.column > column || top.column == column && top.isList && !isList; top = c.top() {
		c.close()
	}
	if top := c.top(); top.column != column || top.isList != isList {
		c.open(column, isList)
	}
}

func (c *cutter) beginKey(first, key, colon *token.Token) {
	c.inKey = true
	if !c.inBrackets() {
		c.enter(first.Position.Column, false)
	}
	mapping := c.top()
	mapping.path = c.levels[len(c.levels)-2].path + len(key.Value)
	switch {
	case c.inBrackets():
	case mapping.keys < keysAtOnce:
		mapping.lastKept = colon
	case mapping.keys%keysAtOnce == 0:
		mapping.into = &piece{follows: mapping.lastKept}
		c.cut = append(c.cut, mapping.into)
	}
	mapping.keys++
}

// A splicer gives mappings back the keys that were cut out.
type splicer map[*token.Token][]*ast.MappingValueNode

func (s splicer) Visit(node ast.Node) ast.Visitor {
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 {
		last := mapping.Values[len(mapping.Values)-1].Start
		mapping.Values = append(mapping.Values, s[last]...)
		delete(s, last)
	}
	return s
}
