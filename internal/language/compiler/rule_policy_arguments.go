package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// checkPolicyArguments types a rule of the policy with the arguments of each of its tools, since a rule
// that cannot be evaluated denies. It stops at the first tool that shows a fault.
func checkPolicyArguments(c *compilation) {
	names := schema.Schema{"type": "array", "items": value.Object{"type": "string"}}
	for rule := range usableItems(c, c.project.Policy) {
		when, notBy := c.typeOf(&rule.When), c.typeOf(&rule.NotBy)
		if len(when.Faults)+len(notBy.Faults) > 0 || barsAnExpression(rule) {
			continue
		}
		reported := len(c.diagnostics)
		for name, tool := range c.tools() {
			// A pattern such as *.write is spared the tools that a later release has built in.
			if !rule.Covers(name) || tool.BuiltIn && !c.isCalled(tool) || len(c.diagnostics) > reported {
				continue
			}
			args := expr.FromSchema(tool.Input)
			c.faultAll(typings{}.bare(c.node(&rule.When), expr.KindBool, when.Scope.With("args", args)).Faults)
			if n := c.node(&rule.NotBy); n != nil {
				barred := typings{}.template(n, notBy.Scope.With("args", args))
				c.faultAll(barred.Faults)
				c.fitType(n, barred.Type, names, `"not_by"`)
			}
		}
	}
}
