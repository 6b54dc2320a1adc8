// Package golden reads tables of results that an earlier release gave. It has no way
// to write them: a row that fails means that the code is wrong, not the table.
package golden

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
)

// Rows returns the rows of a file whose columns are separated by tabs. Lines that start with # are comments.
func Rows(t testing.TB, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var rows [][]string
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	require.NotEmpty(t, rows, path)
	return rows
}

// Parse reads a cell that holds JSON.
func Parse[T any](t testing.TB, cell string) T {
	t.Helper()
	var v T
	require.NoError(t, value.Unmarshal([]byte(cell), &v), cell)
	return v
}

// Cell writes a result as the tables have it: as JSON, or as the error's text.
func Cell(result any, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return value.JSON(result)
}
