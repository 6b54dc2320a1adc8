package mcptool_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/golden"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/mcptool"
)

// answering serves one tool, which answers with the result that its arguments spell out.
func answering() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	server.AddTool(&mcp.Tool{Name: "answer", InputSchema: value.Object{"type": "object"}}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var result mcp.CallToolResult
		return &result, result.UnmarshalJSON(request.Params.Arguments)
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

func connect(t *testing.T, handler http.Handler, settings plan.MCPConnection) *mcptool.Connection {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	settings.URL, settings.Locked = expr.Text(server.URL), plan.Listing{"answer": {Input: schema.Schema{"type": "object"}}}
	connection := mcptool.New("crm", &settings, tools.Folders{})
	t.Cleanup(func() { assert.NoError(t, connection.Close()) })
	return connection
}

func call(t *testing.T, connection *mcptool.Connection, returns, result string) (any, *wire.Failure) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	tool := &plan.Tool{Name: "crm.answer", MCP: "answer", Effect: plan.Write, Returns: golden.Parse[schema.Schema](t, returns)}
	return connection.Call(ctx, wire.Request{Tool: tool, Args: golden.Parse[value.Object](t, result)}, "key")
}

func blocks(texts ...string) string {
	content := []any{}
	for _, text := range texts {
		content = append(content, value.Object{"type": "text", "text": text})
	}
	return value.JSON(value.Object{"content": content})
}

func TestTextBlocksBecomeWhatTheToolReturns(t *testing.T) {
	const list, texts = `{"type": "array"}`, `{"type": "array", "items": {"type": "string"}}`
	connection := connect(t, answering(), plan.MCPConnection{})
	for _, c := range []struct{ returns, result, want string }{
		{list, blocks(`{"id": 1.10}`, `{"id": 2}`), `[{"id":1.10},{"id":2}]`},
		{list, blocks(`{"id": 1}`), `[{"id":1}]`},
		{list, blocks(), `[]`},
		{list, blocks(`[1, 2]`), `[1,2]`},
		{texts, blocks("0047", "12"), `["0047","12"]`},
		{`{"type": ["array", "null"]}`, blocks("null"), `null`},
		{`{"type": "number"}`, blocks("12.50"), `12.50`},
		{`null`, blocks("12.50"), `"12.50"`},
		{`null`, blocks("a", "b"), `"a\nb"`},
		{`null`, `{"content": [{"type": "text", "text": "One hit."}], "structuredContent": {"hits": 1}}`, `{"hits":1}`},
	} {
		got, failure := call(t, connection, c.returns, c.result)
		require.Nil(t, failure)
		assert.Equal(t, c.want, value.JSON(got), c.result)
	}
}
