package mcptool_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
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
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/golden"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/mcptool"
)

// TestMain lets the test binary be a server on stdio.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "serve" {
		_ = answerer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

// answerer has one tool, which answers with the result that its arguments spell out.
func answerer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	server.AddTool(&mcp.Tool{Name: "answer", InputSchema: value.Object{"type": "object"}}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var result mcp.CallToolResult
		var exact struct{ StructuredContent any }
		err := errors.Join(result.UnmarshalJSON(request.Params.Arguments), value.Unmarshal(request.Params.Arguments, &exact))
		result.StructuredContent = exact.StructuredContent
		return &result, err
	})
	return server
}

func answering(options *mcp.StreamableHTTPOptions) http.Handler {
	server := answerer()
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func connect(t *testing.T, handler http.Handler, settings plan.MCPConnection) (*mcptool.Connection, tools.Files) {
	t.Helper()
	if handler != nil {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		settings.URL = expr.Text(server.URL)
	}
	settings.Locked = plan.Listing{"answer": {Input: schema.Schema{"type": "object"}}}
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "bridle.db"))
	require.NoError(t, err)
	files := tools.Files{Store: store.New(db)}
	connection := mcptool.New("crm", &settings, tools.Folders{}, files)
	t.Cleanup(func() { assert.NoError(t, errors.Join(connection.Close(), db.Close())) })
	return connection, files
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
	connection, _ := connect(t, answering(nil), plan.MCPConnection{})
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

func TestBinaryContentIsKeptAsFiles(t *testing.T) {
	const (
		text  = `{"type": "text", "text": "Here."}`
		image = `{"type": "image", "mimeType": "image/png", "data": "iVBOR/8A"}`
		audio = `{"type": "audio", "mimeType": "audio/x-unheard-of", "data": "AAE="}`
		blob  = `{"type": "resource", "resource": {"uri": "file:///tmp/M%C3%A4rz.pdf", "blob": "/w=="}}`
		table = `{"type": "resource", "resource": {"uri": "report://daily/open.csv", "text": "a,b"}}`
	)
	connection, files := connect(t, answering(nil), plan.MCPConnection{})
	file := value.JSON(schema.File())
	content := func(blocks ...string) string { return `{"content": [` + strings.Join(blocks, ",") + `]}` }
	opened := func(v any) any {
		return value.MapFiles(v, func(f value.File) any {
			data, failure := files.Open(t.Context(), f)
			require.Nil(t, failure)
			return fmt.Sprintf("%s %x", f.Name, data)
		})
	}
	for _, c := range []struct{ returns, result, want string }{
		{`null`, content(text, image, audio, blob, table), `{"files":["answer-1.png 89504e47ff00","answer-2 0001","März.pdf ff"],"text":"Here.\na,b"}`},
		{file, content(text, image), `"answer-1.png 89504e47ff00"`},
		{file, content(table), `"open.csv 612c62"`},
		{file, `{"content": [` + blob + `], "structuredContent": {"pages": 1}}`, `"März.pdf ff"`},
		{`{"type": "array", "items": ` + file + `}`, content(text), `[]`},
		{`{"type": "string"}`, content(text, image), `"Here.\n[content that is not text]"`},
	} {
		got, failure := call(t, connection, c.returns, c.result)
		require.Nil(t, failure)
		assert.Equal(t, c.want, value.JSON(opened(got)), c.result)
	}

	_, failure := call(t, connection, file, content(image, blob))
	require.NotNil(t, failure)
	assert.Contains(t, failure.Message, "gave 2 files")
	assert.True(t, failure.Unsure)
	_, failure = call(t, connection, file, `{"isError": true, "content": [`+text+`]}`)
	require.NotNil(t, failure)
	assert.Contains(t, failure.Message, "reported an error: Here.")
}

func TestStructuredContentKeepsItsDigits(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	stdio, _ := connect(t, nil, plan.MCPConnection{Command: []expr.Text{expr.Text(self), "serve"}})
	events, _ := connect(t, answering(nil), plan.MCPConnection{})
	plain, _ := connect(t, answering(&mcp.StreamableHTTPOptions{JSONResponse: true, Stateless: true}), plan.MCPConnection{})
	for name, connection := range map[string]*mcptool.Connection{"stdio": stdio, "events": events, "plain": plain} {
		const exact = `{"amount":12345678901234567.10,"ids":[12345678901234567891,12345678901234567892]}`
		got, failure := call(t, connection, "null", `{"content": [{"type": "text", "text": "Done."}], "structuredContent": `+exact+`}`)
		require.Nil(t, failure, name)
		assert.Equal(t, exact, value.JSON(got), name)

		got, failure = call(t, connection, "null", `{"content": [{"type": "text", "text": "{\"a\": 12.50}"}], "structuredContent": {"a": 12.5}}`)
		require.Nil(t, failure, name)
		assert.Equal(t, `{"a":12.50}`, value.JSON(got), name)
	}
}
