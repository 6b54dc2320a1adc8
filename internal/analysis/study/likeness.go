package study

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A likeness is the conditions under which data is like some that was seen. Whoever answered may have
// relied on any of it, so all that was always the same must be so again, and numbers must stay in their range.
type likeness struct {
	conditions []string
	// fields lists what differed and is not looked at. If a file or a long text is among it, documents is set.
	fields    []string
	documents bool
}

const (
	longestPinned = 200 // bytes of JSON in one condition
	mostItems     = 10  // of a list that are pinned one by one
)

func (l *likeness) require(format string, args ...any) {
	l.conditions = append(l.conditions, fmt.Sprintf(format, args...))
}

// pin takes the values that were seen at an expression. Outside a list, the journal may have only a part of an object.
func (l *likeness) pin(cel string, seen []any, inList bool) {
	same := !slices.ContainsFunc(seen, func(v any) bool { return !value.Equal(v, seen[0]) })
	_, isFile := value.AsFile(seen[0])
	objects, allObjects := allOf[value.Object](seen)
	lists, allLists := allOf[[]any](seen)
	numbers, allNumbers := allOf[json.Number](seen)
	switch long := len(value.JSON(seen[0])) > longestPinned; {
	case same && !long && (inList || !allObjects):
		l.require("%s == %s", cel, value.JSON(seen[0]))
	case allObjects && !isFile:
		l.pinFields(cel, objects, inList)
	case allLists:
		l.pinItems(cel, lists)
	case allNumbers:
		amounts := make([]decimal.Decimal, len(numbers))
		for i, number := range numbers {
			amounts[i] = wire.Amount(number)
		}
		l.require("%s >= %s && %[1]s <= %[3]s", cel, decimal.Min(amounts[0], amounts...), decimal.Max(amounts[0], amounts...))
	default:
		l.fields, l.documents = append(l.fields, cel), l.documents || isFile || long
	}
}

func (l *likeness) pinFields(cel string, objects []value.Object, inList bool) {
	for _, name := range value.Keys(objects[0]) {
		if slices.ContainsFunc(objects, func(o value.Object) bool { _, has := o[name]; return !has }) {
			l.fields = append(l.fields, expr.Select(cel, name))
		} else {
			l.pin(expr.Select(cel, name), fieldOf(objects, func(o value.Object) any { return o[name] }), inList)
		}
	}
}

func (l *likeness) pinItems(cel string, lists [][]any) {
	byLength := func(a, b []any) int { return len(a) - len(b) }
	fewest, most := len(slices.MinFunc(lists, byLength)), len(slices.MaxFunc(lists, byLength))
	if fewest != most || most > mostItems {
		l.require("size(%s) >= %d && size(%[1]s) <= %[3]d", cel, fewest, most)
		l.fields = append(l.fields, "the items of "+cel)
		return
	}
	l.require("size(%s) == %d", cel, most)
	for i := range most {
		l.pin(fmt.Sprintf("%s[%d]", cel, i), fieldOf(lists, func(list []any) any { return list[i] }), true)
	}
}

func allOf[T any](values []any) (all []T, ok bool) {
	for _, v := range values {
		one, ok := v.(T)
		if !ok {
			return nil, false
		}
		all = append(all, one)
	}
	return all, true
}

func fieldOf[T any](all []T, field func(T) any) (values []any) {
	for _, one := range all {
		values = append(values, field(one))
	}
	return values
}
