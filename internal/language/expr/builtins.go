package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
)

// maxVisits bounds an expression by work done, which unlike time is the same
// on every replay.
const maxVisits = 500_000

// maxPlaces bounds the decimal places of a result, which repeated multiplication would add to without end.
const maxPlaces = 100

var errTooManyVisits = fmt.Errorf("it goes through more than %d list items; move the work into a tool or a for_each", maxVisits)

func first(_ *evaluation, args []ref.Val) ref.Val { return args[0] }

func text(_ *evaluation, args []ref.Val) ref.Val {
	v, err := toJSON(args[0])
	if err != nil {
		return types.WrapErr(err)
	}
	return types.String(value.Text(v))
}

func numberFromText(_ *evaluation, args []ref.Val) ref.Val {
	return parseNumber(strings.TrimSpace(stringOf(args[0])))
}

func isIBAN(_ *evaluation, args []ref.Val) ref.Val {
	return types.Bool(value.IsIBAN(strings.ToUpper(strings.ReplaceAll(stringOf(args[0]), " ", ""))))
}

func truncate(e *evaluation, args []ref.Val) ref.Val {
	v := args[0]
	if _, ok := v.(types.String); ok {
		v = numberFromText(e, args)
	}
	if n, ok := v.(number); ok {
		return number{n.decimal.Truncate(0)}
	}
	return v
}

func absolute(_ *evaluation, args []ref.Val) ref.Val { return number{decimalOf(args[0]).Abs()} }
func floor(_ *evaluation, args []ref.Val) ref.Val    { return number{decimalOf(args[0]).Floor()} }
func ceil(_ *evaluation, args []ref.Val) ref.Val     { return number{decimalOf(args[0]).Ceil()} }

func round(_ *evaluation, args []ref.Val) ref.Val {
	if len(args) == 1 {
		return number{decimalOf(args[0]).Round(0)}
	}
	places, err := whole(args[1], maxPlaces)
	if err != nil {
		return types.WrapErr(err)
	}
	return number{decimalOf(args[0]).Round(places)}
}

func fixed(e *evaluation, args []ref.Val) ref.Val { return text(e, []ref.Val{round(e, args)}) }

func sum(_ *evaluation, args []ref.Val) ref.Val {
	total := wholeNumber(0)
	for _, item := range items(args[0].(traits.Lister)) {
		next := total.Add(item)
		if types.IsError(next) {
			return next
		}
		total = next.(number)
	}
	return total
}

func compare(a, b ref.Val) ref.Val {
	if comparer, ok := a.(traits.Comparer); ok {
		return comparer.Compare(b)
	}
	return types.NewErr("cannot order values of type %s", a.Type().TypeName())
}

// sorted replaces CEL's own, which leaves the order of ties to Go. The last argument has the keys.
func sorted(_ *evaluation, args []ref.Val) ref.Val {
	type keyed struct{ item, key ref.Val }
	var all []keyed
	keys := items(args[len(args)-1].(traits.Lister))
	for i, item := range items(args[0].(traits.Lister)) {
		if order := compare(keys[i], keys[0]); types.IsError(order) {
			return order
		}
		all = append(all, keyed{item, keys[i]})
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		order, _ := compare(a.key, b.key).(types.Int)
		return int(order)
	})
	list := make([]ref.Val, len(all))
	for i, entry := range all {
		list[i] = entry.item
	}
	return types.NewRefValList(adapter{}, list)
}

func withoutNull(_ *evaluation, args []ref.Val) ref.Val {
	if held, ok := args[0].(*types.Optional); ok && held.HasValue() && held.GetValue() == types.NullValue {
		return types.OptionalNone
	}
	return args[0]
}

func extreme(direction types.Int) implementation {
	return func(_ *evaluation, args []ref.Val) ref.Val {
		all := items(args[0].(traits.Lister))
		if len(all) == 0 {
			return types.NewErr("an empty list has no min or max")
		}
		best := all[0]
		for _, item := range all {
			if order := compare(item, best); types.IsError(order) {
				return order
			} else if order == direction {
				best = item
			}
		}
		return best
	}
}

// distinct replaces CEL's own, which compares every pair.
func distinct(_ *evaluation, args []ref.Val) ref.Val {
	var kept []ref.Val
	seen := map[string]bool{}
	for _, item := range items(args[0].(traits.Lister)) {
		v, err := toJSON(item)
		if err != nil {
			return types.WrapErr(err)
		}
		if key := value.JSON(value.Canonical(v)); !seen[key] {
			seen[key] = true
			kept = append(kept, item)
		}
	}
	return types.NewRefValList(adapter{}, kept)
}

func count(e *evaluation, args []ref.Val) ref.Val {
	n, err := whole(args[0], maxVisits)
	if err != nil {
		return types.WrapErr(err)
	}
	if !e.visit(int(max(n, 0))) {
		return types.WrapErr(errTooManyVisits)
	}
	var numbers []ref.Val
	for i := range int(n) {
		numbers = append(numbers, wholeNumber(i))
	}
	return types.NewRefValList(adapter{}, numbers)
}

func numberToInt(_ *evaluation, args []ref.Val) ref.Val {
	if _, ok := args[0].(number); !ok {
		return args[0]
	}
	n, err := whole(args[0], math.MaxInt32)
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Int(n)
}

func intToNumber(_ *evaluation, args []ref.Val) ref.Val { return wholeNumber(int(args[0].(types.Int))) }

func inOrder(e *evaluation, args []ref.Val) ref.Val {
	if sized, ok := args[0].(traits.Sizer); ok && !e.visit(int(sized.Size().(types.Int))) {
		return types.WrapErr(errTooManyVisits)
	}
	if m, ok := args[0].(traits.Mapper); ok {
		return types.NewRefValList(adapter{}, sortedKeys(m))
	}
	return args[0]
}

func whole(v ref.Val, limit int32) (int32, error) {
	d := decimalOf(v)
	if !d.IsInteger() || d.Abs().GreaterThan(decimal.NewFromInt32(limit)) {
		return 0, fmt.Errorf("%s is not a whole number of at most %d", d, limit)
	}
	return int32(d.IntPart()), nil
}

func decimalOf(v ref.Val) decimal.Decimal { return v.(number).decimal }
func stringOf(v ref.Val) string           { return string(v.(types.String)) }
