package agentstep

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// A recording is a provider's response.
type recording struct {
	API     string            `json:"api"`
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    any               `json:"body"`
}

// A provider gives one response to every request.
type provider struct {
	*Models
	t       *testing.T
	bodies  []string
	headers []http.Header
}

func newProvider(t *testing.T, answer recording, settings string) *provider {
	t.Helper()
	p := &provider{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.bodies, p.headers = append(p.bodies, string(body)), append(p.headers, r.Header)
		for name, v := range answer.Headers {
			w.Header().Set(name, v)
		}
		w.WriteHeader(answer.Status)
		_, _ = io.WriteString(w, value.Text(answer.Body))
	}))
	t.Cleanup(server.Close)

	project, err := definitions.Load(fstest.MapFS{definitions.ProjectFile: {
		Data: []byte("version: 1\nmodels:\n  default: {model: m, base_url: " + server.URL + ", api: " + answer.API + settings + "}"),
	}})
	require.NoError(t, err)
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "bridle.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	p.Models, err = New(project, db)
	require.NoError(t, err)
	return p
}

func (p *provider) turnAfter(transcript string, messages ...wire.Message) wire.Turn {
	p.t.Helper()
	transcript, err := p.keep(p.t.Context(), wire.TranscriptPart{After: transcript, Messages: messages})
	require.NoError(p.t, err)
	turn, err := p.step(p.t.Context(), wire.TurnRequest{TargetModel: wire.TargetModel{Model: "default"}, Transcript: transcript})
	require.NoError(p.t, err)
	return turn
}

func (p *provider) firstTurn() wire.Turn {
	return p.turnAfter("", wire.Message{Role: wire.SystemRole, Text: "Rules."}, wire.Message{Role: wire.UserRole, Text: "Task."})
}

// gist says in a few words what the loop will do with a turn.
func gist(turn wire.Turn) string {
	var names []string
	for _, call := range turn.Calls {
		names = append(names, call.Name)
	}
	switch {
	case turn.Failure != nil:
		return string(turn.Failure.Kind) + ": " + turn.Failure.Message
	case turn.Full:
		return "compact"
	case turn.GivesUp != "":
		return "person: " + turn.GivesUp
	case turn.Correction != "":
		return "again: " + turn.Correction
	case names != nil:
		return "call " + strings.Join(names, " ")
	default:
		return "answer " + turn.Text
	}
}

var recorded = map[string]struct{ gist, sentBack string }{
	"azure-chat-429-rate-limit-retry-after":              {gist: "rate_limited: .*exceeded rate limit."},
	"deepseek-chat-200-parallel-calls-reasoning-content": {"call get_player_name roll_dice", `"reasoning_content":"Great, now`},
	"deepseek-chat-400-context-too-long-octet-stream":    {gist: "compact"},
	"gemini-chat-200-empty-call-id":                      {"call get_current_time", `"thought_signature":"AVSo`},
	"groq-chat-200-call-without-content-key":             {gist: "call get_file"},
	"groq-chat-200-think-tag":                            {gist: "answer 4"},
	"groq-chat-400-tool-use-failed":                      {gist: "again: .*missing properties.*"},
	"mistral-chat-200-call-without-type":                 {"call get_image", `"type":"function"`},
	"mistral-chat-200-content-list":                      {gist: "answer 4"},
	"mistral-chat-401-bad-key-detail":                    {gist: "forbidden: .*Invalid API Key"},
	"not-a-provider-chat-200-plain-text":                 {gist: "invalid: .*check its base_url.*"},
	"ollama-chat-200-parallel-calls-reasoning":           {"call dice_roll dice_roll dice_roll", `"reasoning":"Okay`},
	"openai-chat-200-length-cut-json":                    {gist: "again: .*cut off.*"},
	"openai-chat-200-parallel-calls":                     {gist: "call add multiply"},
	"openai-chat-200-refusal":                            {gist: "person: The model refused: I'm very sorry.*"},
	"openai-chat-400-system-role-rejected":               {gist: "rejected: .*does not support 'system'.*"},
	"openai-chat-404-unknown-model":                      {gist: "not_found: .*does not exist.*"},
	"openai-responses-200-commentary-then-call":          {"call get_exchange_rate", `"phase":"commentary"`},
	"openai-responses-200-encrypted-reasoning-and-call":  {"call get_file", `"encrypted_content":"gAAAA`},
	"openai-responses-200-function-call":                 {"call get_user_country", `"store":false`},
	"openai-responses-400-context-too-long":              {gist: "compact"},
	"openai-responses-401-bad-key":                       {gist: "forbidden: .*Incorrect API key.*"},
	"openrouter-chat-200-call-reasoning-details":         {"call weather", `"reasoning_details":[`},
	"openrouter-chat-200-call-without-arguments":         {"call find_education_content", `"arguments":"{}"`},
	"snowflake-chat-200-empty-finish-reason":             {gist: "answer 4"},
}

