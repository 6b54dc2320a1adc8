// Package message keeps what Bridle says as data. A message has a code and
// named parameters beside its English text, so that a program can tell what
// happened without reading the sentence, and the sentence can change.
package message

import (
	"fmt"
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
	m := Message{Code: code}
	if len(values) > 0 {
		m.Params = Params{}
	}
	m.Text = placeholder.ReplaceAllStringFunc(template, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		name, quoted := parts[1], parts[2] != ""
		if _, seen := m.Params[name]; !seen && len(m.Params) < len(values) {
			m.Params[name] = fmt.Sprint(values[len(m.Params)])
		}
		if quoted {
			return strconv.Quote(m.Params[name])
		}
		return m.Params[name]
	})
	return m
}

// String returns the text, so that one message can be a value of another.
func (m Message) String() string { return m.Text }
