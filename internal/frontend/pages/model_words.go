package pages

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// passageLength is how many bytes two texts must share, for one to count as quoting the other.
const passageLength = 30

// modelWords are the values that models have given in a run: in their answers, in their
// replies and as the arguments of their writes. A page marks each value that equals one of them.
// That can mark a value which is the same by chance, and misses one that was computed from a model's.
type modelWords struct {
	scalars  map[string]bool // texts and numbers, as canonical text
	flags    map[flag]bool
	passages []string // the texts that are long enough to be quoted
}

// A flag is a yes or no with its field's name, without which it would match half of all others.
type flag struct {
	field string
	value bool
}

func modelWordsOf(timeline []wire.Entry) modelWords {
	m := modelWords{scalars: map[string]bool{}, flags: map[flag]bool{}}
	for _, entry := range timeline {
		switch {
		case entry.Kind == wire.EntryTurn && !m.addJSON(entry.Text):
			m.add("", entry.Text)
		case entry.Doer == wire.ByModel && entry.Shortened:
			m.addJSON(value.Text(entry.Result))
		case entry.Doer == wire.ByModel:
			m.addJSON(value.JSON(entry.Result))
		case entry.Caller == wire.ByAgent && entry.Kind.IsWrite():
			m.addJSON(value.JSON(entry.Args))
		}
	}
	return m
}

// addJSON takes the values of a JSON object or list, as far as the journal has them. It reports false for any other text.
func (m *modelWords) addJSON(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	token, _ := decoder.Token()
	opening, ok := token.(json.Delim)
	if ok {
		m.addMembers(decoder, opening, "")
	}
	return ok
}

func (m *modelWords) addMembers(decoder *json.Decoder, opening json.Delim, field string) {
	for decoder.More() {
		if opening == '{' {
			name, _ := decoder.Token()
			field, _ = name.(string)
		}
		token, err := decoder.Token()
		if err != nil {
			return
		}
		if inner, ok := token.(json.Delim); ok {
			m.addMembers(decoder, inner, field)
		} else {
			m.add(field, token)
		}
	}
	_, _ = decoder.Token() // the closing bracket
}

func (m *modelWords) add(field string, v any) {
	if yes, isFlag := v.(bool); isFlag {
		m.flags[flag{field, yes}] = true
		return
	}
	text := value.Text(value.Canonical(v))
	if len(text) >= passageLength && !m.scalars[text] {
		m.passages = append(m.passages, text)
	}
	m.scalars[text] = text != ""
}

// gave reports whether a model gave the value, or a passage of it.
func (m modelWords) gave(field string, v any) bool {
	if yes, isFlag := v.(bool); isFlag {
		return m.flags[flag{field, yes}]
	}
	text := value.Text(value.Canonical(v))
	return m.scalars[text] || len(text) >= passageLength && slices.ContainsFunc(m.passages, func(passage string) bool {
		return strings.Contains(text, beginning(passage)) || strings.Contains(passage, beginning(text))
	})
}

// beginning leaves out the end of a long text, which the journal may have cut off.
func beginning(text string) string { return text[:min(len(text), 200)] }
