package compiler

import (
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

var toolName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,63}$`)

// checkToolNames makes sure that every tool can be offered to a model, under a name of its own.
func checkToolNames(c *compilation) {
	byModelName := map[string]string{}
	for name, tool := range c.tools() {
		at, modelName := c.node(tool).key, plan.ModelName(name)
		switch other := byModelName[modelName]; {
		case !toolName.MatchString(name):
			c.fault(at, message.New("invalid_name", "a tool's name is up to 64 letters, digits, dots, dashes and underscores, starting with a letter"))
		case slices.Contains(plan.HarnessTools, modelName):
			c.fault(at, message.New("reserved_name", "agents have a tool {name} of their own; rename this one", modelName))
		case other != "":
			c.fault(at, message.New("duplicate_name", "a model would see both {earlier} and {name} as {model_name}; rename one", other, name, modelName))
		}
		byModelName[modelName] = name
	}
}
