package agentstep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const openAI = "https://api.openai.com/v1"

// A session is one activity's use of one model.
type session struct {
	*Models
	name     string
	model    *plan.Model
	window   window
	deadline time.Duration
}

// A reply has a message if the transcript is to grow by one.
type reply struct {
	wire.Turn
	message *wire.Message
	// noSystemRole is set if the model takes no system message.
	noSystemRole bool
	// estimated is set if the server does not count tokens.
	estimated bool
	// overflow has the server's words for a prompt that is too long.
	overflow string
}

// An api is one of OpenAI's protocols. Compatible servers bend them, so replies are read leniently.
type api interface {
	send(ctx context.Context, model string, p prompt, options []option.RequestOption) error
	// read reports false if the body is not a reply of this API.
	read(body []byte) (parsedReply, bool)
}

// parsedReply is a reply in the terms that both APIs share.
type parsedReply struct {
	wire.Message
	usage wire.Usage
	// written is how many tokens of the input the provider has put into its cache.
	written  int
	refusal  string
	cutOff   bool
	filtered bool
}

// configured reports whether the model has a URL or a key.
func configured(model *plan.Model) bool {
	var keeper secrets.Keeper
	return keeper.Text(model.BaseURL, "") != "" || keeper.Text(model.APIKey, "") != ""
}

func (s session) ask(ctx context.Context, p prompt) reply {
	timeout := min(s.model.Timeout.Std(), cmp.Or(s.deadline, s.model.Timeout.Std()))
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	p.answer = p.answer.Unmarked()
	var keeper secrets.Keeper
	r := s.exchange(ctx, p, &keeper)
	if r.noSystemRole {
		p.messages = slices.Clone(p.messages)
		p.messages[0].Role = wire.UserRole
		r = s.exchange(ctx, p, &keeper)
	}
	if r.Failure != nil {
		_, r.Failure = keeper.Hide(nil, r.Failure)
		r.Failure.Unsure = false
	}
	return r
}

func (s session) exchange(ctx context.Context, p prompt, keeper *secrets.Keeper) reply {
	who := "model " + s.name
	options, address, failure := s.options(keeper, who)
	id := keeper.Text(s.model.Model, who)
	_, badWindow := windowOf(s.model)
	failure = cmp.Or(keeper.Failure(), failure, badWindow)
	if failure != nil {
		return reply{Turn: wire.Turn{Failure: failure}}
	}
	var protocol api = chat{}
	apiName := s.model.API
	p.atOpenAI = strings.TrimSuffix(address, "/") == openAI
	if apiName == "responses" || apiName == "auto" && p.atOpenAI {
		protocol, apiName = responsesAPI{}, "responses"
	}
	author := value.Hash(apiName, address, id)[:12]
	sent := p
	sent.messages = alternating(addressedTo(author, p.messages))

	var response *http.Response
	err := protocol.send(ctx, id, sent, append(options, option.WithResponseBodyInto(&response)))
	if response == nil {
		return reply{Turn: wire.Turn{Failure: tools.NoAnswer(err, who)}}
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(response.Body, tools.MaxReply))
	if err != nil {
		return reply{Turn: wire.Turn{Failure: tools.NoAnswer(err, who)}}
	}
	body := []byte(keeper.HideIn(string(raw)))
	parsed, ok := protocol.read(body)
	if response.StatusCode != http.StatusOK || !ok {
		return errorReply(response, body, who)
	}
	parsed.Author = author
	r := s.toReply(parsed, p)
	r.ModelName = id
	return r
}

