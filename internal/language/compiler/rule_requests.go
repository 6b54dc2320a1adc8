package compiler

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

const maxPages = 10_000

// checkRequests checks the path, the body and the paging of HTTP tools.
func checkRequests(c *compilation) {
	for tool := range c.toolsBy(byHTTP) {
		request := tool.HTTP
		pieces, _ := request.Path.Pieces()
		if slices.ContainsFunc(pieces, func(piece expr.Piece) bool { return strings.ContainsAny(piece.Plain, "?#") }) {
			c.fault(c.place(&request.Path), message.New("invalid_path", `a path cannot hold ? or #; put parameters under "query"`))
		}
		if c.given(&request.Body) {
			c.forbid(`does not go with "body"; remove one`, &request.Form)
		}
		if tool.Effect == plan.Write {
			c.forbid("is only for a tool with effect read", &request.Pages)
		}
		if !c.usable(&request.Pages) {
			continue
		}
		if c.given(&request.Pages.Query) {
			c.forbid(`does not go with "query"; remove one`, &request.Pages.Link)
		}
		c.atMost(&request.Pages.Max, maxPages)
	}
}
