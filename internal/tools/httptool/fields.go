package httptool

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// A field is one name and value of a query, a form or a multipart body.
type field struct {
	name  string
	value any
}

// fieldsOf fills in templates. Null gives no field, and a list one for each item.
func (x *exchange) fieldsOf(templates map[string]expr.Template, env expr.Env) (fields []field, _ error) {
	for _, name := range value.Keys(templates) {
		rendered, err := expr.Render(templates[name], env)
		if err != nil {
			return nil, err
		}
		items, isList := rendered.([]any)
		switch {
		case x.call.Tool.HTTP.Nesting == plan.Brackets && !strings.HasSuffix(name, "[]"):
			fields = appendBracketed(fields, name, rendered)
		case isList:
			for _, item := range items {
				fields = append(fields, field{name, item})
			}
		case rendered != nil:
			fields = append(fields, field{name, rendered})
		}
	}
	return fields, nil
}

// appendBracketed names what is inside a value as Stripe, PHP and Rails read it: lines[0][price].
func appendBracketed(fields []field, name string, v any) []field {
	if _, isFile := value.AsFile(v); isFile {
		return append(fields, field{name, v})
	}
	switch v := v.(type) {
	case nil:
	case []any:
		for i, item := range v {
			fields = appendBracketed(fields, fmt.Sprintf("%s[%d]", name, i), item)
		}
	case value.Object:
		for _, key := range value.Keys(v) {
			fields = appendBracketed(fields, name+"["+brackets.Replace(key)+"]", v[key])
		}
	default:
		fields = append(fields, field{name, v})
	}
	return fields
}

// A key comes from data, and must not reach into another field.
var brackets = strings.NewReplacer("[", "%5B", "]", "%5D")

// withFields returns the values with those replaced that the templates name.
func (x *exchange) withFields(values url.Values, templates map[string]expr.Template, env expr.Env) (url.Values, error) {
	fields, err := x.fieldsOf(templates, env)
	for name := range templates {
		values.Del(name)
	}
	for _, f := range fields {
		values.Del(f.name)
	}
	for _, f := range fields {
		values.Add(f.name, value.Text(f.value))
	}
	return values, err
}

// OData's servers take + for a plus, and some do not know %24filter.
var asInAPath = strings.NewReplacer("+", "%20", "%24", "$")

func (x *exchange) setQuery(target *url.URL, templates map[string]expr.Template, env expr.Env) error {
	query, err := x.withFields(target.Query(), templates, env)
	target.RawQuery = asInAPath.Replace(query.Encode())
	return err
}
