package sheet

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// top gives the rows that may be a header.
func (g grid) top() iter.Seq[record] {
	return func(yield func(record) bool) {
		count := 0
		for row, err := range g.records {
			count++
			if err != nil || count > maxTitleRows || !yield(row) {
				return
			}
		}
	}
}

// faultAtTop returns the error that top passes over.
func (g grid) faultAtTop() error {
	count := 0
	for _, err := range g.records {
		count++
		if err != nil || count > maxTitleRows {
			return err
		}
	}
	return nil
}

// Find returns the header that has the required columns of one of the layouts or, if there is none, the one that comes nearest.
func (f File) Find(layouts []Layout) (Header, error) {
	var found []Header
	var nearest Header
	for _, g := range f.grids {
		if h := g.find(layouts); h.IsComplete() {
			found = append(found, h)
		} else if len(h.at) > len(nearest.at) {
			nearest = h
		}
	}
	if len(found) == 0 {
		return nearest, nil
	}
	return only(found)
}

func only(found []Header) (Header, error) {
	if len(found) > 1 && found[0].grid.sheet != "" {
		return Header{}, Fault("several_sheets", "the sheets {first:q} and {second:q} both hold such a table; name one with the option sheet", found[0].grid.sheet, found[1].grid.sheet)
	}
	return found[0], nil
}

func (g grid) find(layouts []Layout) (best Header) {
	for row := range g.top() {
		for _, layout := range layouts {
			if h := (Header{grid: g, row: row}).As(layout); h.isBetterThan(best) {
				best = h
			}
		}
		if best.IsComplete() {
			break
		}
	}
	return best
}

// isBetterThan prefers a header that has every required column, and then the one that names more.
func (h Header) isBetterThan(other Header) bool {
	if h.IsComplete() != other.IsComplete() {
		return h.IsComplete()
	}
	return len(h.at) > len(other.at)
}

// FindKey returns the header that has one of these keys, or one that does not exist.
func (f File) FindKey(keys []string) (Header, error) {
	var found []Header
	for _, g := range f.grids {
		for row := range g.top() {
			if h := (Header{grid: g, row: row}); slices.Contains(keys, h.Key()) {
				found = append(found, h)
				break
			}
		}
	}
	if len(found) == 0 {
		return Header{}, nil
	}
	return only(found)
}

// Likeliest returns the first of the widest rows that hold only words, or a header that does not exist.
// A row of two is not taken, since any sentence with a comma would be one.
func (f File) Likeliest() (likeliest Header) {
	widest := 2
	for _, g := range f.grids {
		for row := range g.top() {
			filled := slices.DeleteFunc(slices.Clone(row.cells), func(c cell) bool { return c.text == "" })
			isWordless := func(c cell) bool {
				return c.text != "#" && c.text != "%" && !strings.ContainsFunc(c.text, unicode.IsLetter)
			}
			if len(filled) > widest && !slices.ContainsFunc(filled, isWordless) {
				likeliest, widest = Header{grid: g, row: row}, len(filled)
			}
		}
	}
	return likeliest
}
