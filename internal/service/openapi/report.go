package openapi

import (
	"fmt"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// A report gathers what is not taken over. Faults of one kind share a line.
type report struct {
	leftOut   []Omission
	loose     map[string]map[string]bool // by reason
	unchecked map[string]bool
}

func newReport() *report {
	return &report{leftOut: []Omission{}, loose: map[string]map[string]bool{}, unchecked: map[string]bool{}}
}

func (r *report) leaveOut(what, why string) { r.leftOut = append(r.leftOut, Omission{what, why}) }

func (r *report) untyped(why, what string) {
	if r.loose[why] == nil {
		r.loose[why] = map[string]bool{}
	}
	r.loose[why][what] = true
}

func (r *report) uncheckedKeyword(keyword string) { r.unchecked[keyword] = true }

func (r *report) omissions() []Omission {
	const shown = 8
	all := r.leftOut
	for _, why := range value.Keys(r.loose) {
		names := value.Keys(r.loose[why])
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
		}
		all = append(all, Omission{"the inner types of " + strings.Join(names, ", "), why + ". The values still pass whole"})
	}
	if len(r.unchecked) > 0 {
		all = append(all, Omission{"some uses of " + strings.Join(value.Keys(r.unchecked), ", "), "they are left for the server to check"})
	}
	return all
}
