package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/flow"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A use is a tool, with who calls it in the eyes of the policy.
type use struct {
	tool   *plan.Tool
	caller wire.Caller
}

// An approval says whether the policy lets no call of a use through without a person.
type approval struct {
	sure bool
	// spoiler is a rule that approves only some calls, or that allows an agent's.
	spoiler *plan.Rule
}

func (t *tracer) approvalOf(u use) approval {
	if _, known := t.approvals[u]; !known {
		t.approvals[u] = t.judge(u)
	}
	return t.approvals[u]
}

func (t *tracer) judge(u use) approval {
	found := approval{sure: u.caller == wire.ByAgent}
	for _, rule := range t.project.Policy {
		if !rule.Covers(u.tool.Name) {
			continue
		}
		holds, known := t.holdsFor(rule, u.caller)
		switch {
		case known && !holds:
		case known && rule.Then != plan.Allow:
			return approval{sure: true}
		case rule.Then == plan.Allow && u.caller == wire.ByAgent:
			found = approval{spoiler: rule}
		case rule.Then == plan.Approve:
			found.spoiler = cmp.Or(found.spoiler, rule)
		}
	}
	return found
}

// holdsFor decides a rule's condition, if that reads nothing but the caller and the vars.
func (t *tracer) holdsFor(rule *plan.Rule, caller wire.Caller) (holds, known bool) {
	if slices.ContainsFunc(t.typeOf(&rule.When).Reads, func(path expr.Path) bool { return path[0] != "caller" && path[0] != "vars" }) {
		return false, false
	}
	holds, err := rule.When.Holds(expr.Env{Calendar: t.project.Calendar(), Vars: value.Object{"caller": string(caller), "vars": t.project.Vars}})
	return holds, err == nil
}

// call notes the trusted arguments of a call and of its undo as targets, and returns its result.
// The call is at a place, and its arguments may be spelt out in given.
func (t *tracer) call(u use, args *flow.Value, at position, given *node) *flow.Value {
	tool := u.tool
	args = args.Fit(tool.Input)
	if tool.Effect == plan.Write && t.approvalOf(u).sure {
		args = nil
	}
	for _, name := range tool.Trusted {
		found := target{use: u, argument: name, at: at, value: trustedPart(args, tool.Input, name)}
		if argument, _, _ := strings.Cut(name, "."); given.usable() {
			found.at = given.place(argument)
		}
		t.targets = append(t.targets, found)
	}

	scope := t.base.With("args", args)
	result := t.reply(tool, args, at)
	if check := tool.Check; check != nil {
		seen := t.call(use{t.project.Tools[check.Call], wire.ByCheck}, t.template(&check.With, scope), t.place(&check.Call), nil)
		if check.Result != nil {
			seen = t.template(&check.Result, scope.With("result", seen))
		}
		result = flow.Either(result, seen.Via(hopAt(t.place(&check.Call), "check", "stands in for the result of %s", tool.Name)))
	}
	if !tool.BuiltIn { // A run does not hold those to their returns.
		result = result.Fit(tool.Returns)
	}
	if undo := tool.Undo; undo != nil && u.caller != wire.ByUndo {
		undoing := t.template(&undo.With, scope.With("result", result)).Via(hopAt(t.place(&undo.Call), "undo", "the undo of %s", tool.Name))
		t.call(use{t.project.Tools[undo.Call], wire.ByUndo}, undoing, t.place(&undo.Call), t.node(&undo.With))
	}
	return result
}

func trustedPart(args *flow.Value, s schema.Schema, name string) *flow.Value {
	for field := range strings.SplitSeq(name, ".") {
		inner, lists := insideLists(s)
		for range lists {
			args = flow.Either(args, args.Item()) // The schema may allow an object too.
		}
		args, s = args.Field(field), inner.Property(field)
	}
	return args
}

// rows returns a row of a read that a page makes.
func (t *tracer) rows(read *plan.Invocation) *flow.Value {
	return t.call(use{t.project.Tools[read.Call], wire.ByStep}, t.template(&read.With, t.base), t.place(&read.Call), nil).Item()
}

// reply returns what a tool gives, with what its own templates make of that.
func (t *tracer) reply(tool *plan.Tool, args *flow.Value, at position) *flow.Value {
	results := []*flow.Value{t.body(tool, tool.Returns, args, at)}
	body := t.body(tool, nil, args, at)
	scope := t.base.With("args", args).With("response", flow.Object(nil).Set("body", body).Set("headers", body))
	for _, outcome := range tool.Outcomes {
		if outcome.Result != nil {
			results = append(results, t.template(&outcome.Result, scope).Via(hopAt(at, "outcome", "the result of %s", tool.Name)))
		}
	}
	if tool.HTTP != nil && tool.HTTP.Pages != nil {
		items := t.expression(tool.HTTP.Pages.Items, t.place(&tool.HTTP.Pages.Items), scope)
		results = append(results, items.Via(hopAt(at, "outcome", "the items of %s", tool.Name)))
	}
	return flow.Either(results...)
}

// body returns what a tool's system answers, which has a schema or none.
func (t *tracer) body(tool *plan.Tool, returns schema.Schema, args *flow.Value, at position) *flow.Value {
	source := func(kind flow.Kind, why string) *flow.Value {
		return flow.Source(hopAt(at, kind, "the result of %s, which %s", tool.Name, why))
	}
	repeated := hopAt(at, "echo", "the result of %s may repeat it", tool.Name)
	switch {
	case tool.Untrusted:
		return source("untrusted", "is marked untrusted")
	case tool.Lookup:
		return nil
	case tool.Mail:
		return flow.Mix(args).Via(repeated)
	case tool.Files != "" || tool.Command != nil:
		return source("document", "works on the files of a workspace")
	case flow.HoldsFile(tool.Input) || tool.HTTP != nil && (tool.HTTP.File != nil || tool.HTTP.Multipart != nil):
		return source("document", "reads a file")
	case tool.BuiltIn || tool.Go:
		return flow.Mix(args).Via(repeated)
	}
	echo := flow.Mix(args)
	switch {
	case tool.Effect != plan.Read:
	case tool.SQL != nil:
		var echoed []*flow.Value
		for _, name := range flow.Echoed(tool.SQL.Query) {
			echoed = append(echoed, args.Field(name))
		}
		echo = flow.Mix(echoed...)
	case (tool.HTTP != nil || tool.MCP != "") && (len(tool.Input.Names()) > 0 || tool.Input.Closed()):
		echo = flow.Namesakes(returns, tool.Input.Names(), args)
	}
	return flow.Either(echo.Via(repeated), flow.Documents(returns, source("document", "has a file or a mail")))
}
