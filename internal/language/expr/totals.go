package expr

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/google/cel-go/common/ast"
	lru "github.com/hashicorp/golang-lru/v2"
)

// TotalsVar is the list in which a Split's Rest finds the values of its Totals.
const TotalsVar = "totals"

// A Split is an expression that uses a list only for sums and counts.
type Split struct {
	// Totals each give for a list what they give for its items, added up. So they can be kept up as the list changes.
	Totals []Expr
	// Rest is the expression without them. It is empty if the list is used in any other way.
	Rest Expr
}

type splitKey struct {
	x    Expr
	list string
}

var splits, _ = lru.New[splitKey, Split](1024)

// TotalsOver splits off the totals over a variable. They may read vars, and nothing else from around them.
func (x Expr) TotalsOver(list string) Split {
	split, known := splits.Get(splitKey{x, list})
	if !known {
		split = splitTotals(string(x), list)
		splits.Add(splitKey{x, list}, split)
	}
	return split
}

var (
	itemwise  = regexp.MustCompile(`^\s*\.\s*(filter|map|exists)\(`)
	summedUp  = regexp.MustCompile(`^\s*\.\s*(sum|size)\(\s*\)`)
	sizeOpens = regexp.MustCompile(`(?:^|[^.\w\s])\s*(size\(\s*)$`)
	closes    = regexp.MustCompile(`^\s*\)`)
)

// splitTotals works on the text, since a tree has lost the digits of its numbers. The tree then says whether that went right.
func splitTotals(text, list string) (split Split) {
	use := regexp.MustCompile(`(?:^|[^.\w])(` + list + `)\b`)
	for rest := text; ; {
		found := use.FindStringSubmatchIndex(rest)
		if found == nil {
			split.Rest += Expr(rest)
			break
		}
		from, to, total, standIn := totalAt(rest, found[2], found[3])
		if total == "" || slices.ContainsFunc(freeNames(total.Tree()), func(name string) bool { return name != list && name != "vars" }) || uses(total, list) != 1 {
			return Split{}
		}
		split.Rest += Expr(rest[:from] + fmt.Sprintf(standIn, TotalsVar, len(split.Totals)))
		split.Totals, rest = append(split.Totals, total), rest[to:]
	}
	if split.Rest.Tree() == nil || uses(Expr(text), list) != len(split.Totals) || uses(Expr(text), TotalsVar) > 0 || binds(Expr(text), list, "vars", TotalsVar) {
		return Split{}
	}
	return split
}

// totalAt widens the place of a list's name to that of a total, if there is one. The format of its stand-in takes a list and an index.
func totalAt(text string, from, to int) (start, end int, total Expr, standIn string) {
	for step := itemwise.FindStringSubmatch(text[to:]); step != nil; step = itemwise.FindStringSubmatch(text[to:]) {
		list, opened := text[from:to], to+len(step[0])
		for to = opened; text[to-1] != ')' || Expr(text[from:to]).Tree() == nil; to++ {
			if to == len(text) {
				return 0, 0, "", ""
			}
		}
		if step[1] == "exists" {
			return from, to, Expr("size(" + list + ".filter(" + text[opened:to] + ")"), "(%s[%d] > 0)"
		}
	}
	if last := summedUp.FindString(text[to:]); last != "" {
		return from, to + len(last), Expr(text[from:to] + last), "%s[%d]"
	}
	if before, after := sizeOpens.FindStringSubmatch(text[:from]), closes.FindString(text[to:]); before != nil && after != "" {
		return from - len(before[1]), to + len(after), Expr("size(" + text[from:to] + ")"), "%s[%d]"
	}
	return 0, 0, "", ""
}

func visit(tree ast.Expr, do func(ast.Expr)) {
	if tree != nil {
		ast.PreOrderVisit(tree, ast.NewExprVisitor(do))
	}
}

func uses(x Expr, name string) (count int) {
	visit(x.Tree(), func(e ast.Expr) {
		if e.Kind() == ast.IdentKind && e.AsIdent() == name {
			count++
		}
	})
	return count
}

func boundNames(tree ast.Expr) (names []string) {
	visit(tree, func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			names = append(names, e.AsComprehension().IterVar(), e.AsComprehension().AccuVar())
		}
	})
	return names
}

func binds(x Expr, names ...string) bool {
	return slices.ContainsFunc(boundNames(x.Tree()), func(bound string) bool { return slices.Contains(names, bound) })
}

// freeNames misses a name that is free in one place and bound in another. Evaluating the total then fails.
func freeNames(tree ast.Expr) (names []string) {
	bound := boundNames(tree)
	visit(tree, func(e ast.Expr) {
		if e.Kind() == ast.IdentKind && !slices.Contains(bound, e.AsIdent()) {
			names = append(names, e.AsIdent())
		}
	})
	return names
}
