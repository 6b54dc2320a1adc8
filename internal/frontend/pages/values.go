package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const itemsShown = 200

// shown is users' JSON, laid out for reading. One of its parts is set.
type shown struct {
	Text    string
	ByModel bool
	File    *value.File
	Fields  []shownField
	Items   []shown
	Columns []string
	Rows    [][]shown
}

type shownField struct {
	Name string
	shown
}

// A voice is all that models have said in a run, as JSON.
type voice string

func voiceOf(timeline []wire.Entry) voice {
	var said strings.Builder
	for _, entry := range timeline {
		if entry.Kind == wire.EntryTurn {
			said.WriteString(entry.Text + value.JSON(entry.Text)) // it may be JSON, or prose
		}
		// The journal shortens a turn's text, and an answer may spell a character in another way.
		if entry.Kind == wire.EntryDone && entry.By == wire.ByModel {
			said.WriteString(value.JSON(entry.Result))
		}
	}
	return voice(said.String())
}

// spoke reports whether a model gave the text as a value, or as part of one.
func (m voice) spoke(text string) bool {
	const compared = 200 // either may have been shortened
	quoted := value.JSON(text)
	return text != "" && (strings.Contains(string(m), quoted) || len(text) > 30 && strings.Contains(string(m), quoted[1:min(len(quoted)-1, compared)]))
}

func (m voice) show(v any) (s shown) {
	switch v := v.(type) {
	case nil:
		s.Text = "–"
	case bool:
		s.Text = map[bool]string{true: "yes", false: "no"}[v]
	case string:
		s.Text, s.ByModel = cmp.Or(v, "–"), m.spoke(v)
	case []any:
		return m.showList(v)
	case value.Object:
		if files := value.FilesIn(v); len(v) == 3 && len(files) == 1 && v["sha256"] != nil {
			return shown{File: &files[0]}
		}
		for _, name := range value.Keys(v) {
			s.Fields = append(s.Fields, shownField{name, m.show(v[name])})
		}
		if len(v) == 0 {
			s.Text = "–"
		}
	default:
		s.Text = value.Text(v)
	}
	return s
}

// showList makes a table of objects that have few fields.
func (m voice) showList(list []any) (s shown) {
	const widest = 6
	for _, item := range list[:min(len(list), itemsShown)] {
		s.Items = append(s.Items, m.show(item))
	}
	if len(list) == 0 {
		return shown{Text: "none"}
	} else if more := len(list) - itemsShown; more > 0 {
		return shown{Items: append(s.Items, shown{Text: fmt.Sprintf("… and %d more, which the API has", more)})}
	}

	var table shown
	for i, item := range s.Items {
		var columns []string
		var row []shown
		for _, field := range item.Fields {
			columns, row = append(columns, field.Name), append(row, field.shown)
		}
		if len(row) == 0 || len(row) > widest || i > 0 && !slices.Equal(columns, table.Columns) {
			return s
		}
		table.Columns, table.Rows = columns, append(table.Rows, row)
	}
	return table
}
