package plan

import "regexp"

// Parameter is a :name in SQL. Offset counts bytes up to the colon.
type Parameter struct {
	Name   string
	Offset int
}

// The first choices skip strings, quoted names, comments and casts.
var sqlTokens = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/|\$\$.*?\$\$)|::+\w*|:([A-Za-z_]\w*)`)

// Parameters lists the parameters of a statement in order.
func Parameters(query string) []Parameter {
	var parameters []Parameter
	for _, match := range sqlTokens.FindAllStringSubmatchIndex(query, -1) {
		if match[2] >= 0 {
			parameters = append(parameters, Parameter{query[match[2]:match[3]], match[0]})
		}
	}
	return parameters
}
