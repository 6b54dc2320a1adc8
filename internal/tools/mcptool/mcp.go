// Package mcptool calls the tools of an MCP server, over stdio or streamable HTTP.
package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/oauth"
)

// KeyField is where a write's _meta has its idempotency key. The protocol has no field for it.
const KeyField = "bridle/idempotency-key"

// Connection is one server.
type Connection struct {
	name     string
	settings *plan.MCPConnection
	folders  tools.Folders
	files    tools.Files
	tokens   oauth.Source

	turn    chan struct{} // a lock on current that can be waited for with a timeout
	current *session
}

// New does not connect yet.
func New(name string, settings *plan.MCPConnection, folders tools.Folders, files tools.Files) *Connection {
	return &Connection{name: name, settings: settings, folders: folders, files: files, turn: make(chan struct{}, 1)}
}

// Close implements tools.Connection.
func (c *Connection) Close() error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if c.current != nil {
		c.current.close()
	}
	return nil
}

// List returns the server's tools as they are now.
func (c *Connection) List(ctx context.Context) (plan.Listing, *wire.Failure) {
	_, listing, failure := c.ready(ctx, true)
	return listing, failure
}

// ready returns a session, and a new one if the last is in doubt and does not answer.
func (c *Connection) ready(ctx context.Context, makeSure bool) (*session, plan.Listing, *wire.Failure) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, tools.NoAnswer(ctx.Err(), "connection "+c.name)
	}

	if s := c.current; s != nil {
		deadline, _ := ctx.Deadline()
		brief, cancel := context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
		if !s.inDoubt.Swap(false) && !makeSure || s.list(brief) == nil {
			return s, s.listing, nil
		}
		c.current = nil
		go s.close()
	}
	s, failure := c.connect(ctx)
	if failure != nil {
		return nil, nil, failure
	}
	c.current = s
	return s, s.listing, nil
}

// Call implements tools.Connection.
func (c *Connection) Call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure) {
	// A write that meets a dead session would count as unknown, so it makes sure first.
	tool := request.Tool
	s, listing, failure := c.ready(ctx, tool.Effect == plan.Write)
	if failure != nil {
		return nil, failure
	}
	if now, offered := listing[tool.MCP]; !offered || !value.Equal(now.Input, c.settings.Locked[tool.MCP].Input) {
		s.inDoubt.Store(true)
		return nil, wire.Fail(wire.Forbidden, "mcp_tool_changed", "connection {connection} no longer offers {tool} as {file} has it; run `starter tools` and look at the change", c.name, tool.MCP, plan.LockFile)
	}

	params := &mcp.CallToolParams{Name: tool.MCP, Arguments: json.RawMessage(value.JSON(request.Args))}
	if idempotencyKey != "" {
		params.Meta = mcp.Meta{KeyField: idempotencyKey}
	}
	reply := new(recording)
	result, err := within(ctx, func() (*mcp.CallToolResult, error) {
		return s.CallTool(context.WithValue(ctx, recordingKey{}, reply), params)
	})
	if err := reply.pastLimit(result, tool); err != nil {
		return nil, tools.TooLarge(tool.Name, err)
	}
	var response tools.Response
	refused, _ := errors.AsType[*jsonrpc.Error](err)
	switch {
	case refused != nil && (refused.Code == jsonrpc.CodeInvalidParams || refused.Code == jsonrpc.CodeMethodNotFound):
		// The TypeScript SDK also says "invalid params" after a tool has run, if its result is malformed.
		response = tools.Response{Status: int(refused.Code), Body: refused.Message}
		response.Failure = wire.Fail(wire.Rejected, "call_refused", "{tool} refused the call: {text}", tool.Name, refused.Message).Maybe()
	case err != nil: // even "rejected by transport" may come after the tool has run
		s.inDoubt.Store(true)
		return s.hide(nil, s.explain(err, tool.Name).Maybe())
	default:
		// A server in JavaScript can keep the zero of 12.50 only in the text.
		restoreDigits(result, strings.Join(textsOf(result), "\n"), reply.structured())
		response = c.response(ctx, s, result, tool)
	}
	response = response.Judged(request, s.secrets)
	return s.hide(response.Body, response.Failure)
}

func (c *Connection) response(ctx context.Context, s *session, result *mcp.CallToolResult, tool *plan.Tool) tools.Response {
	said, _ := s.hide(body(result, tool), nil)
	response := tools.Response{Body: said}
	switch {
	case result.NeedsInput():
		response.Failure = wire.Fail(wire.Rejected, "mcp_wants_input", "{tool} wants more input, which Bridle does not give a server", tool.Name).Maybe()
	case result.IsError: // which does not say how far the tool got
		response.Failure = wire.Fail(wire.Rejected, "error_reported", "{who} reported an error: {text}", tool.Name, tools.Excerpt(response.Body, s.secrets)).Maybe()
	case givesFiles(result, tool):
		response.Body, response.Failure = c.withFiles(ctx, result, tool)
	}
	return response
}

// within returns when ctx ends, even if do is stuck in a pipe that nobody reads.
func within[T any](ctx context.Context, do func() (T, error)) (zero T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = do()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
