package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestTheLockFile(t *testing.T) {
	s, server := emptySite(t), testkit.NewMCPServer()
	bank := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer bank.Close()
	testkit.Write(t, s.dir, `-- bridle.yaml --
version: 1
connections: {bank: {mcp: {url: `+bank.URL+`, reads: [payments]}}}
tools:
  bank.pay: {effect: write, key: "${args.amount}", check: {call: bank.payments, found: size(result) > 0, first: true}}
policy: [{tools: bank.pay, when: args.amount > 100, then: approve, by: controller}]
-- workflows/main.yaml --
name: main
steps:
  - {id: pay, call: bank.pay, with: {amount: 1}}
  - {id: again, call: bank.pay, with: {amount: 1}}
  - {id: work, if: "false", agent: {goal: Pay., tools: [bank.pay, bank.payments], output: {summary: string}}}
  - {id: all, call: bank.payments}
result: ${steps.all}`)

	assert.Contains(t, s.execute("starter", "check").out, "run `starter tools`")
	assert.Regexp(t, "(?s)step work of main can call.*bank.pay +write +needs approval by controller when `args.amount > 100`; otherwise needs approval", s.succeeds("tools"))
	completed(t, s.starter("run", "main"), `[{"args":{"amount":1},"key":"bank.pay:1:0"}]`)

	server.RemoveTools("die")
	server.AddTool(&mcp.Tool{Name: "pay", InputSchema: json.RawMessage(`{"type": "object", "properties": {"amount": {"type": "string"}}}`)}, nil)
	drift := s.execute("starter", "tools", "--check")
	assert.Equal(t, 1, drift.code)
	assert.Regexp(t, "die is gone.\n.*pay has changed its input.", drift.progress)
	s.succeeds("check")
	s.execute("starter", "tools")
	assert.Contains(t, s.execute("starter", "check").out, `main.yaml:3:46: argument "amount"`)
}

func TestTheReferenceServers(t *testing.T) {
	bin := testkit.NeedEnv(t, "BRIDLE_TEST_MCP_SERVERS", "the folder with mcp-server-filesystem and mcp-server-everything")
	s := emptySite(t)
	testkit.Write(t, s.dir, fmt.Sprintf(`-- bridle.yaml --
version: 1
models: {default: {base_url: %[2]s, model: m}}
connections:
  files: {mcp: {command: [%[1]s/mcp-server-filesystem, letters], reads: [read_text_file, list_directory]}}
  demo: {mcp: {command: [%[1]s/mcp-server-everything], reads: [echo, get-sum, get-structured-content]}}
-- letters/in.txt --
Hello
-- workflows/main.yaml --
name: main
steps:
  - {id: letter, call: files.read_text_file, with: {path: %[3]s/in.txt}}
  - {id: echo, call: demo.echo, with: {message: "${steps.letter.content.trim()}"}}
  - {id: weather, call: demo.get-structured-content, with: {location: Chicago}, verify: result.humidity >= 0}
  - {id: copy, call: files.write_file, with: {path: %[3]s/echo.txt, content: "${steps.echo}"}}
  - {id: work, agent: {goal: Add., tools: [demo.get-sum, files.write_file], output: {summary: string}}}
result: ${steps.echo}`, bin, s.model.URL, s.path("letters")))
	s.model.Will(testkit.Call("demo_get-sum", `{"a": 2, "b": 3}`), testkit.Call("files_write_file", `{"path": "`+s.path("letters/sum.txt")+`", "content": "5"}`),
		testkit.Say(`{"summary": "done"}`))
	s.succeeds("tools")

	run := s.starter("run", "main")
	require.Len(t, run.Tasks, 1, run.Error)
	assert.Contains(t, s.model.Requests()[1].Last(), "is 5")
	assert.NoFileExists(t, s.path("letters/sum.txt"))
	completed(t, s.starter("approve", run.Tasks[0].ID), `"Echo: Hello"`)
	for name, want := range map[string]string{"echo.txt": "Echo: Hello", "sum.txt": "5"} {
		content, err := os.ReadFile(s.path("letters/" + name))
		require.NoError(t, err)
		assert.Equal(t, want, string(content))
	}
}