func TestRepliesOfRealProviders(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testkit.Shared(t, "data/wire"), "*.json"))
	require.NoError(t, err)
	require.Len(t, files, len(recorded))
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		t.Run(name, func(t *testing.T) {
			var answer recording
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, value.Unmarshal(data, &answer))

			converse(t, answer, recorded[name].gist, recorded[name].sentBack)
		})
	}
}

// ownReplies have the oddities of real providers' replies, for when those are not at hand.
var ownReplies = []struct{ api, body, gist, sentBack string }{
	{"chat", `{"choices": [{"message": {"content": "<think>Add.</think> 7"}, "finish_reason": ""}]}`, "answer 7", ""},
	{"chat", `{"choices": [{"message": {"content": [{"type": "text", "text": "7"}]}, "finish_reason": "stop"}]}`, "answer 7", ""},
	{"chat", `{"choices": [{"message": {"content": "{\"a"}, "finish_reason": "length"}]}`, "again: .*cut off.*", ""},
	{
		"chat", `{"choices": [{"message": {"own_field": "kept", "tool_calls": [{"id": "", "function": {"name": "stock"}}, {"id": "", "function": {"name": "price", "arguments": {}}}]}}]}`,
		"call stock price", `"own_field":"kept"`,
	},
	{
		"responses", `{"status": "completed", "output": [{"type": "reasoning", "encrypted_content": "sealed"}, {"type": "function_call", "call_id": "c", "name": "stock", "arguments": "{}"}]}`,
		"call stock", `"encrypted_content":"sealed"`,
	},
}

func TestOddRepliesAreUnderstood(t *testing.T) {
	for _, reply := range ownReplies {
		converse(t, recording{API: reply.api, Status: http.StatusOK, Body: reply.body}, reply.gist, reply.sentBack)
	}
}

