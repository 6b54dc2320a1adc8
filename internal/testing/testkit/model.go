package testkit

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
)

// Request is what a model was sent over Chat Completions.
type Request struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []struct {
		Function struct {
			Name       string       `json:"name"`
			Parameters value.Object `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`

	Body   string      `json:"-"`
	Header http.Header `json:"-"`
}

// Message is a message of a Request.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"-"` // the JSON of a list of parts, if it is not text
	Parts   any    `json:"content"`
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID string `json:"id"`
	} `json:"tool_calls"`
}

// Last returns the text of the newest message.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Content }

// Text returns the text of all messages.
func (r Request) Text() string {
	var text strings.Builder
	for _, m := range r.Messages {
		text.WriteString(m.Content + "\n")
	}
	return text.String()
}

// Offered lists the tools.
func (r Request) Offered() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// IsSummary reports whether this is a call for compaction.
func (r Request) IsSummary() bool { return strings.HasPrefix(r.Messages[0].Content, "You summarise") }

// Reply is an HTTP response.
type Reply struct {
	Status int
	Header map[string]string
	Body   string
}

// Raw answers with a message as it is given, at 1,000 tokens in and 100 out.
func Raw(message value.Object, finishReason string) Reply {
	return Reply{Status: http.StatusOK, Body: value.JSON(value.Object{
		"choices": []any{value.Object{"message": value.Merge(message, value.Object{"role": "assistant"}), "finish_reason": finishReason}},
		"usage":   value.Object{"prompt_tokens": 1000, "completion_tokens": 100},
	})}
}

// Say answers with text.
func Say(text string) Reply { return Raw(value.Object{"content": text}, "stop") }

// Call answers with tool calls, given as a name and its arguments in turn.
func Call(namesAndArguments ...string) Reply {
	var calls []any
	for pair := range slices.Chunk(namesAndArguments, 2) {
		calls = append(calls, value.Object{"id": fmt.Sprint("c", len(calls)), "type": "function", "function": value.Object{"name": pair[0], "arguments": pair[1]}})
	}
	return Raw(value.Object{"tool_calls": calls}, "tool_calls")
}

// Model is a scripted server. Like a real one, it objects to a call that has no result.
type Model struct {
	URL string

	mu       sync.Mutex
	requests []Request
	script   []Reply
	decide   func(Request) Reply
}

// NewModel starts a model that has nothing to say yet.
func NewModel(tb testing.TB) *Model {
	tb.Helper()
	m := &Model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := Request{Body: string(body), Header: r.Header}
		assert.NoError(tb, value.Unmarshal(body, &request))
		for i, message := range request.Messages {
			request.Messages[i].Content = value.Text(message.Parts)
		}
		assert.NoError(tb, paired(request.Messages))
		reply := m.answer(request)
		w.Header().Set("Content-Type", "application/json")
		for name, v := range reply.Header {
			w.Header().Set(name, v)
		}
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body)
	}))
	tb.Cleanup(server.Close)
	m.URL = server.URL + "/v1"
	return m
}

func paired(messages []Message) error {
	var open []string
	for _, m := range append(slices.Clip(messages), Message{Role: "end"}) {
		if answers := m.Role == "tool"; answers != (len(open) > 0) || answers && open[0] != m.CallID {
			return fmt.Errorf("a message of role %s (call %q) stands where the calls %q are open", m.Role, m.CallID, open)
		} else if answers {
			open = open[1:]
		}
		for _, call := range m.Calls {
			open = append(open, call.ID)
		}
	}
	return nil
}

func (m *Model) answer(request Request) Reply {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	script, decide := m.script, m.decide
	m.script = script[min(len(script), 1):]
	m.mu.Unlock()
	switch {
	case len(script) > 0:
		return script[0]
	case decide != nil:
		return decide(request)
	default:
		return Reply{Status: http.StatusBadRequest, Body: `{"error": "the script has ended"}`}
	}
}

// Will queues replies.
func (m *Model) Will(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// Decides answers whenever no reply is queued.
func (m *Model) Decides(decide func(Request) Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.decide = decide
}

// Requests returns what the model was sent.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}
