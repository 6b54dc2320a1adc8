package compiler

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkQueries holds SQL to bound parameters, each of which is an argument of its tool.
func checkQueries(c *compilation) {
	for tool := range c.toolsBy(bySQL) {
		c.forbid("is not for SQL, whose errors have their kinds", &tool.Outcomes)
		for i, query := range tool.SQL.Query {
			placeOf := func(offset int) position { return c.node(&tool.SQL.Query[i]).inside(len([]rune(query[:offset]))) }
			if offset := strings.Index(query, "${"); offset >= 0 {
				c.fault(placeOf(offset), message.New("unsafe_query", "SQL takes bound parameters only; write :name for the argument name"))
			}
			for _, parameter := range plan.Parameters(query) {
				if tool.Input != nil && !slices.Contains(tool.Input.Names(), parameter.Name) {
					c.fault(placeOf(parameter.Offset), unknownArgument(tool.Name, parameter.Name, tool.Input))
				}
			}
		}
	}
}
