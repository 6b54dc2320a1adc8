package activities

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// TestMain lets the test binary be an MCP server.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		_ = testkit.NewMCPServer().Run(context.Background(), &mcp.StdioTransport{})
	case "crash":
		log.Fatal("no licence")
	case "doze":
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func mcpDesk(t *testing.T, server string) desk {
	t.Helper()
	listing := plan.Listing{}
	for _, name := range []string{"pay", "payments", "refuse", "garble", "environment", "hang", "die"} {
		listing[name] = plan.ListedTool{Input: value.Object{"type": "object", "properties": value.Object{"amount": value.Object{"type": "number"}}}}
	}
	return newDesk(t, `
connections: {bank: {mcp: {reads: [payments, environment], `+server+`}}}
tools:
  bank.hang: {effect: write, timeout: 2s}
  careful: {effect: write, connection: bank, mcp: refuse, outcomes: [{when: "!response.ok && response.body.contains('closed')", then: rejected}]}
  bank.refuse: {effect: write}
  vouched: {effect: write, connection: bank, mcp: garble, outcomes: [{when: response.status == -32602, then: rejected}]}
  bank.garble: {effect: write}
-- bridle.lock --
`+value.JSON(value.Object{"bank": listing}))
}

func self(mode string) string {
	path, _ := os.Executable()
	return "command: [" + path + ", " + mode + "]"
}

func TestMCPOverStdio(t *testing.T) {
	t.Setenv("ERP_TOKEN", "for the worker")
	t.Setenv("BANK_KEY", "for the bank")
	d := mcpDesk(t, self("serve")+`, env: {API_KEY: "${env.BANK_KEY}"}`)

	assert.Equal(t, plan.Write, d.setup.Load().Tools["bank.pay"].Effect, "whatever the server hints")
	_, err := d.setup.Load().Tools["bank.pay"].Input.FitObject(value.Object{"Amount": value.Whole(1)})
	require.ErrorContains(t, err, "unknown field")

	assert.Equal(t, `"Paid."`, d.gives("bank.pay", `{"amount": 12345678901234567.10}`))
	assert.Equal(t, `[{"args":{"amount":12345678901234567.10},"key":"key-1"}]`, d.gives("bank.payments", "{}"))
	assert.Regexp(t, `^\["PATH=[^"]*","HOME=[^"]*","API_KEY=\$\{env.BANK_KEY\}"(,"PWD=[^"]*")?\]$`, d.gives("bank.environment", "{}"))
	d.leavesOpen("bank.refuse", "{}", wire.Rejected, "The period is closed.")
	d.refuses("careful", "{}", wire.Rejected, "The period is closed.")
	d.leavesOpen("bank.garble", "{}", wire.Rejected, "the result is not valid")
	d.refuses("vouched", "{}", wire.Rejected, "the result is not valid")

	d.leavesOpen("bank.hang", "{}", wire.Timeout, "did not answer in time")
	d.leavesOpen("bank.die", "{}", wire.Unavailable, "gave no answer")
	assert.Equal(t, "[]", d.gives("bank.payments", "{}"), "from a new process")
}

func TestAnMCPServerThatDoesNotStart(t *testing.T) {
	mcpDesk(t, "command: ["+filepath.Join(t.TempDir(), "none")+"]").refuses("bank.pay", "{}", wire.Forbidden, "install it")
	mcpDesk(t, self("crash")).refuses("bank.pay", "{}", wire.Unavailable, "no licence")
	mcpDesk(t, self("doze")).refuses("bank.hang", "{}", wire.Timeout, "connection bank did not answer")
}

func TestMCPOverHTTP(t *testing.T) {
	server := testkit.NewMCPServer()
	var handler atomic.Pointer[mcp.StreamableHTTPHandler]
	restart := func() {
		handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	}
	restart()
	var loseReply atomic.Bool
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		switch {
		case r.Header.Get("Authorization") != "Bearer right":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(string(body), "tools/call") && loseReply.Swap(false):
			handler.Load().ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			handler.Load().ServeHTTP(w, r)
		}
	})
	d := mcpDesk(t, "url: "+address+", headers: {Authorization: Bearer right}")
	payments := func() int { return strings.Count(d.gives("bank.payments", "{}"), "key-1") }

	loseReply.Store(true)
	d.leavesOpen("bank.pay", "{}", wire.Unavailable, "gave no answer")
	assert.Equal(t, 1, payments(), "nothing was sent again")

	restart()
	d.gives("bank.pay", "{}")
	restart()
	_ = d.fails("bank.payments", "{}", wire.Unavailable, "session")
	assert.Equal(t, 2, payments())

	server.RemoveTools("pay")
	d.refuses("bank.pay", "{}", wire.Forbidden, "run `starter tools`")
	mcpDesk(t, "url: "+address).refuses("bank.pay", "{}", wire.Forbidden, "401")
}
