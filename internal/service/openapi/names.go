package openapi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	wordStart = regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	notInWord = regexp.MustCompile(`[^A-Za-z\d]+`)
)

// snakeCase turns adminCreateUser and admin/create-user into admin_create_user.
func snakeCase(name string) string {
	return strings.ToLower(strings.Trim(notInWord.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}${3}_${2}${4}"), "_"), "_"))
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func isIdentifier(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(expr.Keywords, name)
}

// argumentName returns a parameter's name as an expression can write it.
func argumentName(parameter string) string {
	switch name := snakeCase(parameter); {
	case isIdentifier(parameter):
		return parameter
	case isIdentifier(name):
		return name
	default:
		return "the_" + name
	}
}

var markup = regexp.MustCompile(`\[([^]]*)]\([^)]*\)|[*]{2}|</?\w+>`)

// summaryOf returns the first sentence of a description.
func summaryOf(description string) string {
	const longest = 160
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	text := strings.Join(strings.Fields(markup.ReplaceAllString(paragraph, "$1")), " ")
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		text = text[:end[0]+len(".")+2]
	}
	return value.Shorten(text, longest)
}

var sentenceEnd = regexp.MustCompile(`[a-z]{2}\. [A-Z]`)
