package layers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/bridle/bridle/"

// layers go from the top down. A package imports only those after it.
var layers = []string{
	"cmd/starter", "cmd/worker", "examples/refund", "internal/testkit", "internal/localtemporal",
	"internal/payables", "internal/invoice", "internal/sheet",
	"internal/cli", "internal/web", "internal/pages", "internal/pdf", "internal/triggers", "internal/telemetry", "internal/engine", "internal/datadir",
	"internal/rehearsal", "internal/study",
	"agentstep", "activities",
	"internal/tools/connect", "internal/tools/httptool", "internal/tools/sqltool", "internal/tools/mcptool", "internal/tools/workspace",
	"internal/tools", "internal/secrets", "internal/store",
	"workflows", "internal/ledger", "definitions",
	"internal/wire", "internal/plan", "internal/expr", "internal/schema", "internal/value",
}

func TestImportsPointDown(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedFiles}, module+"...")
	require.NoError(t, err)
	for _, p := range all {
		if len(p.GoFiles) == 0 {
			continue
		}
		name := strings.TrimPrefix(p.PkgPath, module)
		require.Contains(t, layers, name, "give the package its place")
		for path := range p.Imports {
			if imported, ours := strings.CutPrefix(path, module); ours {
				assert.Less(t, slices.Index(layers, name), slices.Index(layers, imported), "%s imports %s", name, imported)
			}
			if strings.HasPrefix(path, "go.temporal.io/server") {
				assert.Equal(t, "internal/localtemporal", name, "only one package links the server")
			}
		}
	}
}
