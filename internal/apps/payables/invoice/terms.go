package invoice

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

//go:embed terms.txt
var termsTable string

// A treatment says what Bridle does with a term. The head of terms.txt explains them.
type treatment string

const (
	read      treatment = "read"
	forPerson treatment = "person"
)

// A term is one thing that an invoice can state.
type term struct {
	id, name  string
	treatment treatment
	// paths are by syntax.
	paths map[field.Text][]string
}

var terms = sync.OnceValue(func() (all []term) {
	var abbreviations []string
	for row := range strings.Lines(termsTable) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		if name, path, defines := strings.Cut(row, "="); defines {
			path = strings.NewReplacer(abbreviations...).Replace(path)
			abbreviations = append(abbreviations, strings.TrimSpace(name), strings.TrimSpace(path))
		}
		if cells := strings.Split(row, ";"); len(cells) > 1 {
			paths := func(cell string) []string {
				return strings.Fields(strings.Trim(strings.NewReplacer(abbreviations...).Replace(cell), " -\n"))
			}
			all = append(all, term{
				id: strings.TrimSpace(cells[0]), treatment: treatment(strings.TrimSpace(cells[1])), name: strings.TrimSpace(cells[2]),
				paths: map[field.Text][]string{ubl: paths(cells[3]), cii: paths(cells[4])},
			})
		}
	}
	return all
})

// A place is an element in the tree of all that the terms name.
type place struct {
	term  *term
	below map[string]*place
}

func (p *place) add(path string, t *term) {
	step, rest, deeper := strings.Cut(path, "/")
	for name := range strings.SplitSeq(step, "|") {
		if p.below[name] == nil {
			p.below[name] = &place{below: map[string]*place{}}
		}
		if deeper {
			p.below[name].add(rest, t)
		} else {
			p.below[name].term = t
		}
	}
}

var places = sync.OnceValue(func() map[field.Text]*place {
	roots := map[field.Text]*place{}
	for _, syntax := range []field.Text{ubl, cii} {
		roots[syntax] = &place{below: map[string]*place{}}
		for _, t := range terms() {
			for _, path := range t.paths[syntax] {
				roots[syntax].add(path, &t)
			}
		}
	}
	return roots
})

// Unhandled is something that an invoice states, that may bear on what is owed, and that no check takes into account.
type Unhandled struct {
	// Name is that of the term or, if there is none, the element's path.
	Name  string `json:"name"`
	Value string `json:"value"`
}

// maxUnhandled is enough to send an invoice to a person, and to say why.
const maxUnhandled = 20

func (i *Invoice) addUnhandled(name string, stated field.Text) {
	if len(i.Unhandled) < maxUnhandled && !slices.ContainsFunc(i.Unhandled, func(u Unhandled) bool { return u.Name == name }) {
		i.Unhandled = append(i.Unhandled, Unhandled{name, shorten(stated)})
	}
}

// survey goes through all that a file states, and notes what would otherwise pass unseen. Here is nil outside the known places.
func (i *Invoice) survey(e *element, path []string, here *place, covering *term) {
	if here != nil && here.term != nil {
		covering = here.term
	}
	switch stated, currency := e.content(), e.attr("currencyID"); {
	case len(e.children) > 0 || stated == "":
	case covering == nil:
		i.addUnhandled("<"+strings.Join(path, "/")+">", stated)
	case covering.treatment == forPerson:
		i.addUnhandled(covering.name, stated)
	case covering.treatment == read && currency != "" && currency != i.Currency && (currency != i.TaxCurrency || covering.id != "BT-111"):
		i.addUnhandled(covering.name+" in "+shorten(currency), stated)
	}
	for _, child := range e.children {
		var next *place
		if here != nil {
			next = here.below[child.name.Local]
		}
		i.survey(child, append(path, child.name.Local), next, covering)
	}
}
