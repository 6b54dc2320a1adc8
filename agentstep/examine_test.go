package agentstep

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// A server has some of the abilities that Examine tries. Past its window it refuses in the words given, or else cuts the prompt.
type server struct {
	tools, schemas, images bool
	window                 int
	refusal                string
}

func (s server) answer(q testkit.Request) testkit.Reply {
	tokens := len(strings.Fields(q.Text()))
	switch {
	case tokens > s.window && s.refusal != "":
		return testkit.Reply{Status: http.StatusBadRequest, Body: value.JSON(value.Object{"error": s.refusal})}
	case s.tools && len(q.Tools) > 0:
		return testkit.Call("find_order", `{"number": "4711"}`)
	case s.schemas && strings.Contains(q.Body, "anyOf"):
		return testkit.Say(`{"tool": "find_order", "arguments": {"number": "4711"}}`)
	case s.schemas && strings.Contains(q.Body, "json_schema"):
		return testkit.Say(`{"greeting": "zq-7"}`)
	case s.images && strings.Contains(q.Body, "data:image/png"):
		return testkit.Say("Green.")
	}
	reply := testkit.Say("OK")
	reply.Body = strings.Replace(reply.Body, `"prompt_tokens":1000`, fmt.Sprint(`"prompt_tokens":`, min(tokens, s.window)), 1)
	return reply
}

func examined(t *testing.T, answer func(testkit.Request) testkit.Reply, settings string) (texts, faults []string) {
	t.Helper()
	model := testkit.NewModel(t)
	model.Decides(answer)
	project, err := definitions.Load(fstest.MapFS{definitions.ProjectFile: {
		Data: []byte("version: 1\nmodels:\n  default: {model: m, base_url: " + model.URL + settings + "}"),
	}})
	require.NoError(t, err)
	for f := range Examine(t.Context(), project, "default") {
		texts = append(texts, f.Text)
		if f.Fault {
			faults = append(faults, f.Trial)
		}
	}
	return texts, faults
}

func TestExamineSaysWhatToSet(t *testing.T) {
	for name, c := range map[string]struct {
		server
		settings, advice string
		faults           []string
	}{
		"able":                  {server{true, true, true, 128_000, ""}, "", "Set `structured: true`. It calls tools. It sees images. It takes a prompt of 115200 tokens", nil},
		"without calls":         {server{false, true, false, 128_000, ""}, "", "Set `tools: schema`", []string{"tools"}},
		"with the advice taken": {server{false, true, false, 128_000, ""}, ", tools: schema", "It calls tools. It has not seen a green square", nil},
		"without schemas":       {server{false, false, false, 128_000, ""}, ", structured: true", "Give agents another model", []string{"schemas", "tools"}},
		"cutting in silence":    {server{true, true, true, 4096, ""}, "", "set `context_window: 4096`", []string{"window"}},
		"naming its window": {
			server{true, true, true, 8192, "request (115210 tokens) exceeds the available context size (8192 tokens)"}, "", "Set `context_window: 8192`", []string{"window"},
		},
		"not naming it":    {server{true, true, true, 20_000, "prompt is too long"}, "", "Set `context_window: 16000`", []string{"window"}},
		"with a tiny one":  {server{true, true, true, 512, "prompt is too long"}, "", "It refuses even 1000 tokens", []string{"window"}},
		"with a right one": {server{true, true, true, 8192, "prompt is too long"}, ", context_window: 8192", "fits the context_window of 8192", nil},
	} {
		t.Run(name, func(t *testing.T) {
			texts, faults := examined(t, c.answer, c.settings)
			assert.Contains(t, strings.Join(texts, " "), c.advice)
			assert.Equal(t, c.faults, faults)
		})
	}
}

func TestExamineStopsAtAKeyThatIsRefused(t *testing.T) {
	t.Setenv("KEY", "sk-wrong-key")
	texts, faults := examined(t, func(testkit.Request) testkit.Reply {
		return testkit.Reply{Status: http.StatusUnauthorized, Body: `{"error": "sk-wrong-key is no key"}`}
	}, `, api_key: "${env.KEY}"`)
	assert.Equal(t, []string{"reach"}, faults)
	require.Len(t, texts, 1)
	assert.Contains(t, texts[0], "401")
	assert.NotContains(t, texts[0], "sk-wrong-key")
}
