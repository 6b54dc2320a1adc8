package compiler

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/protocol/message"
)

const (
	// blank overwrites an expression that YAML trips over, so that the rest can be checked.
	blank = "\uE000"
	// maxReparses bounds how often one file is parsed again.
	maxReparses = 50
)

// A clash is an expression that YAML takes for its own syntax. From and to count bytes.
type clash struct {
	from, to int
	why      string
}

func unquoted(why string) message.Message {
	return message.New("unquoted_expression", "quote this expression: {cause}", why)
}

// parseLeniently reports each expression that lacks its quotes, blanks it out, and parses again.
func (r *reporter) parseLeniently(file *source) (ast.Node, *syntaxError) {
	lines := slices.Clone(file.lines)
	document, invalid := parseYAML(lines)
	for range maxReparses {
		if invalid == nil || invalid.line > len(lines) {
			break
		}
		number, line := invalid.line, lines[invalid.line-1]
		clashes := clashesIn(line)
		for _, c := range slices.Backward(clashes) {
			blanks := strings.Repeat(blank, utf8.RuneCountInString(line[c.from:c.to]))
			lines[number-1] = lines[number-1][:c.from] + blanks + lines[number-1][c.to:]
		}
		next, nextInvalid := parseYAML(lines)
		if len(clashes) == 0 || nextInvalid != nil && nextInvalid.line == number {
			break // Quotes would not mend this line.
		}
		for _, c := range clashes {
			r.fault(position{file, number, utf8.RuneCountInString(line[:c.from]) + 1}, unquoted(c.why))
		}
		document, invalid = next, nextInvalid
	}
	return document, invalid
}

var (
	bareCEL    = regexp.MustCompile(`\b(?:if|when|verify|guard|found|holds|until|while|over): +(\S.*)$`)
	quotedText = regexp.MustCompile(`(?:^|[:,\[{-]) *("(?:[^"\\]|\\.)*"|'[^']*')`)
	inBrackets = regexp.MustCompile(`^ *(- +)*([^:]+: +)?[\[{]`)
)

func clashesIn(line string) []clash {
	if match := bareCEL.FindStringSubmatchIndex(line); match != nil && !strings.Contains(line, "${") {
		from, to := match[2], match[3]
		if end := expr.ClosingBrace(line[from:]); end >= 0 && inBrackets.MatchString(line) {
			to = from + end
		}
		if first := line[from : from+1]; strings.ContainsAny(first, `!'"[{&*`) {
			return []clash{{from, to, "YAML gives a leading " + first + " a meaning of its own"}}
		}
		return []clash{{from, to, "YAML takes its punctuation for structure"}}
	}
	return templateClashes(line)
}

func templateClashes(line string) []clash {
	quoted := quotedText.FindAllStringSubmatchIndex(line, -1)
	var clashes []clash
	for from := 0; ; {
		start := strings.Index(line[from:], "${")
		if start < 0 {
			return clashes
		}
		from += start
		to := from + 2 + expr.ClosingBrace(line[from+2:]) + 1
		switch {
		case slices.ContainsFunc(quoted, func(span []int) bool { return span[2] < from && from < span[3] }):
		case strings.Contains(line[from:to], ": "):
			clashes = append(clashes, clash{from, to, `YAML takes ": " for the end of a key`})
		case inBrackets.MatchString(line):
			clashes = append(clashes, clash{from, to, "inside {…} or […], YAML takes its braces for structure"})
		}
		from = to
	}
}