// options sets up the client in full, since openai.NewClient would send OPENAI_API_KEY to any server.
func (s session) options(keeper *secrets.Keeper, who string) ([]option.RequestOption, string, *wire.Failure) {
	// A local server needs no key. But an address that is missing must not send the key and the data to OpenAI.
	address, key := cmp.Or(keeper.Text(s.model.BaseURL, who), openAI), new(secrets.Keeper).Text(s.model.APIKey, who)
	if failure := keeper.Failure(); failure != nil {
		return nil, "", failure
	}
	options := []option.RequestOption{option.WithBaseURL(address), option.WithMaxRetries(0), option.WithHTTPClient(s.client)}
	if key != "" {
		options = append(options, option.WithAPIKey(keeper.Credential(s.model.APIKey, who)))
	}
	for _, name := range value.Keys(s.model.Headers) {
		options = append(options, option.WithHeader(name, keeper.Credential(s.model.Headers[name], who)))
	}
	for _, name := range value.Keys(s.model.Params) {
		options = append(options, option.WithJSONSet(name, s.model.Params[name]))
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || !strings.HasPrefix(u.Scheme, "http") {
		return nil, "", wire.Fail(wire.Forbidden, "bad_model_url", "the base_url of {who} is not an address like http://127.0.0.1:8081/v1; correct it", who)
	}
	return options, address, nil
}

func (s session) toReply(parsed parsedReply, p prompt) reply {
	parsed.Role, parsed.Text = wire.AssistantRole, withoutThinking(parsed.Text)
	estimated := parsed.usage.Input == 0
	if estimated { // Limits must hold all the same.
		parsed.usage.Input, parsed.usage.Output = sizeOf(p.messages)/bytesPerToken, sizeOf([]wire.Message{parsed.Message})/bytesPerToken
	}
	r := reply{Turn: wire.Turn{Usage: s.priced(parsed.usage, parsed.written)}, estimated: estimated}
	switch {
	case parsed.filtered:
		r.GiveUp(message.New("reply_filtered", "The provider's content filter stopped the model's reply."))
	case parsed.refusal != "":
		r.GiveUp(message.New("model_refused", "The model refused: {text}", parsed.refusal))
	case parsed.cutOff:
		// Calls that were cut short are not made.
		r.Correction = "Your reply was cut off at the length limit, and nothing in it was carried out. Be briefer."
		r.message = &wire.Message{Role: wire.AssistantRole, Text: cmp.Or(value.Shorten(parsed.Text, s.window.page()), "…")}
	case parsed.Text == "" && len(parsed.Calls) == 0:
		r.Correction = "Your reply was empty. Call a tool, or give the answer."
	default:
		nameCalls(parsed.Calls, p.messages)
		r.message = &parsed.Message
	}
	if r.message != nil {
		r.Text, r.Calls = r.message.Text, r.message.Calls
	}
	return r
}

// nameCalls gives an id to each call that has none of its own.
func nameCalls(calls []wire.ToolCall, earlier []wire.Message) {
	taken := map[string]bool{"": true}
	for _, message := range earlier {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		for n := len(taken); taken[calls[i].ID]; n++ {
			calls[i].ID = fmt.Sprintf("call%05d", n) // Mistral takes nine letters and digits, and nothing else
		}
		taken[calls[i].ID] = true
	}
}

// usualCacheWrite is what OpenAI and Anthropic bill for it, as a multiple of the input.
var usualCacheWrite = decimal.New(125, -2)

func (s session) priced(usage wire.Usage, written int) wire.Usage {
	usage.Turns = 1
	if price := s.model.Price; price != nil {
		cost := func(tokens int, perMillion decimal.Decimal) decimal.Decimal {
			return perMillion.Mul(decimal.NewFromInt(int64(tokens))).Shift(-6)
		}
		usage.Cost = json.Number(decimal.Sum(
			cost(usage.Input-usage.Cached-written, wire.Amount(price.Input)),
			cost(written, wire.Amount(cmp.Or(price.CacheWrite, value.Number(wire.Amount(price.Input).Mul(usualCacheWrite))))),
			cost(usage.Cached, wire.Amount(cmp.Or(price.Cached, price.Input))),
			cost(usage.Output, wire.Amount(price.Output)),
		).String())
	}
	return usage
}

// argumentsText reads a call's arguments, which some servers send as an object, or not at all.
func argumentsText(arguments any) string {
	if arguments == nil || arguments == "" {
		return "{}"
	}
	return value.Text(arguments)
}

// sendable returns arguments that a server will take back. Some fail on the
// broken JSON that their own model wrote; the model reads it in the call's error.
func sendable(arguments string) string {
	var object value.Object
	if value.Parse([]byte(arguments), &object) != nil || object == nil {
		return "{}"
	}
	return arguments
}