func FuzzReply(f *testing.F) {
	for _, reply := range ownReplies {
		f.Add([]byte(reply.body))
	}
	f.Add([]byte(`{"error": {"code": 5, "message": ["a"]}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, protocol := range []api{chat{}, responsesAPI{}} {
			if _, ok := protocol.read(body); !ok {
				turn := errorReply(&http.Response{StatusCode: http.StatusOK}, body, "model m").Turn
				assert.NotEqual(t, "answer ", gist(turn), "what is no reply is never taken for an empty one")
			}
		}
	})
}

// converse checks what a turn makes of a reply and, if that has calls, what the next turn sends back.
func converse(t *testing.T, answer recording, wantGist, sentBack string) {
	t.Helper()
	p := newProvider(t, answer, "")
	turn := p.firstTurn()
	require.Regexp(t, "^"+wantGist+"$", gist(turn))
	if len(turn.Calls) == 0 {
		return
	}

	assert.Positive(t, turn.Usage.Input)
	var results []wire.Message
	for _, call := range turn.Calls {
		results = append(results, wire.Message{Role: wire.ToolRole, CallID: call.ID, Text: "Result."})
	}
	next := p.turnAfter(turn.Transcript, results...)
	assert.Contains(t, p.bodies[1], sentBack)
	for i, call := range turn.Calls {
		assert.Regexp(t, `id":"`+call.ID+`".*call_id":"`+call.ID+`"`, p.bodies[1], "the call and its result")
		assert.NotEqual(t, call.ID, next.Calls[i].ID, "an id is never used twice")
	}
}

func failing(status int, body string) recording {
	return recording{API: "chat", Status: status, Body: body, Headers: map[string]string{"Retry-After": "7"}}
}

func TestErrorsOfProviders(t *testing.T) {
	for want, answer := range map[string]recording{
		"^unavailable: .*503":       failing(http.StatusServiceUnavailable, ""),
		"^unavailable: .*upstream":  failing(http.StatusOK, `{"error": {"message": "upstream"}}`),
		"^rejected: .*plain":        failing(http.StatusBadRequest, `{"error": "plain"}`),
		"^forbidden: .*429":         failing(http.StatusTooManyRequests, `{"error": {"type": "insufficient_quota"}}`),
		"^person: .*content filter": failing(http.StatusBadRequest, `{"error": {"code": "content_filter"}}`),
		"^compact":                  failing(http.StatusBadRequest, `{"error": {"type": "exceed_context_size_error"}}`),
	} {
		p := newProvider(t, answer, "")
		assert.Regexp(t, want, gist(p.firstTurn()))
		assert.Len(t, p.bodies, 1, "the client retries nothing")
	}
	assert.Equal(t, 7*time.Second, newProvider(t, failing(http.StatusTooManyRequests, ""), "").firstTurn().Failure.RetryAfter.Std())
}

func TestAModelThatTakesNoSystemMessageIsAskedWithoutOne(t *testing.T) {
	p := newProvider(t, failing(http.StatusBadRequest, `{"error": "system role not supported"}`), "")
	p.firstTurn()
	require.Len(t, p.bodies, 2)
	assert.Contains(t, p.bodies[1], `{"content":"Rules.\n\nTask.","role":"user"}`)
}

func TestCachedTokensCostLess(t *testing.T) {
	p := newProvider(t, failing(http.StatusOK, `{"choices": [{"message": {"content": "4"}}],
		"usage": {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 900}}}`),
		", price: {input: 2, cached: 0.2, output: 8}")
	assert.Equal(t, wire.Usage{Turns: 1, Input: 1000, Cached: 900, Output: 10, Cost: "0.00046"}, p.firstTurn().Usage)
}

func TestKeysGoOnlyWhereTheProjectSendsThem(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for-openai-alone")
	t.Setenv("OUR_KEY", "sk-ours")
	echo := failing(http.StatusUnauthorized, `{"error": "sk-ours is wrong"}`)

	keyless := newProvider(t, echo, "")
	keyless.firstTurn()
	assert.Empty(t, keyless.headers[0].Get("Authorization"))

	keyed := newProvider(t, echo, `, api_key: "${env.OUR_KEY}"`)
	assert.Contains(t, gist(keyed.firstTurn()), "${env.OUR_KEY} is wrong")
	assert.Equal(t, "Bearer sk-ours", keyed.headers[0].Get("Authorization"))
}

func TestAMissingAddressDoesNotMeanOpenAI(t *testing.T) {
	s := session{model: &plan.Model{BaseURL: "${env.BRIDLE_UNSET_URL}", APIKey: "sk-ours"}}
	_, _, failure := s.options(new(secrets.Keeper), "model default")
	require.NotNil(t, failure)
	assert.Contains(t, failure.Message, "needs the environment variable BRIDLE_UNSET_URL")
}

func TestAToolWithoutArgumentsIsOfferedWithEmptyProperties(t *testing.T) {
	offered := function(wire.Offer{Name: "ping", Input: value.Object{"type": "object"}})
	assert.Equal(t, `{"properties":{},"type":"object"}`, value.JSON(offered["parameters"]))
}
