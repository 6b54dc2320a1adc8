package expr

import (
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

const (
	// shortestIndexed is the length below which going through a list is as quick as a lookup.
	shortestIndexed = 32
	maxIndexed      = 16
)

// A searchedList answers the operator in by a lookup, from the second time that it is asked. Without
// it, rows.filter(r, r.ref in refs) would compare every pair, and no limit would count that.
type searchedList struct {
	traits.Lister
	// head and length tell the list from others.
	head    any
	length  int
	asked   bool
	members map[scalar]bool
}

// A scalar is the same for strings and for numbers that are equal.
type scalar struct {
	text     string
	isNumber bool
}

func scalarOf(v ref.Val) (scalar, bool) {
	switch v := v.(type) {
	case types.String:
		return scalar{text: string(v)}, true
	case number:
		return scalar{text: v.decimal.String(), isNumber: true}, true
	default:
		return scalar{}, false
	}
}

func (l *searchedList) Contains(wanted ref.Val) ref.Val {
	key, isScalar := scalarOf(wanted)
	if !isScalar || !l.asked {
		l.asked = true
		return l.Lister.Contains(wanted)
	}
	if l.members == nil {
		l.members = make(map[scalar]bool, l.length)
		for _, item := range items(l.Lister) {
			if member, ok := scalarOf(item); ok {
				l.members[member] = true
			}
		}
	}
	return types.Bool(l.members[key])
}

// searchable gives the same searchedList each time that it meets the same long list.
func searchable(e *evaluation, args []ref.Val) ref.Val {
	list, isList := args[0].(traits.Lister)
	if !isList || list.Size().(types.Int) < shortestIndexed {
		return args[0]
	}
	met := &searchedList{Lister: list, length: int(list.Size().(types.Int))}
	switch held := list.Value().(type) {
	case []any:
		met.head = &held[0]
	case []ref.Val:
		met.head = &held[0]
	default:
		return list
	}
	i := slices.IndexFunc(e.searched, func(known *searchedList) bool { return known.head == met.head && known.length == met.length })
	if i >= 0 {
		met = e.searched[i]
		e.searched = slices.Delete(e.searched, i, i+1)
	} else if len(e.searched) == maxIndexed {
		e.searched = slices.Delete(e.searched, 0, 1)
	}
	e.searched = append(e.searched, met)
	return met
}
