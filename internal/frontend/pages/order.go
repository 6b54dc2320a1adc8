package pages

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// An order knows how the YAML lists fields, which JSON has forgotten. It has lists of names, the nearest first.
type order [][]string

// orderAt has the keys of a step, then those of the workflows around it, and then the fields of what their tools give.
func orderAt(project *plan.Project, workflow, path string) (o order) {
	if step := project.StepAt(workflow, path); step != nil {
		o = append(o, step.Order)
	}
	if project.Workflows[workflow] == nil {
		return o
	}
	used := project.Plan(workflow)
	for _, name := range slices.Insert(value.Keys(used.Workflows), 0, workflow) {
		o = append(o, project.Workflows[name].Order)
	}
	for _, name := range value.Keys(used.Tools) {
		o = o.with(used.Tools[name].Returns)
	}
	return o
}

func (o order) with(s schema.Schema) order {
	if s == nil {
		return o
	}
	o = append(o, s.RequiredFirst()).with(s.Items())
	for _, name := range s.Names() {
		o = o.with(s.Property(name))
	}
	return o
}

// sorted goes by the list that has most of the names, where they stand closest together. The others come last.
func (o order) sorted(names []string) []string {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	var best map[string]int
	for _, list := range o {
		if places := closest(list, wanted); len(places) > len(best) {
			best = places
		}
		if len(best) == len(names) {
			break
		}
	}
	const last = 1 << 30
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return cmp.Or(best[a], last) - cmp.Or(best[b], last) })
}

// closest returns the place of each name, counted from 1, in the shortest part of the list that has all those that the list has.
func closest(list []string, wanted map[string]bool) (places map[string]int) {
	latest := map[string]int{}
	from, to := 0, 0
	for i, name := range list {
		if !wanted[name] {
			continue
		}
		_, known := latest[name]
		latest[name] = i
		first := i
		for _, at := range latest {
			first = min(first, at)
		}
		if !known || i+1-first < to-from {
			from, to = first, i+1
		}
	}
	places = map[string]int{}
	for i, name := range list[from:to] {
		if wanted[name] {
			places[name] = cmp.Or(places[name], i+1)
		}
	}
	return places
}

// inOrder returns the fields of an object as a list.
func (d display) inOrder(object value.Object) (fields []any) {
	for _, name := range d.order.sorted(value.Keys(object)) {
		fields = append(fields, object[name])
	}
	return fields
}
