// Package compiler turns a project's files into the plan that runs are started
// with, and reports each of their faults once, with its place.
//
// [Compile] takes a project through these stages, whose names begin the names of their files:
//
//	parse     YAML text becomes nodes, which know their places.
//	decode    Nodes become the structs of package plan. Fills the position table.
//	defaults  What the YAML left out gets its value.
//	attach    The files that the YAML names are read into the plan.
//	infer     Expressions and steps get types. Fills the type table, and reports nothing.
//	derive    The plan gets what follows from the types, such as what a step reads.
//	rule      Each rule reads the plan and the two tables, and reports. None changes anything.
//
// Every stage goes on after a fault. A node that cannot be parsed or decoded is marked
// as faulty and has the type Any, so that its fault causes no others.
//
// # Looking things up
//
// The tables are asked with a pointer into the plan, so a misspelt key does not compile:
//
//	c.node(&step.Retry)      the YAML of a part, or nil if it was left out
//	c.place(&step.Retry)     its place, or else that of its step
//	c.typeOf(&step.If)       the type of an expression or a template, what it reads, and its scope
//	c.types.steps            every step, with its workflow, scope and type
//	c.types.calls            every place that names a tool to call
//
// # Adding a rule
//
// Write a function in a new file, here rule_long_waits.go:
//
//	// checkLongWaits warns of a wait that never gives up.
//	func checkLongWaits(c *compilation) {
//		for step := range c.stepsOf(plan.WaitStep) {
//			if !c.given(&step.Wait.Timeout) {
//				c.warn(c.place(&step.Wait), message.New("endless_wait", "step {step:q} may wait for good; add a timeout", step.ID))
//			}
//		}
//	}
//
// Add it to the list in rules.go, its code to docs/reference/diagnostics.md, and a case to
// definitions/testdata. A test fails if the code lacks either of the last two.
//
// A new key of the language is a field in package plan. If it holds an expression,
// give that its scope in the infer stage.
package compiler
