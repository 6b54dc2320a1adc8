package pages

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

const (
	itemsShown   = 200
	columnsShown = 12
)

// shown is users' JSON, laid out for reading. One of its parts is set.
type shown struct {
	Text     string
	IsNumber bool
	ByModel  bool
	Link     string
	File     *value.File
	Fields   []shownField
	Items    []shown
	Columns  []string
	Rows     [][]shown
}

type shownField struct {
	Label string
	shown
}

// IsWide reports whether a value needs the whole width.
func (s shown) IsWide() bool { return len(s.Rows)+len(s.Fields)+len(s.Items) > 0 }

// A display lays values out.
type display struct {
	*locale.Locale
	said  modelWords
	order order
	// translates is set for what a workflow has to say. It is not for what will be written, which must read as it is.
	translates bool
}

func (d display) translating() display {
	d.translates = true
	return d
}

func (d display) show(v any) shown { return d.showField("", v) }

func (d display) showField(name string, v any) shown {
	switch v := v.(type) {
	case []any:
		return d.showList(name, v)
	case value.Object:
		return d.showObject(v)
	}
	_, isNumber := v.(json.Number)
	return shown{Text: cmp.Or(d.scalar(name, v), "–"), IsNumber: isNumber, ByModel: v != nil && d.said.gave(name, v)}
}

func (d display) scalar(name string, v any) string {
	text := value.Text(v)
	option, isOption := d.Option(name, text)
	_, isNumber := v.(json.Number)
	switch {
	case v == nil:
		return ""
	case v == true:
		return d.Say("Yes")
	case v == false:
		return d.Say("No")
	case isOption:
		return option
	case locale.NamesCode(name):
		return text
	case isNumber:
		return d.Number(text)
	case d.translates && strings.Contains(text, " "):
		return d.Text(text)
	default:
		return d.Date(text)
	}
}

var amountName = regexp.MustCompile(`(^|_)(amount|total|net|gross)$`)

func (d display) showObject(object value.Object) (s shown) {
	if files := value.FilesIn(object); len(object) == 3 && len(files) == 1 && object["sha256"] != nil {
		return shown{File: &files[0]}
	}
	if m, ok := messageIn(object); ok && d.translates {
		text, _ := d.Message(m)
		return shown{Text: locale.Sentence(text)}
	}
	currency, _ := object["currency"].(string)
	for _, name := range d.order.sorted(value.Keys(object)) {
		field := d.showField(name, object[name])
		if field.IsNumber && locale.IsCurrency(currency) && amountName.MatchString(name) {
			field.Text = d.Money(value.Text(object[name]), currency)
			if len(object) == 2 && name == "amount" {
				return field
			}
		}
		s.Fields = append(s.Fields, shownField{d.Name(name), field})
	}
	if len(object) == 0 {
		s.Text = "–"
	}
	return s
}

// showList makes a table of objects that have few fields.
func (d display) showList(name string, list []any) (s shown) {
	if len(list) == 0 {
		return shown{Text: d.Say("None")}
	}
	for _, item := range list[:min(len(list), itemsShown)] {
		s.Items = append(s.Items, d.showField(name, item))
	}
	more := shown{Text: d.Say("… and {count} more", len(list)-itemsShown)}
	if table, fits := tableOf(s.Items); fits && len(list) > itemsShown {
		return shown{Items: []shown{table, more}}
	} else if fits {
		return table
	} else if len(list) > itemsShown {
		s.Items = append(s.Items, more)
	}
	return s
}

// tableOf leaves out the columns that are empty in every row.
func tableOf(items []shown) (table shown, fits bool) {
	for _, item := range items {
		for _, field := range item.Fields {
			if field.Text != "–" && !slices.Contains(table.Columns, field.Label) {
				table.Columns = append(table.Columns, field.Label)
			}
		}
		if len(item.Fields) == 0 || len(table.Columns) > columnsShown {
			return shown{}, false
		}
	}
	placeOf := func(item shown, label string) int {
		return slices.IndexFunc(item.Fields, func(field shownField) bool { return field.Label == label })
	}
	fullest := slices.MaxFunc(items, func(a, b shown) int { return len(a.Fields) - len(b.Fields) })
	slices.SortStableFunc(table.Columns, func(a, b string) int { return placeOf(fullest, a) - placeOf(fullest, b) })
	for _, item := range items {
		row := make([]shown, len(table.Columns))
		for i, label := range table.Columns {
			if at := placeOf(item, label); at >= 0 {
				row[i] = item.Fields[at].shown
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, len(table.Columns) > 0
}

// A header is that of a column.
type header struct {
	Label    string
	IsNumber bool
}

// Headers stand to the right above numbers.
func (s shown) Headers() (headers []header) {
	for i, label := range s.Columns {
		headers = append(headers, header{label, slices.ContainsFunc(s.Rows, func(row []shown) bool { return row[i].IsNumber })})
	}
	return headers
}

// messageIn returns the message that an object stands for if it has a text, a code and parameters, as a finding does.
func messageIn(object value.Object) (m message.Message, ok bool) {
	text, hasText := object["text"].(string)
	code, hasCode := object["code"].(string)
	params, hasParams := object["params"].(value.Object)
	m = message.Message{Code: message.Code(code), Text: text, Params: message.Params{}}
	for name, param := range params {
		m.Params[name] = value.Text(param)
	}
	return m, hasText && hasCode && hasParams
}
