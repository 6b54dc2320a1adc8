package agentstep

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// chat is the Chat Completions API.
type chat struct{}

func (chat) send(ctx context.Context, model string, p prompt, options []option.RequestOption) error {
	params := openai.ChatCompletionNewParams{Model: model}
	if p.atOpenAI {
		params.Store = openai.Bool(false)
	}
	for _, m := range p.messages {
		params.Messages = append(params.Messages, chatMessage(m))
	}
	for _, offer := range p.offers {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(verbatim[shared.FunctionDefinitionParam](function(offer))))
	}
	if p.answer != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: verbatim[shared.ResponseFormatJSONSchemaJSONSchemaParam](value.Object{"name": "answer", "schema": p.answer}),
		}
	}
	service := openai.NewChatCompletionService(options...)
	_, err := service.New(ctx, params)
	return err
}

// verbatim has the client send JSON as it is, with exact numbers and unknown fields.
func verbatim[T param.ParamStruct, P param.InferPtr[T]](object value.Object) T {
	return param.Override[T, P](json.RawMessage(value.JSON(object)))
}

func function(offer wire.Offer) value.Object {
	parameters := value.Merge(value.Object{"type": "object", "properties": value.Object{}}, offer.Input.Unmarked()) // OpenAI demands both.
	return value.Object{"name": offer.Name, "description": offer.Description, "parameters": parameters}
}

func chatMessage(m wire.Message) openai.ChatCompletionMessageParamUnion {
	switch m.Role {
	case wire.SystemRole:
		return openai.SystemMessage(m.Text)
	case wire.ToolRole:
		return openai.ToolMessage(m.Text, m.CallID)
	case wire.AssistantRole:
		return openai.ChatCompletionMessageParamUnion{OfAssistant: new(verbatim[openai.ChatCompletionAssistantMessageParam](assistantMessage(m)))}
	}
	if len(m.Images) == 0 {
		return openai.UserMessage(m.Text)
	}
	parts := []openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(m.Text)}
	for _, image := range m.Images {
		parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: image.URL}))
	}
	return openai.UserMessage(parts)
}

// assistantMessage lays the standard fields over the provider's own: those of
// the message in Native[0], and those of each call after it.
func assistantMessage(m wire.Message) value.Object {
	native := func(i int) value.Object {
		if i < len(m.Native) {
			return m.Native[i]
		}
		return nil
	}
	message := value.Merge(native(0), value.Object{"role": "assistant", "content": m.Text})
	var calls []any
	for i, call := range m.Calls {
		calls = append(calls, value.Merge(native(i+1), value.Object{
			"id": call.ID, "type": "function", "function": value.Object{"name": call.Name, "arguments": sendable(call.Arguments)},
		}))
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}

type chatReply struct {
	Choices []struct {
		FinishReason string          `json:"finish_reason"`
		Message      json.RawMessage `json:"message"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
		Details    struct {
			Cached  int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

type chatReplyMessage struct {
	Content any    `json:"content"` // text, or a list of parts
	Refusal string `json:"refusal"`
	Calls   []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments any    `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

func (chat) read(body []byte) (parsedReply, bool) {
	var r chatReply
	if value.Parse(body, &r) != nil || len(r.Choices) == 0 {
		return parsedReply{}, false
	}
	choice := r.Choices[0]
	parsed := parsedReply{
		cutOff: choice.FinishReason == "length", filtered: choice.FinishReason == "content_filter",
		written: r.Usage.Details.Written,
		// Some providers count reasoning in the total alone.
		usage: wire.Usage{Input: r.Usage.Prompt, Cached: r.Usage.Details.Cached, Output: max(r.Usage.Completion, r.Usage.Total-r.Usage.Prompt)},
	}
	var message chatReplyMessage
	var fields value.Object
	if value.Parse(choice.Message, &message) != nil || value.Parse(choice.Message, &fields) != nil {
		return parsed, parsed.filtered
	}
	parsed.Text, parsed.refusal = textOf(message.Content), message.Refusal
	parsed.Native = []value.Object{unknownFields(fields, "role", "content", "tool_calls", "refusal", "annotations", "audio", "function_call")}
	calls, _ := fields["tool_calls"].([]any)
	// The finish reason may be stop although there are calls.
	for i, call := range message.Calls {
		parsed.Calls = append(parsed.Calls, wire.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: argumentsText(call.Function.Arguments)})
		if i < len(calls) {
			parsed.Native = append(parsed.Native, unknownFields(calls[i], "id", "type", "function", "index"))
		}
	}
	return parsed, choice.FinishReason != "error"
}

func unknownFields(v any, known ...string) value.Object {
	object, _ := v.(value.Object)
	object = maps.Clone(object)
	maps.DeleteFunc(object, func(name string, field any) bool { return field == nil || slices.Contains(known, name) })
	return object
}

// textOf leaves out the parts that hold reasoning.
func textOf(content any) string {
	parts, isList := content.([]any)
	if !isList {
		text, _ := content.(string)
		return text
	}
	var text strings.Builder
	for _, part := range parts {
		if object, _ := part.(value.Object); object["type"] == "text" || object["type"] == "output_text" {
			text.WriteString(textOf(object["text"]))
		}
	}
	return text.String()
}
