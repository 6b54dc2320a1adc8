package compiler

import (
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/protocol/message"
)

// typings has what is known of each expression and template, and of each value inside a template.
type typings map[*node]typing

// bare types CEL that must give a value of the kind.
func (ts typings) bare(n *node, kind expr.Kind, scope expr.Scope) typing {
	if !n.usable() {
		return typing{Type: expr.Any, Scope: scope}
	}
	t := typing{Type: expr.Any, Scope: scope}
	if strings.HasPrefix(n.text, "${") {
		t.Faults = []fault{{n.inside(0), message.New("invalid_expression", "{key:q} takes bare CEL; leave out the ${ and }", n.name)}}
	} else {
		t = analyse(expr.Expr(n.text), n, 0, scope)
	}
	if !t.Type.May(kind) {
		t.Faults = append(t.Faults, fault{n.inside(0), message.New("wrong_type", "{key:q} must be {wanted}, but this is {found}", n.name, kind, t.Type)})
		t.Type = expr.Any
	}
	ts[n] = t
	return t
}

// template types YAML whose strings may hold ${…}. Its type is that of the value that it renders to.
func (ts typings) template(n *node, scope expr.Scope) typing {
	t := typing{Type: expr.Null, Scope: scope}
	switch {
	case n == nil:
		return t
	case n.faulty:
		t.Type = expr.Any
	case n.shape == list:
		item := expr.Never
		for _, child := range n.children {
			item = expr.Union(item, t.include(ts.template(child, scope)))
		}
		t.Type = expr.ListOf(item)
	case n.shape == mapping:
		fields := expr.Fields{}
		for name, child := range n.entries() {
			fields[name] = t.include(ts.template(child, scope))
		}
		t.Type = expr.ObjectOf(fields)
	case n.shape == scalar:
		t = typeText(n, scope)
	}
	ts[n] = t
	return t
}

func typeText(n *node, scope expr.Scope) typing {
	pieces, invalid := expr.Text(n.text).Pieces()
	if invalid != nil {
		return typing{Type: expr.Any, Scope: scope, Faults: []fault{{n.inside(invalid.Offset), invalid.Message}}}
	}
	t := typing{Type: expr.TypeOf(n.json()), Scope: scope}
	for _, piece := range pieces {
		if piece.Expr == "" {
			continue
		}
		filled := t.include(analyse(piece.Expr, n, piece.Offset, scope))
		if expr.Alone(pieces) {
			t.Type = filled.Stored()
		}
	}
	if t.Type.Kind == expr.KindNever { // An item of [] must not pass for a step that ends the run.
		t.Type = expr.Any
	}
	return t
}

// analyse types an expression that stands at an offset of n's text.
func analyse(x expr.Expr, n *node, offset int, scope expr.Scope) typing {
	analysis := x.Check(scope)
	t := typing{Type: analysis.Type, Scope: scope, Reads: analysis.Reads, Probes: analysis.Probes, RanIfTrue: analysis.RanIfTrue, RanIfFalse: analysis.RanIfFalse}
	for _, f := range analysis.Faults {
		t.Faults = append(t.Faults, fault{n.inside(offset + f.Offset), f.Message})
	}
	return t
}

// include adds the reads and the faults of something inside t, and returns its type.
func (t *typing) include(inner typing) *expr.Type {
	t.Reads, t.Probes = append(t.Reads, inner.Reads...), append(t.Probes, inner.Probes...)
	t.Faults = append(t.Faults, inner.Faults...)
	return inner.Type
}
