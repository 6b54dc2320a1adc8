package conventions_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/bridle/bridle/internal/testing/testkit"
)

var update = flag.Bool("update", false, "write the list of message codes anew")

var (
	codeForm    = regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`)
	placeholder = regexp.MustCompile(`\{([a-z_]+)(?::q)?\}`)
)

// A messageCall is a call of message.New, or of any function that ends in the same parameters.
type messageCall struct {
	place, packagePath string
	code, template     string
	values             int
}

func messageCalls(t *testing.T) (calls []messageCall) {
	t.Helper()
	inspect(t, func(p *packages.Package, node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || call.Ellipsis.IsValid() { // which only passes its own arguments on
			return
		}
		signature, ok := p.TypesInfo.TypeOf(call.Fun).(*types.Signature)
		if !ok || !signature.Variadic() {
			return
		}
		first := signature.Params().Len() - 3
		if first < 0 || signature.Params().At(first).Type().String() != module+"internal/protocol/message.Code" {
			return
		}
		place := p.Fset.Position(call.Pos()).String()
		code, template := p.TypesInfo.Types[call.Args[first]].Value, p.TypesInfo.Types[call.Args[first+1]].Value
		if assert.True(t, code != nil && template != nil, "%s: the code and the template must be constants", place) {
			calls = append(calls, messageCall{place, p.PkgPath, constant.StringVal(code), constant.StringVal(template), len(call.Args) - first - 2})
		}
	})
	require.NotEmpty(t, calls)
	return calls
}

func TestEachMessageHasAValueForEachPlaceholder(t *testing.T) {
	for _, call := range messageCalls(t) {
		names := map[string]bool{}
		for _, found := range placeholder.FindAllStringSubmatch(call.template, -1) {
			names[found[1]] = true
		}
		assert.Len(t, names, call.values, call.place)
		assert.Regexp(t, codeForm, call.code, call.place)
	}
}

// Diagnostics and the findings of applications have codes of their own, which their docs list.
func TestTheDocsListEachCodeOfTheEngineWithItsOneText(t *testing.T) {
	templates := map[string]string{}
	for _, call := range messageCalls(t) {
		if strings.Contains(call.packagePath, "/internal/language/") || strings.Contains(call.packagePath, "/internal/apps/") {
			continue
		}
		assert.Equal(t, cmp.Or(templates[call.code], call.template), call.template, "%s: %s has another text elsewhere", call.place, call.code)
		templates[call.code] = call.template
	}
	var list strings.Builder
	for _, code := range slices.Sorted(maps.Keys(templates)) {
		fmt.Fprintf(&list, "%-27s %s\n", code, templates[code])
	}

	path := filepath.Join(testkit.Root(t), "docs", "message-codes.txt")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(list.String()), 0o600))
	}
	listed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(listed), list.String(), "run this test with -update, and keep each released code with its parameters")
}
