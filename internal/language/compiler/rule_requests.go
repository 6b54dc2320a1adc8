package compiler

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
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
		checkBody(c, request)
		if tool.Returns.IsFile() {
			c.forbid("gives a list, so the tool cannot return a file", &request.Pages)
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

func checkBody(c *compilation, request *plan.HTTPCall) {
	bodies := []part{&request.Body, &request.Form, &request.Multipart, &request.Text, &request.File}
	if first := slices.IndexFunc(bodies, c.given); first >= 0 {
		c.forbid(fmt.Sprintf("does not go with %q; remove one", c.keyOf(bodies[first])), bodies[first+1:]...)
	}
	c.fit(c.node(&request.File), schema.File(), `"file"`)
	if _, err := htmlindex.Get(request.Encoding); err != nil && c.usable(&request.Encoding) {
		c.fault(c.place(&request.Encoding), message.New("invalid_value", "there is no encoding {encoding:q}; name one such as utf-8 or windows-1252", request.Encoding))
	}
	for name, field := range c.node(&request.Form).entries() {
		if field.shape == mapping && !c.given(&request.Nesting) {
			c.warn(field.key, message.New("nested_form", `{field} goes out as JSON text; add "nesting: brackets" to send {field}[KEY]=VALUE, or "nesting: json" to keep that`, name))
		}
	}
}
