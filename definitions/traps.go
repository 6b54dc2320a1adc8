package definitions

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"

	"github.com/bridle/bridle/internal/language/expr"
)

const (
	quoteAdvice = "quote this expression"
	// blank overwrites an expression that YAML trips over, so that the rest can be checked.
	blank = "\uE000"
	// maxTraps bounds how often one file is parsed again.
	maxTraps = 50
)

// A trap is an expression that YAML takes for its own syntax; from and to count bytes.
type trap struct {
	from, to int
	why      string
}

func (r *reporter) parseAroundTraps(file *source) (ast.Node, *syntaxError) {
	lines := slices.Clone(file.lines)
	document, trouble := parseYAML(lines)
	for range maxTraps {
		if trouble == nil || trouble.line > len(lines) {
			break
		}
		number, line := trouble.line, lines[trouble.line-1]
		traps := trapsIn(line)
		for _, t := range slices.Backward(traps) {
			blanks := strings.Repeat(blank, utf8.RuneCountInString(line[t.from:t.to]))
			lines[number-1] = lines[number-1][:t.from] + blanks + lines[number-1][t.to:]
		}
		next, nextTrouble := parseYAML(lines)
		if len(traps) == 0 || nextTrouble != nil && nextTrouble.line == number {
			break // the cause is another
		}
		for _, t := range traps {
			r.fault(position{file, number, utf8.RuneCountInString(line[:t.from]) + 1}, "%s: %s", quoteAdvice, t.why)
		}
		document, trouble = next, nextTrouble
	}
	return document, trouble
}

var (
	bareCEL    = regexp.MustCompile(`\b(?:if|when|verify|guard|found|holds|until|while|over): +(\S.*)$`)
	quotedText = regexp.MustCompile(`(?:^|[:,\[{-]) *("(?:[^"\\]|\\.)*"|'[^']*')`)
	inBrackets = regexp.MustCompile(`^ *(- +)*([^:]+: +)?[\[{]`)
)

func trapsIn(line string) []trap {
	if match := bareCEL.FindStringSubmatchIndex(line); match != nil && !strings.Contains(line, "${") {
		from, to := match[2], match[3]
		if end := expr.ClosingBrace(line[from:]); end >= 0 && inBrackets.MatchString(line) {
			to = from + end
		}
		if first := line[from : from+1]; strings.ContainsAny(first, `!'"[{&*`) {
			return []trap{{from, to, "YAML gives a leading " + first + " a meaning of its own"}}
		}
		return []trap{{from, to, "YAML takes its punctuation for structure"}}
	}
	return templateTraps(line)
}

func templateTraps(line string) []trap {
	quoted := quotedText.FindAllStringSubmatchIndex(line, -1)
	var traps []trap
	for from := 0; ; {
		start := strings.Index(line[from:], "${")
		if start < 0 {
			return traps
		}
		from += start
		to := from + 2 + expr.ClosingBrace(line[from+2:]) + 1
		switch {
		case slices.ContainsFunc(quoted, func(span []int) bool { return span[2] < from && from < span[3] }):
		case strings.Contains(line[from:to], ": "):
			traps = append(traps, trap{from, to, `YAML takes ": " for the end of a key`})
		case inBrackets.MatchString(line):
			traps = append(traps, trap{from, to, "inside {…} or […], YAML takes its braces for structure"})
		}
		from = to
	}
}
