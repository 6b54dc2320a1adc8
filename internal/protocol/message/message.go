// Package message keeps what Bridle says as data. A message has a code and
// named parameters beside its English text, so that a program can tell what
// happened without reading the sentence, and the sentence can change.
package message

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
)

// Code names what a message says, in lower case with underscores. A released code keeps its meaning.
type Code string

// Params are the parts of a message that vary, by name.
type Params map[string]string

// Message is one thing that Bridle says.
type Message struct {
	Code   Code
	Params Params
	Text   string
}

var placeholder = regexp.MustCompile(`\{([a-z_]+)(:q)?\}`)

// New fills a template's placeholders with the values, in order:
//
//	New("unknown_run", "there is no run {run:q}", id)
//
// A placeholder names its parameter, and :q puts the value in quotes. The code and
// the template must be constants, which lets a test hold every call to its values.
func New(code Code, template string, values ...any) Message {
	var params Params
	if len(values) > 0 {
		params = make(Params, len(values))
	}
	for _, found := range placeholder.FindAllStringSubmatch(template, -1) {
		if _, seen := params[found[1]]; !seen && len(params) < len(values) {
			params[found[1]] = fmt.Sprint(values[len(params)])
		}
	}
	return Message{Code: code, Params: params, Text: Render(template, params)}
}

// Render words a message's parameters with a template.
func Render(template string, params Params) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		name, quoted := parts[1], parts[2] != ""
		if quoted {
			return strconv.Quote(params[name])
		}
		return params[name]
	})
}

// Reason is the parameter that Because adds.
const Reason = "reason"

// Because appends a reason, unless it is empty: "rejected by anna: wrong account".
func (m Message) Because(reason string) Message {
	if reason == "" {
		return m
	}
	params := Params{Reason: reason}
	maps.Copy(params, m.Params) //workflowcheck:ignore the order of a copy does not show
	return Message{Code: m.Code, Params: params, Text: m.Text + ": " + reason}
}

// String returns the text, so that one message can be a value of another.
func (m Message) String() string { return m.Text }

// In returns the message that users' JSON stands for, if it is an object with a text, a code and parameters.
func In(v any) (m Message, ok bool) {
	object, _ := v.(map[string]any)
	text, hasText := object["text"].(string)
	code, hasCode := object["code"].(string)
	params, hasParams := object["params"].(map[string]any)
	m = Message{Code: Code(code), Text: text, Params: Params{}}
	for name, param := range params { //workflowcheck:ignore the order of a copy does not show
		m.Params[name] = fmt.Sprint(param)
	}
	return m, hasText && hasCode && hasParams
}
