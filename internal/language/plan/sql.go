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
	quotedOrComment = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/|\$\$.*?\$\$)`)
	castOrParameter = regexp.MustCompile(`::+\w*|:([A-Za-z_]\w*)`)
)

// sqlCode blanks out strings, quoted names and comments. What is left keeps its offsets.
func sqlCode(text string) string {
	return quotedOrComment.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat(" ", len(found)) })
}

// Parameters lists the parameters of a statement in order.
func Parameters(query string) []Parameter {
	var parameters []Parameter
	for _, match := range castOrParameter.FindAllStringSubmatchIndex(sqlCode(query), -1) {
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
