package conventions_test

import (
	"go/ast"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/go/packages"
)

// An if or a switch may declare variables of its own. What changes anything else stands on a line before it.
func TestNoConditionHidesAnAssignment(t *testing.T) {
	inspect(t, func(p *packages.Package, node ast.Node) {
		var init ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			init = node.Init
		case *ast.SwitchStmt:
			init = node.Init
		}
		declaration, ok := init.(*ast.AssignStmt)
		assert.True(t, init == nil || ok && declaration.Tok == token.DEFINE, "%s: assign, then test", p.Fset.Position(node.Pos()))
	})
}
