package compiler

import (
	"errors"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/yamltree"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Limits on one file.
const (
	maxFileSize = 1 << 20
	maxNodes    = 200_000 // with aliases written out
	maxDepth    = yamltree.MaxDepth
)

// parse returns a faulty node if the file is not YAML.
func (r *reporter) parse(name, text string) *node {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	file := &source{name, strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")}
	failed := &node{at: position{file, 1, 1}, faulty: true}
	if len(text) > maxFileSize {
		r.fault(position{&source{name: name}, 1, 1}, message.New("too_large", "the file is over 1 MB; split it"))
		return failed
	}
	for i, line := range file.lines {
		if !utf8.ValidString(line) {
			r.fault(position{file, i + 1, 1}, message.New("unreadable_file", "this line is not UTF-8; save the file as UTF-8"))
			return failed
		}
	}
	document, invalid := r.parseLeniently(file)
	if invalid != nil {
		r.fault(position{file, invalid.line, invalid.column}, message.New("invalid_yaml", "not valid YAML: {cause}", invalid.cause))
		return failed
	}
	b := builder{reporter: r, file: file, anchors: map[string]ast.Node{}}
	root := b.build(document, failed.at, 0)
	if b.nodes > maxNodes {
		r.fault(failed.at, message.New("too_large", "the file nests over {levels} levels, or its aliases make over {values} values; simplify it", maxDepth, maxNodes))
		return failed
	}
	return root
}

type syntaxError struct {
	line, column int
	cause        string
}

func syntaxErrorAt(t *token.Token, cause string) *syntaxError {
	return &syntaxError{t.Position.Line, t.Position.Column, cause}
}

func parseYAML(lines []string) (ast.Node, *syntaxError) {
	tokens := lexer.Tokenize(strings.Join(lines, "\n"))
	var open []token.Type // brackets
	for _, t := range tokens {
		switch t.Type {
		case token.TagType:
			return nil, syntaxErrorAt(t, "a value cannot start with !; quote it")
		case token.SequenceStartType, token.MappingStartType:
			open = append(open, t.Type)
		case token.SequenceEndType, token.MappingEndType:
			open = open[:max(len(open)-1, 0)]
		case token.MappingValueType:
			// In a list inside braces, the lexer makes a key and a value of 08:00.
			if len(open) > 0 && open[len(open)-1] == token.SequenceStartType && t.Prev.Type != token.DoubleQuoteType &&
				t.Next != nil && strings.TrimLeft(t.Next.Origin, " \n") == t.Next.Origin {
				return nil, syntaxErrorAt(t.Prev, "this value has a colon and stands inside {…}; quote it")
			}
		}
	}
	file, err := yamltree.Parse(tokens)
	if past, ok := errors.AsType[*yamltree.LimitError](err); ok {
		return nil, syntaxErrorAt(past.At, past.Cause)
	}
	if invalid, ok := errors.AsType[yaml.Error](err); ok && invalid.GetToken() != nil {
		return nil, syntaxErrorAt(invalid.GetToken(), invalid.GetMessage())
	} else if err != nil {
		return nil, &syntaxError{1, 1, err.Error()}
	}
	var body ast.Node
	for _, document := range file.Docs {
		if body != nil && document.Body != nil {
			return nil, syntaxErrorAt(document.Body.GetToken(), "a second document starts here; give it a file of its own")
		} else if body == nil {
			body = document.Body
		}
	}
	return body, nil
}

// A builder turns the library's syntax tree into nodes.
type builder struct {
	*reporter
	file    *source
	anchors map[string]ast.Node
	nodes   int
}

func (b *builder) position(n ast.Node) position {
	return position{b.file, n.GetToken().Position.Line, n.GetToken().Position.Column}
}

func (b *builder) build(from ast.Node, near position, depth int) *node {
	b.nodes++
	if b.nodes > maxNodes || depth > maxDepth {
		b.nodes = maxNodes + 1
		return &node{faulty: true}
	}
	switch from := from.(type) {
	case nil, *ast.NullNode:
		return &node{shape: nothing, at: near}
	case *ast.AnchorNode:
		b.anchors[from.Name.String()] = from.Value
		return b.build(from.Value, near, depth)
	case *ast.AliasNode:
		target, ok := b.anchors[from.Value.String()]
		if !ok {
			b.fault(b.position(from), message.New("invalid_alias", "no anchor &{anchor} comes before this alias", from.Value))
			return &node{at: near, faulty: true}
		}
		return b.build(target, near, depth+1)
	case *ast.SequenceNode:
		n := &node{shape: list, at: b.position(from)}
		for _, item := range from.Values {
			n.children = append(n.children, b.build(item, n.at, depth+1))
		}
		return n
	case *ast.MappingNode:
		return b.mapping(from, depth)
	case *ast.LiteralNode:
		text := from.Value.Value
		// A block ends in a line break, which must not turn a lone expression into text.
		if pieces, _ := expr.Text(strings.TrimSuffix(text, "\n")).Pieces(); expr.Alone(pieces) {
			text = strings.TrimSuffix(text, "\n")
		}
		return &node{shape: scalar, at: b.position(from), text: text}
	default:
		t := from.GetToken()
		quoted := t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
		return &node{shape: scalar, at: b.position(from), text: t.Value, plain: !quoted, faulty: strings.Contains(t.Value, blank)}
	}
}

func (b *builder) mapping(from *ast.MappingNode, depth int) *node {
	n := &node{shape: mapping, at: b.position(from)}
	seen := map[string]*node{}
	var merged []*node
	for i, entry := range from.Values {
		key := b.position(entry.Key)
		if i == 0 {
			n.at = key
		}
		child := b.build(entry.Value, key, depth+1)
		child.name, child.key = entry.Key.GetToken().Value, key
		switch earlier := seen[child.name]; {
		case entry.Key.IsMergeKey():
			merged = append(merged, child)
		case strings.Contains(child.name, "${") && path.Dir(b.file.name) != translationsFolder:
			b.fault(key, unquoted("YAML took it for a key, and keys are plain text"))
			n.faulty = true
		case earlier != nil:
			b.fault(key, message.New("duplicate_key", "key {key:q} is already given in line {line}; remove one", child.name, earlier.key.line))
		default:
			n.children, seen[child.name] = append(n.children, child), child
		}
	}
	for _, other := range merged {
		if other.shape != mapping && !other.faulty {
			b.fault(other.key, message.New("invalid_alias", "<< takes the alias of one mapping"))
		}
		for name, child := range other.entries() {
			if seen[name] == nil {
				n.children, seen[name] = append(n.children, child), child
			}
		}
	}
	return n
}
