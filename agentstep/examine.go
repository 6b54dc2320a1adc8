package agentstep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Finding is what one trial of a model has shown.
type Finding struct {
	// Trial is reach, schemas, tools, images or window.
	Trial string
	Text  string
	// Fault is set if steps will go wrong with the model's present settings.
	Fault bool
}

// Examine tries what one of the project's models can do, and says what to set. Each trial is made when
// its finding is asked for. The last one, of the window, costs about a window's worth of tokens.
func Examine(ctx context.Context, project *definitions.Project, name string) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		model := compiler.ProjectOf(project).Models[name]
		if model == nil || !configured(model) {
			yield(Finding{Trial: "reach", Text: "It has neither a base_url nor an api_key, so its steps go to its fallback or to a person."})
			return
		}
		tokens, _ := windowOf(model) // The first request reports a wrong one.
		s := session{Models: &Models{client: newClient()}, name: name, model: model, window: window(tokens * bytesPerToken)}
		if r := s.ask(ctx, saying("Say OK.")); r.Failure != nil {
			yield(Finding{Trial: "reach", Text: r.Failure.Message, Fault: true})
			return
		}
		if !yield(Finding{Trial: "reach", Text: "It answers."}) {
			return
		}
		schemas, holds := s.trySchemas(ctx)
		_ = yield(schemas) && yield(s.tryTools(ctx, holds)) && yield(s.tryImages(ctx)) && yield(s.tryWindow(ctx))
	}
}

func saying(text string, images ...wire.Image) prompt {
	return prompt{messages: []wire.Message{{Role: wire.SystemRole, Text: "Be brief."}, {Role: wire.UserRole, Text: text, Images: images}}}
}

// because quotes what came in place of the expected reply.
func (r reply) because() string {
	if r.Failure != nil {
		return " (" + r.Failure.Message + ")"
	}
	return fmt.Sprintf(" (it said %q)", value.Shorten(cmp.Or(r.Text, r.GivesUp), 80))
}

// trySchemas demands a word that the prompt does not give.
func (s session) trySchemas(ctx context.Context) (f Finding, holds bool) {
	p := saying("Greet me in JSON.")
	p.answer = schema.Object(value.Object{"greeting": value.Object{"type": "string", "enum": []any{"zq-7"}}}, "greeting")
	r := s.ask(ctx, p)
	_, holds = answerIn(r.Text, p.answer)
	f = Finding{Trial: "schemas", Text: "The server holds a reply to a schema."}
	switch {
	case !holds:
		f.Text = "The server does not hold a reply to a schema" + r.because() + "."
		f.Fault = s.model.Structured || s.model.Tools == plan.ToolsBySchema
		if f.Fault {
			f.Text += " Take out `structured` and `tools: schema`."
		}
	case !s.model.Structured:
		f.Text += " Set `structured: true`."
	}
	return f, holds
}

// tryTools takes the way that an agent would take with the model's settings.
func (s session) tryTools(ctx context.Context, holdsToSchemas bool) Finding {
	p := saying("Use the tool to look up order 4711.")
	p.offers = []wire.Offer{{Name: "find_order", Description: "Look up an order.", Input: schema.Object(value.Object{"number": value.Object{"type": "string"}}, "number")}}
	r := s.converse(ctx, p, false)
	if slices.ContainsFunc(r.Calls, func(call wire.ToolCall) bool { return call.Name == p.offers[0].Name }) {
		return Finding{Trial: "tools", Text: "It calls tools."}
	}
	advice := "Give agents another model."
	if holdsToSchemas && s.model.Tools != plan.ToolsBySchema {
		advice = "Set `tools: schema`."
	}
	return Finding{Trial: "tools", Text: "It has called no tool" + r.because() + ". " + advice, Fault: true}
}

func (s session) tryImages(ctx context.Context) Finding {
	var square bytes.Buffer
	_ = png.Encode(&square, image.NewPaletted(image.Rect(0, 0, 64, 64), color.Palette{color.RGBA{G: 200, A: 255}})) // A buffer takes everything.
	r := s.ask(ctx, saying("Which colour has this picture? Answer with one English word.",
		wire.Image{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(square.Bytes())}))
	if strings.Contains(strings.ToLower(r.Text), "green") {
		return Finding{Trial: "images", Text: "It sees images."}
	}
	return Finding{Trial: "images", Text: "It has not seen a green square" + r.because() + ". Give scans to another model."}
}

// tryWindow sends a prompt that nearly fills the window, and a shorter one after each refusal.
func (s session) tryWindow(ctx context.Context) Finding {
	declared := s.window.tokens()
	for tokens := declared; tokens >= plan.SmallestContextWindow; {
		words := tokens * 9 / 10
		r := s.ask(ctx, saying(strings.Repeat("the ", words)+"\nSay OK.")) // Every tokenizer has one token for this word.
		switch {
		case r.Full:
			tokens = cmp.Or(statedWindow(r.overflow, words), tokens/2)
		case r.Failure != nil:
			return Finding{Trial: "window", Text: fmt.Sprintf("It is unknown whether it takes %d tokens%s.", tokens, r.because())}
		case !r.estimated && r.Usage.Input < words*9/10:
			return Finding{Trial: "window", Fault: true, Text: fmt.Sprintf(
				"The server has cut a prompt of %d tokens to %d in silence. Give the server a larger window, or set `context_window: %[2]d`.", words, r.Usage.Input)}
		case tokens < declared:
			return Finding{Trial: "window", Fault: true, Text: fmt.Sprintf("It refuses %d tokens. Set `context_window: %d`.", declared, tokens)}
		case r.estimated:
			return Finding{Trial: "window", Text: fmt.Sprintf("It takes a prompt of %d tokens. The server does not count them, so it may have cut it.", words)}
		default:
			return Finding{Trial: "window", Text: fmt.Sprintf("It takes a prompt of %d tokens, which fits the context_window of %d.", words, declared)}
		}
	}
	return Finding{Trial: "window", Fault: true, Text: fmt.Sprintf("It refuses even %d tokens. Give the server a larger window.", plan.SmallestContextWindow)}
}

var number = regexp.MustCompile(`\b\d+\b`)

// statedWindow returns the first number in a refusal that can be the window, or 0.
func statedWindow(refusal string, sent int) int {
	for _, digits := range number.FindAllString(refusal, -1) {
		if n, err := strconv.Atoi(digits); err == nil && n >= plan.SmallestContextWindow && n < sent {
			return n
		}
	}
	return 0
}
