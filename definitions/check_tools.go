package definitions

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

const defaultToolTime = value.Duration(30 * time.Second)

var toolName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,63}$`)

func noFields() schema.Schema { return schema.Object(nil) }

func (c *checker) allTools() {
	offered := map[string]string{}
	for _, name := range value.Keys(c.project.Tools) {
		tool, n := c.project.Tools[name], c.tools[name]
		tool.Name, tool.Timeout = name, cmp.Or(tool.Timeout, defaultToolTime)
		if tool.Input == nil && !n.has("input") && n.usable() && !n.unknown {
			tool.Input = noFields()
		}
		if !toolName.MatchString(name) {
			c.fault(n.key, "a tool's name is up to 64 letters, digits, dots, dashes and underscores, starting with a letter")
		} else if slices.Contains(plan.HarnessTools, plan.ModelName(name)) {
			c.fault(n.key, "agents have a tool %s of their own; rename this one", plan.ModelName(name))
		} else if twin := offered[plan.ModelName(name)]; twin != "" {
			c.fault(n.key, "a model would see both %s and %s as %s; rename one", twin, name, plan.ModelName(name))
		}
		offered[plan.ModelName(name)] = name
	}
	for _, name := range value.Keys(c.project.Tools) {
		tool, n := c.project.Tools[name], c.tools[name]
		if !n.usable() {
			continue
		}
		scope := c.base.With("args", expr.FromSchema(tool.Input))
		if !n.builtIn {
			c.transport(tool, n, scope)
		}
		switch tool.Effect {
		case plan.Read:
			c.forbid(n, "is only for a tool with effect write", "settle", "key", "check", "idempotent", "repeatable", "undo")
		case plan.Write:
			c.write(tool, n, scope)
		}
	}
}

func (c *checker) write(tool *plan.Tool, n *node, scope expr.Scope) {
	if !n.has("settle") {
		tool.Settle = defaultToolTime
	}
	c.template(n.get("key"), scope)
	if key := n.get("key"); isLiteral(key) {
		c.warn(key.at, "this key never changes, so %s is written once and never again; build it from ${args}", tool.Name)
	}
	if check := n.get("check"); check.usable() {
		c.needs(check, "call", "the read that looks for the write")
		_, seen := c.call(check, plan.Read, scope)
		if seen.Kind == expr.KindList {
			c.needs(check, "found", "a list can be empty; write size(result) > 0")
		}
		c.condition(check.get("found"), scope.With("result", seen))
		tool.Check.OfList = seen.Kind == expr.KindList || seen.Kind == expr.KindAny && takesAList(tool.Check.Found, scope)
		if result := check.get("result"); result != nil {
			c.fit(result, tool.Returns, "the check's result", scope.With("result", seen))
		} else if miss := seen.Misses(tool.Returns); miss != "" {
			c.needs(check, "result", "what its tool returns stands in for the result of "+tool.Name+", and "+miss)
		}
	} else if check == nil && !n.unknown && !n.builtIn {
		c.warnIfUnchecked(tool, n.key)
	}
	if tool.Key != "" {
		c.forbid(n, `does not go with "key", which allows one write for good`, "repeatable")
	}

	if undo := n.get("undo"); undo.usable() {
		c.needs(undo, "call", "the write that takes this one back")
		c.call(undo, plan.Write, scope.With("result", expr.FromSchema(tool.Returns)))
	}
}

// takesAList reports whether a condition reads result, and would do for a list.
func takesAList(found expr.Expr, scope expr.Scope) bool {
	analysis := found.Check(scope.With("result", expr.ListOf(expr.Any)))
	return len(analysis.Faults) == 0 && slices.ContainsFunc(analysis.Reads, func(path expr.Path) bool { return path[0] == "result" })
}

func (c *checker) warnIfUnchecked(tool *plan.Tool, at position) {
	if tool.Effect == plan.Write && tool.Check == nil && !tool.Idempotent {
		c.warn(at, "write %s has neither check nor idempotent: if a send gets no clear answer, "+
			"it is not repeated, and the run waits until a person says whether it happened", tool.Name)
	}
}
