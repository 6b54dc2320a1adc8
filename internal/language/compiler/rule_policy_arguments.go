package compiler

import "github.com/bridle/bridle/internal/language/expr"

// checkPolicyArguments types a rule of the policy with the arguments of each of its tools, since a rule
// that cannot be evaluated denies. It stops at the first tool that shows a fault.
func checkPolicyArguments(c *compilation) {
	for rule := range usableItems(c, c.project.Policy) {
		when := c.typeOf(&rule.When)
		faulty := len(when.Faults) > 0
		for _, names := range rule.Templates() {
			faulty = faulty || len(c.typeOf(names).Faults) > 0 || c.node(names).usable() && !givesNames(c.typeOf(names).Type)
		}
		if faulty {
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
			for _, names := range rule.Templates() {
				if n := c.node(names); n.usable() {
					typed := typings{}.template(n, c.typeOf(names).Scope.With("args", args))
					c.faultAll(typed.Faults)
					c.mustGiveNames(n, typed.Type)
				}
			}
		}
	}
}
