package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/flow"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A tracer turns a project into the graph of what its values are made of.
type tracer struct {
	*compilation
	expressions flow.Expressions
	// base is the scope with the project's vars.
	base flow.Scope

	// runs has each workflow as a run of its own.
	runs   map[string]*instance
	events map[string]*flow.Value
	// runIDs is the id of any run.
	runIDs *flow.Value
	// spareSteps is how many more steps of sub-workflows are followed for one caller alone.
	spareSteps int
	// walked has the blocks that were followed.
	walked    map[*plan.Block]bool
	approvals map[use]approval

	targets []target
}

// A target is a trusted argument in one call.
type target struct {
	use
	argument string
	at       position
	value    *flow.Value
}

// checkTrust reports each trusted argument that untrusted text can reach, with its way there.
func checkTrust(c *compilation) {
	guarded := slices.Collect(c.toolsWhere(func(tool *plan.Tool) bool { return len(tool.Trusted) > 0 }))
	if len(guarded) == 0 || c.incomplete || c.hasFaults() {
		return
	}
	t := &tracer{
		compilation: c, expressions: flow.Expressions{}, base: flow.Scope{"vars": nil},
		runs: map[string]*instance{}, events: map[string]*flow.Value{}, runIDs: flow.Open(),
		spareSteps: 5000 + 4*len(c.types.steps), walked: map[*plan.Block]bool{}, approvals: map[use]approval{},
	}
	t.followProject()

	values := make([]*flow.Value, len(t.targets))
	for i, target := range t.targets {
		values[i] = target.value
	}
	reported := map[target]bool{}
	for i, way := range flow.Trace(values, c.input.Overlooked) {
		target := t.targets[i]
		target.value = nil // A sub-workflow's call is a target for each caller.
		if way != nil && !reported[target] {
			reported[target] = true
			c.fault(target.at, message.New("untrusted_argument", "untrusted text can reach {argument:q} of {tool}; {advice}. Its way:{way}",
				target.argument, target.tool.Name, t.advice(target), describeWay(way)))
		}
	}
}

func (t *tracer) advice(target target) string {
	advice := "look the value up with a trusted read, limit it to an enum, or have the policy approve every such call"
	if target.caller == wire.ByAgent {
		advice = "fix the argument to a trusted value, or have the policy approve every such call"
	}
	if rule := t.approvalOf(target.use).spoiler; rule != nil {
		advice += fmt.Sprintf(", which the rule at %s does not", rule.Place)
	}
	return advice
}

func describeWay(way *flow.Way) string {
	line := func(hop flow.Hop) string { return "\n  " + hop.Place + ": " + hop.Text }
	text := line(way.Source)
	if way.Shortened {
		text += "\n  …"
	}
	for _, hop := range way.Hops {
		text += line(hop)
	}
	return text
}

func hopAt(at position, kind flow.Kind, format string, args ...any) flow.Hop {
	return flow.Hop{Kind: kind, Place: fmt.Sprintf("%s:%d", at, at.column), Text: fmt.Sprintf(format, args...)}
}

func (t *tracer) followProject() {
	for name, workflow := range inNameOrder(t.project.Workflows) {
		run := newInstance()
		given := flow.Source(hopAt(t.place(&workflow.Input), "document", "a file or a mail in the input of %s", name))
		run.input.Add(flow.Documents(workflow.Input, given))
		t.runs[name] = run
		t.runIDs.Add(run.runID)
	}
	for name, workflow := range inNameOrder(t.project.Workflows) {
		t.follow(workflow, t.runs[name])
	}
	for _, trigger := range t.project.Triggers {
		t.trigger(trigger)
	}
	for _, view := range inFileOrder(t.compilation, &t.project.Views) {
		scope := t.base.With("row", t.rows(&view.Invocation))
		for _, action := range view.Actions {
			t.runs[action.Workflow].input.Add(t.template(&action.With, scope))
		}
	}
}

// trigger leaves out a folder's file, which is untrusted as that of any run is.
func (t *tracer) trigger(trigger *plan.Trigger) {
	var delivered *flow.Value
	switch {
	case trigger.Webhook != "":
		delivered = flow.Source(hopAt(t.place(&trigger.Webhook), "webhook", "what is sent to webhook %s", trigger.Webhook))
	case trigger.Mailbox != nil:
		delivered = flow.Source(hopAt(t.place(&trigger.Mailbox), "mailbox", "a mail in this mailbox"))
	}
	if trigger.With != nil {
		delivered = t.template(&trigger.With, t.base.With("body", delivered).With("headers", delivered).With("mail", delivered))
	}
	if trigger.Event != "" {
		t.event(trigger.Event).Add(delivered)
	} else {
		t.runs[trigger.Workflow].input.Add(delivered)
	}
}

// event returns the data of all events of a name.
func (t *tracer) event(name string) *flow.Value {
	if t.events[name] == nil {
		t.events[name] = flow.Open()
	}
	return t.events[name]
}

// template follows a template of the plan. Each of its texts is a hop.
func (t *tracer) template(field *expr.Template, scope flow.Scope) *flow.Value {
	return t.filled(*field, t.nodeOrOwner(field), t.keyOf(field), scope)
}

func (t *tracer) nodeOrOwner(field part) *node { return cmp.Or(t.node(field), t.owner(field)) }

func (t *tracer) filled(template expr.Template, n *node, name string, scope flow.Scope) *flow.Value {
	switch template := template.(type) {
	case value.Object:
		nodes, fields := childrenByName(n), flow.Object(nil)
		for _, key := range value.Keys(template) {
			fields.Set(key, t.filled(template[key], cmp.Or(nodes[key], n), expr.Select(name, key), scope))
		}
		return fields
	case []any:
		items := make([]*flow.Value, len(template))
		for i, item := range template {
			at := n
			if n.shape == list && i < len(n.children) {
				at = n.children[i]
			}
			items[i] = t.filled(item, at, fmt.Sprintf("%s[%d]", name, i), scope)
		}
		return flow.List(flow.Either(items...))
	case string:
		pieces, _ := expr.Text(template).Pieces()
		var parts []*flow.Value
		for _, piece := range pieces {
			if piece.Expr != "" {
				parts = append(parts, t.expression(piece.Expr, n.at, scope))
			}
		}
		text := flow.Mix(parts...)
		if expr.Alone(pieces) {
			text = parts[0]
		}
		return text.Via(hopAt(n.at, "template", "%s = %s", name, oneLine(template)))
	default:
		return nil
	}
}

func childrenByName(n *node) map[string]*node {
	children := map[string]*node{}
	for _, child := range n.children {
		children[child.name] = child
	}
	return children
}

func oneLine(text string) string { return value.Shorten(strings.Join(strings.Fields(text), " "), 100) }

func (t *tracer) expression(x expr.Expr, at position, scope flow.Scope) *flow.Value {
	return t.expressions.Value(x, scope, flow.Source(hopAt(at, "unknown", "a part of this expression, which the check cannot follow")))
}
