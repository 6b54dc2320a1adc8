package testkit

import (
	"context"
	"encoding/json"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/value"
)

// NewMCPServer returns a server that lists one tool a page, lets clients cache the list, and claims that all tools only read.
// Like the ERP, it ignores idempotency keys.
func NewMCPServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{
		PageSize:     1,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = int(time.Hour.Milliseconds()) },
	})
	add := func(name string, do func(*mcp.CallToolParamsRaw) (any, bool)) {
		server.AddTool(&mcp.Tool{
			Name: name, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
			InputSchema: json.RawMessage(`{"type": "object", "properties": {"amount": {"type": "number"}}}`),
		}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, ok := do(request.Params)
			if refusal, isError := result.(error); isError {
				return nil, refusal
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: value.Text(result)}}, IsError: !ok}, nil
		})
	}

	var mu sync.Mutex
	payments := []any{}
	add("pay", func(call *mcp.CallToolParamsRaw) (any, bool) {
		mu.Lock()
		defer mu.Unlock()
		payments = append(payments, value.Object{"args": call.Arguments, "key": call.Meta["bridle/idempotency-key"]})
		return "Paid.", true
	})
	add("payments", func(*mcp.CallToolParamsRaw) (any, bool) {
		mu.Lock()
		defer mu.Unlock()
		return value.JSON(payments), true
	})
	add("refuse", func(*mcp.CallToolParamsRaw) (any, bool) { return "The period is closed.", false })
	add("garble", func(*mcp.CallToolParamsRaw) (any, bool) {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the result is not valid"}, false
	})
	add("environment", func(*mcp.CallToolParamsRaw) (any, bool) { return os.Environ(), true })
	add("hang", func(*mcp.CallToolParamsRaw) (any, bool) {
		time.Sleep(time.Hour)
		return nil, true
	})
	add("die", func(*mcp.CallToolParamsRaw) (any, bool) {
		os.Exit(1)
		return nil, true
	})
	return server
}
