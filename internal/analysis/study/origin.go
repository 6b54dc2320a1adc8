package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// Source is where a value came from.
type Source string

// The sources.
const (
	FromInput  Source = "input"
	FromResult Source = "result"
	Constant   Source = "constant"
	Judgement  Source = "judgement"
)

// Origin says where an argument, or a field of the output, came from.
type Origin struct {
	Of     string `json:"of"`
	Source Source `json:"source"`
	// Value is the constant or the template, if there is one.
	Value any `json:"value,omitempty"`
	// Within is set if it stood somewhere in its source, and it takes a reader to find it there.
	Within bool `json:"within,omitempty"`
	// Branch counts from 1, where there are several.
	Branch int `json:"branch,omitempty"`
}

// An observation is one value that a model gave, with all that it had seen by then.
type observation struct {
	env   expr.Env
	given any
}

// A reference is a value that an expression can name.
type reference struct {
	cel   string
	value any
	// guards must hold for it to be there.
	guards []string
	// read is the id of the draft's step that it comes from, if any.
	read string
}

// references lists what is in the variables, the shallowest first.
func (d *draft) references(vars value.Object) (all []reference) {
	const most, firstItems = 600, 3
	for _, name := range value.Keys(vars) {
		all = append(all, reference{cel: name, value: vars[name], read: d.readAt("", name)})
	}
	for i := 0; i < len(all) && len(all) < most; i++ {
		switch p := all[i]; v := p.value.(type) {
		case value.Object:
			for _, name := range value.Keys(v) {
				all = append(all, reference{expr.Select(p.cel, name), v[name], p.guards, cmp.Or(p.read, d.readAt(p.cel, name))})
			}
		case []any:
			for n, item := range v[:min(len(v), firstItems)] {
				all = append(all, reference{fmt.Sprintf("%s[%d]", p.cel, n), item, append(slices.Clip(p.guards), fmt.Sprintf("size(%s) > %d", p.cel, n)), p.read})
			}
		}
	}
	return all
}

// readAt returns the name of a field or variable that holds what the draft has read, and otherwise nothing.
func (d *draft) readAt(within, name string) string {
	if within == "" && name == loopItem || within == expr.StepsVar && d.has(name) {
		return name
	}
	return ""
}

func (p reference) source() Source {
	if p.read != "" {
		return FromResult
	}
	return FromInput
}

// explain finds the simplest origin of a value that holds for nearly all observations of it.
func (d *draft) explain(of string, observations []observation) Origin {
	const tried = 3 // in case that the first is a slip
	fits := func(template expr.Template) bool {
		return nearlyAll(observations, func(s observation) bool {
			v, err := expr.Render(template, s.env)
			return err == nil && value.Equal(v, s.given)
		})
	}
	usual := groups(observations, func(s observation) string { return value.Hash(s.given) })[0][0].given
	constant := fits(expr.Literal(usual))
	if _, isFlag := usual.(bool); constant && (isFlag || usual == nil) {
		return Origin{Of: of, Source: Constant, Value: usual}
	}

	for _, s := range observations[:min(len(observations), tried)] {
		references := d.references(s.env.Vars)
		for _, p := range references {
			if template := "${" + p.cel + "}"; value.Equal(p.value, s.given) && fits(template) {
				return Origin{Of: of, Source: p.source(), Value: template}
			}
		}
		if text, ok := s.given.(string); ok && !constant {
			if template, source := templateOf(text, quotedIn(observations, references)); fits(template) {
				return Origin{Of: of, Source: source, Value: template}
			}
		}
	}
	if constant && d.varied {
		return Origin{Of: of, Source: Constant, Value: expr.Literal(usual)}
	}
	return d.search(of, observations)
}

// quotedIn returns the references that vary, and that nearly every observation quotes.
func quotedIn(observations []observation, references []reference) []reference {
	return only(references, func(p reference) bool {
		varies := false
		return isWordOrNumber(p.value) && nearlyAll(observations, func(s observation) bool {
			v, err := expr.Expr(p.cel).Eval(s.env)
			varies = varies || !value.Equal(v, p.value)
			return err == nil && indexOf(value.Text(s.given), value.Text(v)) >= 0
		}) && varies
	})
}

func isWordOrNumber(v any) bool {
	text, _ := v.(string)
	_, isNumber := v.(json.Number)
	return isNumber || text != ""
}

// templateOf makes a template of a text, with the longest quotations found first.
func templateOf(text string, quoted []reference) (template string, _ Source) {
	slices.SortStableFunc(quoted, func(a, b reference) int { return cmp.Compare(len(value.Text(b.value)), len(value.Text(a.value))) })
	for _, p := range quoted {
		if at := indexOf(text, value.Text(p.value)); at >= 0 {
			before, first := templateOf(text[:at], quoted)
			after, last := templateOf(text[at+len(value.Text(p.value)):], quoted)
			source := p.source()
			if first == FromResult || last == FromResult {
				source = FromResult
			}
			return before + "${" + p.cel + "}" + after, source
		}
	}
	return expr.Literal(text).(string), FromInput
}

// indexOf finds a part that is not the middle of a word or a number.
func indexOf(text, part string) int {
	isWordly := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; part != ""; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		at += from
		if !isWordly(utf8.DecodeLastRuneInString(text[:at])) && !isWordly(utf8.DecodeRuneInString(text[at+len(part):])) {
			return at
		}
		from = at + 1
	}
	return -1
}

// search looks for a value anywhere in what the model had seen.
func (d *draft) search(of string, observations []observation) Origin {
	for _, source := range []Source{FromInput, FromResult} {
		if nearlyAll(observations, func(s observation) bool {
			return isWordOrNumber(s.given) && slices.ContainsFunc(d.references(s.env.Vars), func(p reference) bool {
				return p.source() == source && isWordOrNumber(p.value) && indexOf(value.Text(p.value), value.Text(s.given)) >= 0
			})
		}) {
			return Origin{Of: of, Source: source, Within: true}
		}
	}
	return Origin{Of: of, Source: Judgement}
}
