package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkArguments holds the arguments that a tool or a workflow is given to its input.
func checkArguments(c *compilation) {
	for _, site := range c.types.arguments {
		switch given := site.given; {
		case given.isFaulty() || site.input == nil:
		case given.usable() && given.shape != mapping:
			c.fit(given, site.input, "the input of "+site.callee)
		default:
			checkEachArgument(c, site)
		}
	}
}

func checkEachArgument(c *compilation, site argumentSite) {
	input, misspelt := site.input, false
	for name, argument := range site.given.entries() {
		switch {
		case input.Closed() && !slices.Contains(input.Names(), name):
			c.fault(argument.key, unknownArgument(site.callee, name, input))
			misspelt = true
		case argument.shape != nothing || input.Requires(name):
			c.fit(argument, input.Property(name), "argument "+value.JSON(name))
		}
	}
	missing := slices.DeleteFunc(input.Required(), site.given.has)
	if len(missing) > 0 && site.required != nil && !misspelt {
		c.fault(*site.required, message.New("missing_argument", `{callee} needs {arguments}; add it under "with"`, site.callee, value.Choices(missing)))
	}
}
