package pages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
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

func (m modelWords) show(v any) shown { return m.showField("", v) }

func (m modelWords) showField(name string, v any) (s shown) {
	switch v := v.(type) {
	case nil:
		return shown{Text: "–"}
	case []any:
		return m.showList(name, v)
	case value.Object:
		if files := value.FilesIn(v); len(v) == 3 && len(files) == 1 && v["sha256"] != nil {
			return shown{File: &files[0]}
		}
		for _, name := range value.Keys(v) {
			s.Fields = append(s.Fields, shownField{name, m.showField(name, v[name])})
		}
		if len(v) == 0 {
			s.Text = "–"
		}
		return s
	case bool:
		return shown{Text: map[bool]string{true: "yes", false: "no"}[v], ByModel: m.gave(name, v)}
	default:
		return shown{Text: cmp.Or(value.Text(v), "–"), ByModel: m.gave(name, v)}
	}
}

// showList makes a table of objects that have few fields.
func (m modelWords) showList(name string, list []any) (s shown) {
	const widest = 6
	for _, item := range list[:min(len(list), itemsShown)] {
		if name == "findings" {
			item = withoutCode(item)
		}
		s.Items = append(s.Items, m.showField(name, item))
	}
	if len(list) == 0 {
		return shown{Text: "none"}
	}
	if more := len(list) - itemsShown; more > 0 {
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

// withoutCode leaves out a finding's code and parameters, which repeat its text for programs.
func withoutCode(item any) any {
	finding, _ := item.(value.Object)
	_, hasParams := finding["params"]
	if finding["text"] == nil || !hasParams {
		return item
	}
	finding = maps.Clone(finding)
	delete(finding, "code")
	delete(finding, "params")
	return finding
}
