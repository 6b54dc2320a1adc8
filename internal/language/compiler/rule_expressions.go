package compiler

// checkExpressions reports the faults that were found while expressions and templates were typed.
func checkExpressions(c *compilation) {
	c.faultAll(c.types.faults)
}
