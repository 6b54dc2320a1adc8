package expr

import "github.com/google/cel-go/common/ast"

// In a tree, indexBy and groupBy are calls with one argument: a list of objects that have these two fields.
const (
	IndexByCall = indexKeyed
	GroupByCall = groupKeyed
	KeyField    = keyField
	ItemField   = itemField
)

// Tree returns x with its macros written out, or nil if it cannot be parsed.
func (x Expr) Tree() ast.Expr {
	parsed, issues := celEnv().Parse(string(x))
	if issues.Err() != nil {
		return nil
	}
	return parsed.NativeRep().Expr()
}
