package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// words is what a search looks through: the beginning of each value's text, in small letters.
func words(values ...any) string {
	var all []string
	for _, v := range values {
		var leaves []string
		value.VisitLeaves(value.MapFiles(v, func(file value.File) any { return file.Name }), func(leaf any) {
			if leaf != nil && len(leaves) < 50 {
				leaves = append(leaves, value.Shorten(value.Text(leaf), 300))
			}
		})
		all = append(all, value.Shorten(strings.Join(leaves, " "), 500))
	}
	return strings.ToLower(strings.Join(all, " "))
}

// A query collects conditions and their arguments. In a condition, ? stands for its one argument.
type query struct {
	where string
	args  []any
}

func (q *query) and(condition string, arg any) {
	if arg != "" {
		q.where += " and " + strings.ReplaceAll(condition, "?", q.bind(arg))
	}
}

// bind returns the placeholder of a new argument.
func (q *query) bind(arg any) string {
	q.args = append(q.args, arg)
	return fmt.Sprint("$", len(q.args))
}

// search adds the condition for each word.
func (q *query) search(text, condition string) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		q.and(condition, word)
	}
}

// FindsRun reports whether a filter's words and outcome would find the run, were it stored like this.
func FindsRun(filter api.RunFilter, run wire.Run) bool {
	return finds(filter.Search, wordsOf(run)) && (filter.Outcome == "" || filter.Outcome == run.Outcome)
}

// FindsTask reports whether a search would find a task of the run, were both stored like this.
func FindsTask(search string, task wire.Task, run wire.Run) bool {
	return finds(search, wordsOfTask(task)+" "+wordsOf(run))
}

func finds(search, words string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(words, word) })
}

func page(offset, limit int) string { return fmt.Sprintf(` limit %d offset %d`, limit, offset) }
