package expr

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Text is a string in which ${…} holds CEL, and $${ stands for a plain ${.
type Text string

// Template is JSON whose strings are Text.
type Template any

// A Piece of Text is either plain or an expression.
type Piece struct {
	Plain  string
	Expr   Expr
	Offset int // of Expr, in characters
}

// Pieces splits t.
func (t Text) Pieces() ([]Piece, *Fault) {
	var pieces []Piece
	rest := string(t)
	for {
		before, after, found := strings.Cut(rest, "${")
		if found && strings.HasSuffix(before, "$") {
			pieces, rest = append(pieces, Piece{Plain: before + "{"}), after
			continue
		}
		if before != "" {
			pieces = append(pieces, Piece{Plain: before})
		}
		if !found {
			return pieces, nil
		}
		offset := utf8.RuneCountInString(string(t[:len(t)-len(after)]))
		end := ClosingBrace(after)
		if end < 0 {
			return nil, &Fault{offset - 2, message.New("invalid_template", "this ${ is never closed; if the expression holds ` #`, quote this expression")}
		}
		if strings.TrimSpace(after[:end]) == "" {
			return nil, &Fault{offset - 2, message.New("invalid_template", "this ${} is empty; write $${ for a plain ${")}
		}
		pieces, rest = append(pieces, Piece{Expr: Expr(after[:end]), Offset: offset}), after[end+1:]
	}
}

// ClosingBrace finds the } that ends the CEL at the start of text, or gives -1.
func ClosingBrace(text string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth == 0:
			return i
		case c == '}':
			depth--
		}
	}
	return -1
}

// Alone reports whether pieces are one expression, which keeps its type.
func Alone(pieces []Piece) bool {
	return len(pieces) == 1 && pieces[0].Expr != ""
}

// Eval fills in t.
func (t Text) Eval(env Env) (string, error) {
	return t.EvalEscaped(env, func(text string) (string, error) { return text, nil })
}

// EvalEscaped fills in t, passing what each expression gives through escape.
func (t Text) EvalEscaped(env Env, escape func(string) (string, error)) (string, error) {
	pieces, fault := t.Pieces()
	if fault != nil {
		return "", fault
	}
	var out strings.Builder
	for i, piece := range pieces {
		out.WriteString(piece.Plain)
		if piece.Expr == "" {
			continue
		}
		v, err := piece.Expr.Eval(env.at(strconv.Itoa(i)))
		if err != nil {
			return "", err
		}
		if v == nil {
			return "", fmt.Errorf("%s is null and cannot become text; test for null first", piece.Expr.Quote())
		}
		escaped, err := escape(value.Text(v))
		if err != nil {
			return "", fmt.Errorf("%s: %w", piece.Expr.Quote(), err)
		}
		out.WriteString(escaped)
	}
	return out.String(), nil
}

// Render fills in a template. What the expressions give is not looked at again.
func Render(template Template, env Env) (any, error) {
	switch template := template.(type) {
	case string:
		return Text(template).render(env)
	case []any:
		list := make([]any, len(template))
		for i, item := range template {
			rendered, err := Render(item, env.at(strconv.Itoa(i)))
			if err != nil {
				return nil, err
			}
			list[i] = rendered
		}
		return list, nil
	case value.Object:
		object := make(value.Object, len(template))
		for _, name := range value.Keys(template) {
			rendered, err := Render(template[name], env.at(name))
			if err != nil {
				return nil, err
			}
			object[name] = rendered
		}
		return object, nil
	default:
		return template, nil
	}
}

// RenderObject fills in a template that must give an object, or nothing.
func RenderObject(template Template, env Env) (value.Object, error) {
	rendered, err := Render(template, env)
	if err != nil || rendered == nil {
		return value.Object{}, err
	}
	object, ok := rendered.(value.Object)
	if !ok {
		return nil, fmt.Errorf("%s is not an object", value.Shorten(value.JSON(rendered), 60))
	}
	return object, nil
}

func (t Text) render(env Env) (any, error) {
	if pieces, _ := t.Pieces(); Alone(pieces) {
		return pieces[0].Expr.Eval(env)
	}
	return t.Eval(env)
}

// Literal returns a template that renders to v.
func Literal(v any) Template {
	return value.MapLeaves(v, func(leaf any) any {
		if text, ok := leaf.(string); ok {
			return strings.ReplaceAll(text, "${", "$${")
		}
		return leaf
	})
}
