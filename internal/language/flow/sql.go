package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
)

var sqlToken = regexp.MustCompile(`::+\w*|:?[\pL\w$]+|\S`)

// Echoed lists the parameters that may get into the rows of a query. That is all but
// those in the last statement's outermost where, join condition and limit, which only choose rows.
func Echoed(statements []string) (names []string) {
	for i, statement := range statements {
		code := strings.TrimRight(plan.SQLCode(statement), "; \t\r\n")
		choosing := choosingOffsets(code)
		for _, parameter := range plan.Parameters(statement) {
			if i < len(statements)-1 || strings.Contains(code, ";") || !choosing[parameter.Offset] {
				names = append(names, parameter.Name)
			}
		}
	}
	return names
}

// choosingOffsets has the offsets of the tokens in the clauses that only choose rows.
func choosingOffsets(code string) map[int]bool {
	offsets := map[int]bool{}
	depth, chooses, previous := 0, false, ""
	for _, at := range sqlToken.FindAllStringIndex(code, -1) {
		token := strings.ToLower(code[at[0]:at[1]])
		switch token {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		case "where", "on", "limit":
			chooses = chooses || depth == 0 && !slices.Contains([]string{"as", ".", "distinct"}, previous)
		case ",", "select", "from", "join", "union", "intersect", "except", "values", "returning", "window", "set":
			chooses = chooses && depth > 0
		}
		offsets[at[0]], previous = chooses, token
	}
	return offsets
}
