package study

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Limits on a file of traces.
const (
	maxTraceLine = 32 << 20
	maxTraces    = 100_000
)

// A trace is a conversation in the format of OpenAI's Chat Completions.
type trace struct {
	Reward   any            `json:"reward"`
	Messages []traceMessage `json:"messages"`
}

type traceMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
	CallID  string `json:"tool_call_id"`
	OldCall any    `json:"function_call"`
	Calls   []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments any    `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

// AdviseTraces takes conversations in JSON Lines as runs of one step. One with a reward below 1 has failed.
func AdviseTraces(lines io.Reader) (Advice, error) {
	var episodes []*episode
	var unjudged, dialogues int
	scanner := bufio.NewScanner(transform.NewReader(lines, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxTraceLine)
	for number := 1; scanner.Scan(); number++ {
		if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
			continue
		}
		if len(episodes) == maxTraces {
			return Advice{}, fmt.Errorf("it has over %d conversations; give the newest", maxTraces)
		}
		t, err := readTrace(scanner.Bytes())
		if err != nil {
			return Advice{}, fmt.Errorf(`line %d is not a conversation like {"messages": […], "reward": 1}: %w`, number, err)
		}
		episodes = append(episodes, t.episode())
		if t.Reward == nil {
			unjudged++
		}
		if count(t.Messages, func(m traceMessage) bool { return m.Role == "user" }) > 1 {
			dialogues++
		}
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return Advice{}, fmt.Errorf("a line is over %d MB; give each conversation a line of its own", maxTraceLine>>20)
	} else if err != nil || len(episodes) == 0 {
		return Advice{}, cmp.Or(err, errors.New("it has no conversation"))
	}

	advice := advise(agentStep{}, episodes)
	if unjudged > 0 {
		advice.notef("%d conversations have no reward, and count as successful.", unjudged)
	}
	if dialogues > 0 {
		advice.notef("In %d conversations the user speaks more than once. All that they say counts as input.", dialogues)
	}
	if n := count(episodes, func(e *episode) bool { return e.incomplete }); n > 0 {
		advice.notef("In %d conversations the arguments of a call are not a JSON object.", n)
	}
	if advice.Verdict != Agent && slices.ContainsFunc(advice.Origins, func(o Origin) bool { return o.Source == FromInput && o.Within }) {
		advice.notef("A value that stands in the user's text counts as input. Unless a form can give it, a model step must pick it out.")
	}
	if advice.Verdict == Fixed && len(advice.Path) == 0 {
		advice.Verdict, advice.Reason = Hybrid, "Most successful runs call no tool, so one model step could do them."
	} else if advice.Verdict != Agent {
		advice.notef("Only the tool calls are judged, not the closing words.")
	}
	return advice, nil
}

func readTrace(line []byte) (t trace, err error) {
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) {
		err = value.Parse(line, &t.Messages)
	} else {
		err = value.Parse(line, &t)
	}
	if err != nil {
		return t, err
	}
	if !slices.ContainsFunc(t.Messages, func(m traceMessage) bool { return m.Role != "" }) {
		return t, errors.New("it has no message with a role")
	}
	if slices.ContainsFunc(t.Messages, traceMessage.callsOtherwise) {
		return t, errors.New("its calls are not under tool_calls; convert them to OpenAI's present format")
	}
	switch t.Reward.(type) {
	case nil, bool, json.Number:
		return t, nil
	default:
		return t, fmt.Errorf("its reward is %s, not a number", value.Shorten(value.JSON(t.Reward), 40))
	}
}

func (m traceMessage) callsOtherwise() bool {
	parts, _ := m.Content.([]any)
	return m.OldCall != nil || slices.ContainsFunc(parts, func(part any) bool {
		object, _ := part.(value.Object)
		return object["type"] == "tool_use"
	})
}

func (t trace) episode() *episode {
	reward, _ := t.Reward.(json.Number)
	e := &episode{byModel: true, succeeded: t.Reward == nil || t.Reward == true || wire.Amount(reward).GreaterThanOrEqual(decimal.NewFromInt(1))}
	var userTexts []string
	latest := map[string]int{} // ids can repeat
	for _, m := range t.Messages {
		switch i, asked := latest[m.CallID]; {
		case m.Role == "user":
			userTexts = append(userTexts, textOf(m.Content))
		case m.Role == "tool" && asked:
			e.calls[i].result = parsed(textOf(m.Content))
		case m.Role == "assistant":
			e.usage.Turns++
		}
		for _, c := range m.Calls {
			text := value.Text(c.Function.Arguments)
			args, readable := parsed(text).(value.Object)
			e.incomplete = e.incomplete || !readable && c.Function.Arguments != nil && text != ""
			latest[c.ID] = len(e.calls)
			e.calls = append(e.calls, call{tool: c.Function.Name, args: value.Merge(args, nil)})
		}
	}
	e.vars = value.Object{"input": parsed(strings.Join(userTexts, "\n"))}
	return e
}

// textOf takes text, or a list of parts.
func textOf(content any) string {
	parts, ok := content.([]any)
	if !ok {
		return value.Text(content)
	}
	var text strings.Builder
	for _, part := range parts {
		object, _ := part.(value.Object)
		words, _ := object["text"].(string)
		text.WriteString(words)
	}
	return text.String()
}

func parsed(text string) (v any) {
	if value.Parse([]byte(text), &v) != nil {
		return text
	}
	return v
}
