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
	itemsFolded  = 10_000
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
	// More is the rest of a long list, which is folded away.
	More *shownField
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
	if file, isFile := value.AsFile(object); isFile {
		return shown{File: &file}
	}
	if m, ok := message.In(object); ok && d.translates {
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

func (d display) showList(name string, list []any) shown {
	if len(list) == 0 {
		return shown{Text: d.Say("None")}
	}
	s := d.showItems(name, list[:min(len(list), itemsShown)])
	if rest := list[min(len(list), itemsShown):]; len(rest) > 0 {
		s.More = &shownField{d.Say("… and {count} more", len(rest)), d.showItems(name, rest[:min(len(rest), itemsFolded)])}
		if len(rest) > itemsFolded {
			s.More.More = &shownField{d.Say("… and {count} more", len(rest)-itemsFolded), shown{Text: d.Say("Only the API has these.")}}
		}
	}
	return s
}

// showItems makes a table of objects that have few fields.
func (d display) showItems(name string, list []any) (s shown) {
	for _, item := range list {
		s.Items = append(s.Items, d.showField(name, item))
	}
	if table, fits := tableOf(s.Items); fits {
		return table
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
