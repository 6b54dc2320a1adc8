package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkMocks makes sure that a mock stands in for a tool, and gives an error or what that tool returns.
func checkMocks(c *compilation) {
	for _, file := range c.testFiles {
		for _, mock := range c.mocksOf(file) {
			checkMock(c, mock)
		}
	}
}

func checkMock(c *compilation, mock *plan.Mock) {
	switch tool := c.toolNamed(&mock.Tool); {
	case tool == nil:
		if !c.testsIncomplete {
			c.unknownTool(c.node(&mock.Tool))
		}
	case mock.Error != "":
		c.forbid(`does not go with "error"; remove one`, &mock.Result)
	case tool.Returns.IsFile() && c.node(&mock.Result).isLiteral() && c.node(&mock.Result).shape == scalar: // a path in the project
	case c.given(&mock.Result):
		c.fit(c.node(&mock.Result), tool.Returns, "the result of "+tool.Name)
	case tool.Returns != nil && !c.node(mock).hasUnknownKey:
		c.fault(c.node(mock).at, message.New("missing_key", `a mock of {tool} needs "error", or a "result" like {example}`, tool.Name, tool.Returns.Sketch()))
	}
}
