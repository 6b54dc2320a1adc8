package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// Path is an order of tools, and how many successful runs took it.
type Path struct {
	Tools []string `json:"tools"`
	// Loops lists those of the tools that some run repeated.
	Loops []string `json:"loops,omitempty"`
	Runs  int      `json:"runs"`
}

func (p Path) String() string {
	names := slices.Clone(p.Tools)
	for i, name := range names {
		if slices.Contains(p.Loops, name) {
			names[i] += "…"
		}
	}
	return cmp.Or(strings.Join(names, " → "), "(no tool)")
}

// fold drops each repeat of a stretch that directly follows it: a b b a b is a b.
func fold(calls []call) (tools, loops []string) {
	const longestLoop = 8
	tools = []string{}
	for _, c := range calls {
		tools = append(tools, c.tool)
		for size, n := 1, len(tools); size <= min(n/2, longestLoop); size++ {
			if slices.Equal(tools[n-size:], tools[n-2*size:n-size]) {
				tools, loops = tools[:n-size], append(loops, tools[n-size:]...)
				break
			}
		}
	}
	return tools, loops
}

func pathKey(e *episode) string {
	tools, _ := fold(e.calls)
	return strings.Join(tools, "\n")
}

func pathOf(alike []*episode) Path {
	path := Path{Runs: len(alike)}
	for _, e := range alike {
		tools, loops := fold(e.calls)
		path.Tools, path.Loops = tools, append(path.Loops, loops...)
	}
	slices.Sort(path.Loops)
	path.Loops = slices.Compact(path.Loops)
	return path
}

// groups sorts things into those with the same key, the largest group first.
func groups[T any](all []T, key func(T) string) (alike [][]T) {
	byKey := map[string][]T{}
	for _, one := range all {
		k := key(one)
		byKey[k] = append(byKey[k], one)
	}
	for _, k := range value.Keys(byKey) {
		alike = append(alike, byKey[k])
	}
	slices.SortStableFunc(alike, func(a, b []T) int { return cmp.Compare(len(b), len(a)) })
	return alike
}

func count[T any](all []T, holds func(T) bool) (n int) {
	for _, one := range all {
		if holds(one) {
			n++
		}
	}
	return n
}

func only[T any](all []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !holds(one) })
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// nearlyAll tolerates a few exceptions, since a model sometimes strays from its own rule.
func nearlyAll[T any](all []T, holds func(T) bool) bool {
	misses := 0
	for _, one := range all {
		if !holds(one) {
			misses++
			if ratio(misses, len(all)) > toleratedShare {
				return false
			}
		}
	}
	return true
}
