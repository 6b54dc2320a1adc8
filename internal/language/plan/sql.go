package plan

import (
	"regexp"
	"strings"
)

// Parameter is a :name in SQL. Offset counts bytes up to the colon.
type Parameter struct {
	Name   string
	Offset int
}

var (
	quotedOrComment = regexp.MustCompile(strings.Join([]string{
		`\b[eE]'(?s:[^'\\]|\\.|'')*'`, // PostgreSQL's string with escapes
		`'[^']*'`, `"[^"]*"`, "`[^`]*`", `--.*`, `(?s:/\*.*?\*/)`,
		`\B(\$(?:[A-Za-z_]\w*)?\$)`, // a tag, which quotes all up to its next use
	}, "|"))
	commit          = regexp.MustCompile(`(?i)(?:^|;)\s*(?:commit|end)\b`)
	castOrParameter = regexp.MustCompile(`::+\w*|:([A-Za-z_]\w*)`)
)

// SQLCode blanks out strings, quoted names and comments. What is left keeps its offsets.
func SQLCode(text string) string {
	var code strings.Builder
	for {
		match := quotedOrComment.FindStringSubmatchIndex(text)
		if match == nil {
			return code.String() + text
		}
		start, end := match[0], match[1]
		if isTag := match[2] >= 0; isTag {
			_, rest, _ := strings.Cut(text[end:], text[start:end])
			end = len(text) - len(rest)
		}
		code.WriteString(text[:start] + strings.Repeat(" ", end-start))
		text = text[end:]
	}
}

// Commits reports whether SQL may end the transaction that it runs in.
func Commits(query string) bool { return commit.MatchString(SQLCode(query)) }

// Parameters lists the parameters of a statement in order.
func Parameters(query string) []Parameter {
	var parameters []Parameter
	for _, match := range castOrParameter.FindAllStringSubmatchIndex(SQLCode(query), -1) {
		if match[2] >= 0 {
			parameters = append(parameters, Parameter{query[match[2]:match[3]], match[0]})
		}
	}
	return parameters
}

// ReplaceParameters returns the statement with each parameter written as spell says.
func ReplaceParameters(query string, spell func(Parameter) string) string {
	var statement strings.Builder
	end := 0
	for _, p := range Parameters(query) {
		statement.WriteString(query[end:p.Offset] + spell(p))
		end = p.End()
	}
	return statement.String() + query[end:]
}

// End is the offset of what follows the parameter.
func (p Parameter) End() int { return p.Offset + len(":"+p.Name) }
