package definitions

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

var (
	runType = expr.ObjectOf(expr.Fields{
		"id": expr.String, "workflow": expr.String, "started_by": expr.String, "started_at": expr.Timestamp,
		"used_model": expr.Bool, "now": expr.Timestamp, "today": expr.String,
	})
	errorType = expr.ObjectOf(expr.Fields{"kind": oneOf(wire.Kinds...), "status": expr.Number, "message": expr.String})
)

func oneOf[S ~string](values ...S) *expr.Type { return expr.OneOf(texts(values)...) }

func texts[S ~string](values []S) []string {
	converted := make([]string, len(values))
	for i, v := range values {
		converted[i] = string(v)
	}
	return converted
}

// A checker types the expressions of a decoded project and fills in its defaults.
type checker struct {
	*loader
	base expr.Scope

	// What the workflow being checked has used so far.
	workflow *plan.Workflow
	reads    []expr.Path
	// proxyOf is the agent whose shortcut is being checked.
	proxyOf *plan.Agent
	// The types of workflows' results, as far as they are known.
	results map[string]*expr.Type
}

func (c *checker) analyse(x expr.Expr, n *node, offset int, scope expr.Scope) expr.Analysis {
	analysis := x.Check(scope)
	for _, fault := range analysis.Faults {
		c.fault(n.inside(offset+fault.Offset), "%s", fault.Message)
	}
	c.reads = append(c.reads, analysis.Reads...)
	return analysis
}

// bare checks CEL that must give a value of the kind.
func (c *checker) bare(n *node, kind expr.Kind, scope expr.Scope) expr.Analysis {
	if !n.usable() {
		return expr.Analysis{Type: expr.Any}
	}
	if strings.HasPrefix(n.text, "${") {
		c.fault(n.inside(0), "%q takes bare CEL; leave out the ${ and }", n.name)
		return expr.Analysis{Type: expr.Any}
	}
	analysis := c.analyse(expr.Expr(n.text), n, 0, scope)
	if !analysis.Type.May(kind) {
		c.fault(n.inside(0), "%q must be %s, but this is %s", n.name, kind, analysis.Type)
		analysis.Type = expr.Any
	}
	return analysis
}

func (c *checker) condition(n *node, scope expr.Scope) expr.Analysis {
	return c.bare(n, expr.KindBool, scope)
}

// template checks YAML whose strings may hold ${…}, and returns the type that it renders to.
func (c *checker) template(n *node, scope expr.Scope) *expr.Type {
	switch {
	case n.broken():
		return expr.Any
	case !n.usable():
		return expr.Null
	case n.shape == list:
		elem := expr.Never
		for _, child := range n.children {
			elem = expr.Union(elem, c.template(child, scope))
		}
		return expr.ListOf(elem)
	case n.shape == mapping:
		fields := expr.Fields{}
		for name, child := range n.entries() {
			fields[name] = c.template(child, scope)
		}
		return expr.ObjectOf(fields)
	}
	pieces, fault := expr.Text(n.text).Pieces()
	if fault != nil {
		c.fault(n.inside(fault.Offset), "%s", fault.Message)
		return expr.Any
	}
	t := expr.TypeOf(n.json())
	for _, piece := range pieces {
		if piece.Expr == "" {
			continue
		}
		if analysis := c.analyse(piece.Expr, n, piece.Offset, scope); expr.Alone(pieces) {
			t = analysis.Type.Stored()
		}
	}
	if t.Kind == expr.KindNever { // an item of [], which must not pass for a step that ends the run
		return expr.Any
	}
	return t
}

func isLiteral(n *node) bool {
	return n.usable() && !strings.Contains(value.JSON(n.json()), "${")
}

// fit checks a template whose value must fit a schema.
func (c *checker) fit(n *node, s schema.Schema, what string, scope expr.Scope) {
	miss := c.template(n, scope).Misses(s)
	switch {
	case miss != "" && n.plain && isLiteral(n) && s.Is("string"):
		c.fault(n.at, "%s %s; quote it", what, miss)
	case miss != "":
		c.fault(n.at, "%s %s", what, miss)
	case isLiteral(n):
		if _, err := s.Fit(n.json()); err != nil {
			c.fault(n.at, "%s does not fit its schema: %v", what, err)
		}
	}
}

// arguments checks the fields given at n. A missing one is reported at the place, if there is one.
func (c *checker) arguments(n *node, input schema.Schema, of string, missed *position, scope expr.Scope) {
	if n.broken() || input == nil {
		c.template(n, scope)
		return
	}
	if n.usable() && n.shape != mapping {
		c.fit(n, input, "the input of "+of, scope)
		return
	}
	misspelt := false
	for name, child := range n.entries() {
		switch {
		case !slices.Contains(input.Names(), name) && input.Closed():
			c.fault(child.key, "%s has no argument %q%s", of, name, suggest(name, input.Names()))
			c.template(child, scope)
			misspelt = true
		case child.shape != nothing || input.Requires(name):
			c.fit(child, input.Property(name), "argument "+value.JSON(name), scope)
		}
	}
	if missing := slices.DeleteFunc(input.Required(), n.has); len(missing) > 0 && missed != nil && !misspelt {
		c.fault(*missed, "%s needs %s; add it under \"with\"", of, value.Choices(missing))
	}
}

// tool looks up the tool that n names.
func (c *checker) tool(n *node) *plan.Tool {
	if !n.usable() {
		return nil
	}
	tool := c.project.Tools[n.text]
	if tool == nil && !c.incomplete {
		c.fault(n.at, "unknown tool %q%s", n.text, suggest(n.text, value.Keys(c.project.Tools)))
	}
	if tool != nil && c.workflow != nil && !slices.Contains(c.workflow.Tools, n.text) {
		c.workflow.Tools = append(c.workflow.Tools, n.text)
		if tool.MCP != "" && c.tools[n.text].builtIn { // it has no declaration to warn at
			c.warnIfUnchecked(tool, n.at)
		}
	}
	return tool
}

// call checks the keys call and with of n, and returns the tool's result.
// An empty effect allows either.
func (c *checker) call(n *node, effect plan.Effect, scope expr.Scope) (*plan.Tool, *expr.Type) {
	tool := c.tool(n.get("call"))
	if tool == nil {
		c.template(n.get("with"), scope)
		return nil, expr.Any
	}
	at := n.place("call")
	if effect != "" && tool.Effect != effect && !c.tools[tool.Name].get("effect").broken() {
		c.fault(at, "%q needs a tool with effect %s, but %s has effect %s", n.name, effect, tool.Name, tool.Effect)
	}
	missed := &at
	if n.unknown {
		missed = nil
	}
	c.arguments(n.get("with"), tool.Input.Without(c.proxyOf.Fixes(tool.Name)), tool.Name, missed, scope)
	if tool.Returns == nil && tool.GivesRows() {
		return tool, expr.ListOf(expr.Any)
	}
	return tool, expr.FromSchema(tool.Returns)
}

// needs reports a key that the decoder cannot know to be required.
func (c *checker) needs(n *node, name, why string) {
	if n.usable() && !n.has(name) && !n.unknown {
		c.fault(n.at, "%q needs %q: %s", n.name, name, why)
	}
}

// forbid reports keys that have no meaning here.
func (c *checker) forbid(n *node, why string, names ...string) {
	for _, name := range names {
		if child := n.get(name); child != nil {
			c.fault(child.key, "%q %s", name, why)
		}
	}
}
