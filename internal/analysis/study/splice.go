package study

import (
	"errors"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
)

// Splice returns the text of a file with a shortcut as the last key of the mapping that begins at a place.
// Every line of the file stays as it is. It fails for a mapping that is written in braces.
func Splice(file string, at plan.Place, shortcut string) (string, error) {
	lineEnd := "\n"
	if strings.Contains(file, "\r\n") {
		lineEnd = "\r\n"
	}
	lines := strings.SplitAfter(strings.TrimSuffix(file, lineEnd)+lineEnd, "\n")
	indent := strings.Repeat(" ", at.Column-1)
	if at.Line > len(lines) || !strings.HasPrefix(lines[at.Line-1], indent) || strings.HasPrefix(lines[at.Line-1], indent+"{") {
		return "", errors.New("its step is written in braces; write that with a key on each line")
	}
	end := at.Line
	for i := at.Line; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if text != "" && strings.HasPrefix(lines[i], indent) {
			end = i + 1
		} else if text != "" && !strings.HasPrefix(text, "#") {
			break
		}
	}
	return strings.Join(slices.Insert(lines, end, indent+strings.ReplaceAll(shortcut, "\n", lineEnd+indent)+lineEnd), ""), nil
}
