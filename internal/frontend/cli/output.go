package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/bridle/bridle/internal/language/value"
)

// emit prints a result as JSON or for people.
func (a *app) emit(v any, forPeople func() string) {
	if a.json {
		fmt.Fprintln(a.out, value.JSON(v))
	} else {
		a.print(forPeople())
	}
}

func emitAll[T any](a *app, all []T, ifNone string, header []string, row func(T) []string) {
	var rows [][]string
	for _, v := range all {
		if a.json {
			a.emit(v, nil)
		} else {
			rows = append(rows, row(v))
		}
	}
	if len(all) == 0 {
		a.say("%s", ifNone)
	} else if !a.json {
		a.print(table(header, rows))
	}
}

func (a *app) print(text string) { fmt.Fprintln(a.out, printable(text)) }

// printable keeps a supplier's or a model's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return ' '
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func table(header []string, rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(header, "\t"))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = oneLine(cell)
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a Builder takes everything
	return trailingSpace.ReplaceAllString(strings.TrimSuffix(text.String(), "\n"), "")
}

var trailingSpace = regexp.MustCompile(`(?m) +$`)

func indented(v any) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(value.JSON(v)), "", "  ") // it is valid
	return text.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func moment(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// word quotes text for a shell.
func word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// program is how to call the starter, which the worker has beside it.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/starter"
	}
	if folder, isWorker := strings.CutSuffix(os.Args[0], "worker"); isWorker {
		return word(folder + "starter")
	}
	return word(os.Args[0])
}

// invocation is how to call the starter again on the same project and data.
func (a *app) invocation() string {
	command := program()
	if a.projectFlag != "" {
		command += " --project " + word(a.projectFlag)
	}
	if a.dataFlag != "" {
		command += " --data " + word(a.dataFlag)
	}
	return command
}
