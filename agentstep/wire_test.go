package agentstep

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestThePinnedClientKnowsTheDefaultModelsAndHasNotRetiredThem(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openai/openai-go/v3").Output()
	require.NoError(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "shared", "shared.go"))
	require.NoError(t, err)
	settings, err := fs.ReadFile(definitions.BuiltIn(), definitions.ProjectFile)
	require.NoError(t, err)
	defaults := regexp.MustCompile(`gpt-[\w.-]+`).FindAllString(string(settings), -1)
	require.NotEmpty(t, defaults)
	for _, name := range defaults {
		declared := regexp.MustCompile(`(?m)(^\t//.*\n)*^.*ChatModel += "` + regexp.QuoteMeta(name) + `"`).Find(source)
		assert.NotEmpty(t, declared, name)
		assert.NotContains(t, string(declared), "Deprecated", name)
	}
}

// A wiretap stands in for the network, and keeps the last request.
type wiretap struct{ address, body string }

func (w *wiretap) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	w.address, w.body = r.URL.String(), string(body)
	return &http.Response{StatusCode: http.StatusTeapot, Body: http.NoBody, Request: r}, err
}

func TestOnlyOpenAIGetsItsOwnAPIAndFields(t *testing.T) {
	for _, c := range []struct {
		api, base, path string
		unstored        bool
	}{
		{"auto", openAI, "/responses", true},
		{"chat", openAI, "/chat/completions", true},
		{"auto", "http://models.test/v1", "/chat/completions", false},
	} {
		p, tap := newProvider(t, recording{API: c.api}, ""), &wiretap{}
		p.client.Transport, p.models()["default"].BaseURL = tap, expr.Text(c.base)
		p.firstTurn()
		assert.Equal(t, c.base+c.path, tap.address)
		assert.Equal(t, c.unstored, strings.Contains(tap.body, `"store":false`), tap.body)
	}
}

func TestRefusalsInAProvidersOwnWords(t *testing.T) {
	for body, want := range map[string]string{
		`{"type": "error", "error": {"type": "invalid_request_error", "message": "Your credit balance is too low to access the Anthropic API."}}`: "forbidden",
		`[{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}]`:                                                "forbidden",
		`[{"error": {"code": 400, "message": "The input token count (5400) exceeds the maximum number of tokens allowed (5000)."}}]`:              "compact",
	} {
		assert.Contains(t, gist(newProvider(t, recording{API: "chat", Status: 400, Body: body}, "").firstTurn()), want)
	}
}

func TestWritingToTheCacheCostsMore(t *testing.T) {
	const body = `{"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": 3000000, "prompt_tokens_details": {"cached_tokens": 1000000, "cache_write_tokens": 1000000}}}`
	turn := newProvider(t, recording{API: "chat", Status: 200, Body: body}, ", price: {input: 4, cached: 1, output: 9}").firstTurn()
	assert.Equal(t, "10", string(turn.Usage.Cost))
	assert.Equal(t, "m", turn.ModelName)
}

func TestTheWindowCanComeFromAVariable(t *testing.T) {
	p := newProvider(t, recording{API: "chat"}, `, context_window: "${env.BRIDLE_TEST_WINDOW}"`)
	t.Setenv("BRIDLE_TEST_WINDOW", "4096")
	assert.Equal(t, 4096, p.window(wire.TargetModel{Model: "default"}).tokens())
	t.Setenv("BRIDLE_TEST_WINDOW", "4k")
	assert.Contains(t, gist(p.firstTurn()), `forbidden: the context_window is "4k"`)
}

func TestRolesAlternateAndAnotherModelsCallsAreText(t *testing.T) {
	calling := func(author, id string) wire.Message {
		return wire.Message{Role: wire.AssistantRole, Author: author, Calls: []wire.ToolCall{{ID: id, Name: "look", Arguments: "{}"}}}
	}
	var got []string
	for _, m := range alternating(addressedTo("b", []wire.Message{
		{Role: wire.SystemRole},
		{Role: wire.UserRole, Text: "Task."},
		{Role: wire.UserRole, Text: "Data."},
		calling("a", "1"),
		{Role: wire.ToolRole, CallID: "1"},
		{Role: wire.UserRole},
		calling("b", "2"),
		{Role: wire.ToolRole, CallID: "2"},
		{Role: wire.UserRole},
	})) {
		got = append(got, string(m.Role)+strings.Repeat("+call", len(m.Calls)))
	}
	assert.Equal(t, []string{"system", "user", "assistant", "user", "assistant+call", "tool", "assistant", "user"}, got)
}

func TestOnlyAnUnmistakableAnswerIsTakenFromProse(t *testing.T) {
	total := schema.Object(value.Object{"total": value.Object{"type": "number"}}, "total")
	for text, want := range map[string]string{
		`The order is {"id": 7}, so {in short} it is {"total": 1.50}. Done.`: `{"total": 1.50}`,
		"It may be {\"total\": 9}.\n</think>\n\n{\"total\": 1}":              `{"total": 1}`,
		`{"total": 1} or, again, {"total": 1.0}`:                             `{"total": 1.0}`,
		`Either {"total": 1} or {"total": 2}.`:                               "",
		`{"total": 1} No, wait: {"total": 2`:                                 "",
		`{"order": {"total": 1}, "note": "cut`:                               "",
		`{"order": {"total": 1}}`:                                            "",
	} {
		answer, _ := answerIn(withoutThinking(text), total)
		assert.Equal(t, want, answer, text)
	}
}

func TestACallKeepsItsResultWhenAnotherModelHasUsedItsID(t *testing.T) {
	calls := []wire.ToolCall{{ID: "c0", Name: "find", Arguments: "{}"}}
	result := wire.Message{Role: wire.ToolRole, CallID: "c0", Text: "found"}
	sent := addressedTo("second", []wire.Message{
		{Role: wire.AssistantRole, Author: "first", Calls: calls}, result, {Role: wire.AssistantRole, Author: "second", Calls: calls}, result,
	})
	assert.Equal(t, wire.UserRole, sent[1].Role)
	assert.Equal(t, result, sent[3])
}
