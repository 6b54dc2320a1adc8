package books

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Blocks has, for each reason that a file has a column for, the mark in that column. An empty mark lifts that block and no other.
type Blocks map[string]string

// plainMarks say no more than that there is a block.
var plainMarks = []string{"x", "1", "-1", "y", "yes", "true", "j", "ja", "wahr"}

// Onto returns what blocks a supplier or a line once these are added to the stored ones, such as "insolvent; payment block (A)".
func (blocks Blocks) Onto(stored field.Text) field.Text {
	var all []string
	for block := range strings.SplitSeq(string(stored), "; ") {
		reason, _, _ := strings.Cut(block, " (")
		if _, spokenOf := blocks[reason]; block != "" && !spokenOf {
			all = append(all, block)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(blocks)) {
		switch mark := strings.ReplaceAll(blocks[reason], ";", ","); {
		case slices.Contains(plainMarks, strings.ToLower(mark)):
			all = append(all, reason)
		case mark != "":
			all = append(all, fmt.Sprintf("%s (%s)", reason, mark))
		}
	}
	slices.Sort(all)
	return field.Text(strings.Join(all, "; "))
}
