package agentstep

import (
	"context"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// responsesAPI is the Responses API, used without state at the provider.
type responsesAPI struct{}

func (responsesAPI) send(ctx context.Context, model string, p prompt, options []option.RequestOption) error {
	params := responses.ResponseNewParams{
		Model: model, Store: openai.Bool(false), Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
	}
	for _, m := range p.messages {
		for _, item := range inputItems(m) {
			params.Input.OfInputItemList = append(params.Input.OfInputItemList, verbatim[responses.ResponseInputItemUnionParam](item))
		}
	}
	// Unless told otherwise, this API makes every field of a schema required.
	for _, offer := range p.offers {
		params.Tools = append(params.Tools, verbatim[responses.ToolUnionParam](value.Merge(function(offer), value.Object{"type": "function", "strict": false})))
	}
	if p.answer != nil {
		params.Text.Format = verbatim[responses.ResponseFormatTextConfigUnionParam](value.Object{"type": "json_schema", "name": "answer", "schema": p.answer, "strict": false})
	}
	service := responses.NewResponseService(options...)
	_, err := service.New(ctx, params)
	return err
}

func inputItems(m wire.Message) []value.Object {
	if m.Role == wire.ToolRole {
		return []value.Object{{"type": "function_call_output", "call_id": m.CallID, "output": m.Text}}
	}
	if len(m.Images) > 0 {
		parts := []value.Object{{"type": "input_text", "text": m.Text}}
		for _, image := range m.Images {
			parts = append(parts, value.Object{"type": "input_image", "image_url": image.URL, "detail": "high"})
		}
		return []value.Object{{"role": string(m.Role), "content": parts}}
	}
	items := slices.Clone(m.Native)
	if items == nil {
		if m.Text != "" {
			items = append(items, value.Object{"role": string(m.Role), "content": m.Text})
		}
		for range m.Calls {
			items = append(items, value.Object{"type": "function_call"})
		}
	}
	calls := m.Calls
	for i, item := range items {
		if item["type"] == "function_call" {
			items[i] = value.Merge(item, value.Object{"call_id": calls[0].ID, "name": calls[0].Name, "arguments": sendable(calls[0].Arguments)})
			calls = calls[1:]
		}
	}
	return items
}

type responsesReply struct {
	Status     string         `json:"status"`
	Output     []value.Object `json:"output"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached  int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

func (responsesAPI) read(body []byte) (parsedReply, bool) {
	var r responsesReply
	if value.Parse(body, &r) != nil || r.Output == nil || r.Status == "failed" {
		return parsedReply{}, false
	}
	parsed := parsedReply{
		cutOff: r.Status == "incomplete", filtered: r.Incomplete.Reason == "content_filter",
		usage: wire.Usage{Input: r.Usage.Input, Cached: r.Usage.Details.Cached, Output: r.Usage.Output}, written: r.Usage.Details.Written,
	}
	parsed.Native = r.Output
	for _, item := range r.Output {
		switch item["type"] {
		case "function_call":
			parsed.Calls = append(parsed.Calls, wire.ToolCall{ID: textOf(item["call_id"]), Name: textOf(item["name"]), Arguments: argumentsText(item["arguments"])})
		case "message":
			// An answer comes after any commentary.
			parsed.Text, parsed.refusal = textOf(item["content"]), refusalIn(item["content"])
		}
	}
	return parsed, true
}

func refusalIn(content any) string {
	parts, _ := content.([]any)
	for _, part := range parts {
		if object, _ := part.(value.Object); object["type"] == "refusal" {
			return textOf(object["refusal"])
		}
	}
	return ""
}
