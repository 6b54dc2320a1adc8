package expr

import "github.com/google/cel-go/common/ast"

// Tree returns x with its macros written out, or nil if it cannot be parsed.
func (x Expr) Tree() ast.Expr {
	parsed, issues := celEnv().Parse(string(x))
	if issues.Err() != nil {
		return nil
	}
	return parsed.NativeRep().Expr()
}
