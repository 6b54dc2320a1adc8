package agentstep

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// Providers share no error codes, so these look at code, type and message alike.
var (
	overflow     = regexp.MustCompile(`(?i)context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|exceeds the (available )?context|context size has been exceeded|exceeds the maximum number of tokens`)
	outOfCredit  = regexp.MustCompile(`insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_exceeded|credit balance is too low`)
	badKey       = regexp.MustCompile(`(?i)API key (not valid|expired)|pass a valid API key`)
	noSystemRole = regexp.MustCompile(`(?i)does not support 'system'|system role (is )?not supported`)
)

// An errorBody is the body of an error, in any of the shapes that servers use.
type errorBody struct {
	Error   any `json:"error"` // text, or an object with code, type and message
	Detail  any `json:"detail"`
	Message any `json:"message"`
}

func (p errorBody) describe() (codes, message string) {
	text := func(v any) string {
		if v == nil {
			return ""
		}
		return value.Text(v)
	}
	if object, ok := p.Error.(value.Object); ok {
		return text(object["code"]) + " " + text(object["type"]), cmp.Or(text(object["message"]), text(object))
	}
	return "", cmp.Or(text(p.Error), text(p.Detail), text(p.Message))
}

// errorReply classifies a response that holds no reply of the model.
func errorReply(response *http.Response, body []byte, who string) (r reply) {
	var p errorBody
	if listed := []errorBody{}; value.Parse(body, &listed) == nil && len(listed) > 0 { // as Gemini has it
		p = listed[0]
	}
	_ = value.Parse(body, &p) // what is not JSON is quoted as it is
	codes, text := p.describe()
	stated := text != ""
	text = value.Shorten(strings.Join(strings.Fields(cmp.Or(text, string(body))), " "), 500)

	switch all := codes + " " + text; {
	case overflow.MatchString(all):
		r.Full, r.overflow = true, text
	case strings.Contains(codes, "content_filter"):
		r.GiveUp(message.New("request_filtered", "The provider's content filter refused the request: {text}", text))
	case strings.Contains(codes, "tool_use_failed"):
		r.Correction, r.Usage.Turns = "Your tool call was not carried out: "+text, 1
	case response.StatusCode == http.StatusOK && stated: // gateways pass on an upstream's error so
		r.Failure = wire.Fail(wire.Unavailable, "error_reported", "{who} reported an error: {text}", who, text)
	case response.StatusCode == http.StatusOK:
		r.Failure = wire.Fail(wire.Invalid, "not_a_model", "the reply of {who} is not that of a model; check its base_url and api. It was: {text}", who, text)
	default:
		r.Failure, r.noSystemRole = tools.Refusal(response, who, text), noSystemRole.MatchString(text)
		if outOfCredit.MatchString(all) || badKey.MatchString(text) || response.StatusCode == http.StatusPaymentRequired {
			r.Failure.Kind = wire.Forbidden // waiting will not help
		}
	}
	return r
}
