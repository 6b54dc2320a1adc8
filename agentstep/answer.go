package agentstep

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// thinking may lack its opening tag, which some templates put into the prompt.
var thinking = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)|^.*?</think>\s*(\n|$)`)

// withoutThinking leaves JSON alone, which may quote the tag.
func withoutThinking(text string) string {
	if json.Valid([]byte(text)) {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(thinking.ReplaceAllString(text, ""))
}

// answerIn returns the one object in a text that fits the schema. With two that differ, neither is the answer.
func answerIn(text string, s schema.Schema) (answer string, found bool) {
	// No model writes more in one reply, and so much cannot pass the limits on a value's parts.
	const maxTries, maxText = 200, 1 << 20
	if len(text) > maxText {
		return "", false
	}
	var fitting any
	for tries, rest := 0, text; strings.Contains(rest, "{"); tries++ {
		_, inside, _ := strings.Cut(rest, "{")
		rest = rest[len(rest)-len(inside)-1:]
		var object value.Object
		decoder := json.NewDecoder(strings.NewReader(rest))
		decoder.UseNumber()
		switch err := decoder.Decode(&object); {
		case tries == maxTries:
			return "", false
		case err != nil && startsObject.MatchString(rest): // What lies inside a broken object is no answer, and what follows may not be the last word.
			return "", false
		case err != nil:
			rest = rest[1:]
			continue
		}
		if _, misfit := s.Fit(object); misfit == nil && value.Check(object) == nil {
			if found && !value.Equal(fitting, object) {
				return "", false
			}
			fitting, answer, found = object, rest[:decoder.InputOffset()], true
		}
		rest = rest[decoder.InputOffset():]
	}
	return answer, found
}

var startsObject = regexp.MustCompile(`^\{\s*"`)

// converse gets a reply that is calls or, as far as the server can see to that, an answer in form.
func (s session) converse(ctx context.Context, p prompt, mayAnswer bool) reply {
	if s.model.Tools == plan.ToolsBySchema && len(p.offers) > 0 {
		return s.choose(ctx, p, mayAnswer)
	}
	free := p
	if !s.model.Structured || len(p.offers) > 0 { // On some servers a schema suppresses tool calls.
		free.answer = nil
	}
	r := s.ask(ctx, free)
	if !r.isText() || p.answer == nil {
		return r
	}
	answer, found := answerIn(r.Text, p.answer)
	if found {
		r.Text = answer
	}
	var held reply
	switch {
	case !s.model.Structured || free.answer != nil || found && mayAnswer:
		return r
	case mayAnswer:
		held = s.ask(ctx, prompt{answer: p.answer, messages: append(callsAsText(p.messages, everyMessage), *r.message,
			wire.Message{Role: wire.UserRole, Text: "Give that answer as the JSON object alone."})})
	default: // Told to read first, a small model often only says that it has.
		held = s.choose(ctx, p, false)
	}
	held.Usage = held.Usage.Plus(r.Usage)
	if !held.isText() && len(held.Calls) == 0 { // The model is told what is wrong with its first reply.
		r.Usage = held.Usage
		return r
	}
	return held
}

func everyMessage(wire.Message) bool { return true }

func (r reply) isText() bool { return r.message != nil && r.Correction == "" && len(r.Calls) == 0 }

// choose is for a model that has no tool calls of its own. The server holds it to a call of one tool, or to the answer.
func (s session) choose(ctx context.Context, p prompt, mayAnswer bool) reply {
	var options []any
	guide := `To use a tool, reply with one JSON object: {"tool": NAME, "arguments": {…}}. The tools:`
	for _, offer := range p.offers {
		input := function(offer)["parameters"]
		options = append(options, inOrder("tool", value.Object{"enum": []any{offer.Name}}, "arguments", input))
		guide += "\n- " + offer.Name + ": " + offer.Description + " " + offer.Input.Sketch()
	}
	// A typed answer gets no wrapping: a small model that begins one and is refused its first key calls a tool again instead.
	answer := p.answer.Unmarked()
	if p.answer == nil {
		answer = schema.Object(value.Object{"answer": value.Object{"type": "string"}}, "answer")
		guide += "\nWhen you are done, reply with " + answer.Sketch()
	}
	if mayAnswer {
		options = append(options, value.Object(answer))
	}
	messages := callsAsText(p.messages, everyMessage)
	messages[0].Text += "\n\n" + guide
	r := s.ask(ctx, prompt{answer: schema.Schema{"anyOf": options}, messages: messages})

	var chosen struct {
		Tool      string
		Arguments json.RawMessage
		Answer    string
	}
	switch _, answered := answerIn(r.Text, answer); {
	case !r.isText() || answered && p.answer != nil || value.Parse([]byte(r.Text), &chosen) != nil:
	case chosen.Tool != "":
		r.Text, r.Calls = "", []wire.ToolCall{{Name: chosen.Tool, Arguments: argumentsText(string(chosen.Arguments))}}
		nameCalls(r.Calls, p.messages)
		r.message = &wire.Message{Role: wire.AssistantRole, Calls: r.Calls}
	case answered:
		r.Text = chosen.Answer
	}
	return r
}

// inOrder is the schema of an object with two fields. A server has the model write them in this order, so the choice comes first.
func inOrder(first string, ofFirst any, second string, ofSecond any) json.RawMessage {
	return json.RawMessage(`{"type":"object","additionalProperties":false,"required":` + value.JSON([]string{first, second}) +
		`,"properties":{` + value.JSON(first) + ":" + value.JSON(ofFirst) + "," + value.JSON(second) + ":" + value.JSON(ofSecond) + "}}")
}
