package conventions_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/bridle/bridle/internal/testing/testkit"
)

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

// listOf names the list that has a package's codes.
func listOf(packagePath string) string {
	switch {
	case strings.Contains(packagePath, "/internal/language/"):
		return "diagnostic"
	case strings.Contains(packagePath, "/internal/apps/"):
		return "finding"
	default:
		return "message"
	}
}

// Each released code must stay, with its parameters. Only a diagnostic or a finding may have several texts.
func TestTheManualListsEachCodeWithItsTexts(t *testing.T) {
	lists, templates := map[string][]string{}, map[string]string{}
	for _, call := range messageCalls(t) {
		name := listOf(call.packagePath)
		lists[name] = append(lists[name], fmt.Sprintf("%-27s %s\n", call.code, strings.ReplaceAll(call.template, "\n", " ")))
		if name == "message" {
			assert.Equal(t, cmp.Or(templates[call.code], call.template), call.template, "%s: %s has another text elsewhere", call.place, call.code)
			templates[call.code] = call.template
		}
	}
	for name, lines := range lists {
		slices.Sort(lines)
		testkit.HoldPage(t, "docs/reference/"+name+"-codes.txt", strings.Join(slices.Compact(lines), ""))
	}
}
