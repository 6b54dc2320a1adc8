// Package conventions_test holds the whole source to rules that no linter knows.
package conventions_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/bridle/bridle/"

// layers are folders, from the top down. A package imports only from its own layer and those after it.
var layers = []string{
	"cmd", "examples", "internal/testing", "internal/storage/localtemporal",
	"internal/apps",
	"internal/frontend", "internal/service", "internal/analysis",
	"agentstep", "activities", "internal/tools", "internal/formats", "internal/storage",
	"workflows", "definitions", "internal/language/compiler",
	"internal/protocol", "internal/language", "internal/protocol/message",
}

// layerOf returns the place of the innermost folder that holds the package, or -1.
func layerOf(name string) int {
	for ; name != "."; name = path.Dir(name) {
		if i := slices.Index(layers, name); i >= 0 {
			return i
		}
	}
	return -1
}

func TestImportsPointDown(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedFiles}, module+"...")
	require.NoError(t, err)
	for _, p := range all {
		if len(p.GoFiles) == 0 {
			continue
		}
		name := strings.TrimPrefix(p.PkgPath, module)
		require.GreaterOrEqual(t, layerOf(name), 0, "give %s its place", name)
		for path := range p.Imports {
			if imported, ours := strings.CutPrefix(path, module); ours {
				assert.LessOrEqual(t, layerOf(name), layerOf(imported), "%s imports %s", name, imported)
			}
			if strings.HasPrefix(path, "go.temporal.io/server") {
				assert.Equal(t, "internal/storage/localtemporal", name, "only one package links the server")
			}
		}
	}
}
