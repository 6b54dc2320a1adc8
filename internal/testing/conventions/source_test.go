package conventions_test

import (
	"go/ast"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// source is the module's own code with its types, without the tests. It leaves out
// what links Temporal's server, which the race detector would have to build again.
var source = sync.OnceValues(func() ([]*packages.Package, error) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName}, module+"...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range all {
		if !strings.HasPrefix(p.PkgPath, module+"cmd/") && p.Name != "localtemporal" {
			paths = append(paths, p.PkgPath)
		}
	}
	return packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}, paths...)
})

// inspect calls visit with each node of the source.
func inspect(t *testing.T, visit func(*packages.Package, ast.Node)) {
	t.Helper()
	all, err := source()
	require.NoError(t, err)
	require.NotEmpty(t, all)
	for _, p := range all {
		require.Empty(t, p.Errors)
		for _, file := range p.Syntax {
			for node := range ast.Preorder(file) {
				visit(p, node)
			}
		}
	}
}
