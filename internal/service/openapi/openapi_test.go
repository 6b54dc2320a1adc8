package openapi_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/service/openapi"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var update = flag.Bool("update", false, "rewrite the files that end in .want")

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	content, err := os.ReadFile(path)
	require.NoError(tb, err)
	return content
}

func check(imported *openapi.Import, tools string) error {
	_, err := definitions.Load(fstest.MapFS{
		"bridle.yaml": {Data: []byte("version: 1\nconnections:\n" + imported.Connection)}, "tools/shop.yaml": {Data: []byte(tools)},
	})
	return err
}

var proposal = regexp.MustCompile(`(?m)^    # ((?:key|check|undo|idempotent):|  )`)

func TestADescriptionBecomesToolsThatPassTheCheck(t *testing.T) {
	for _, path := range []string{"testdata/openapi", "testdata/swagger"} {
		imported, err := openapi.Convert(read(t, path+".yaml"), openapi.Options{Connection: "shop"})
		require.NoError(t, err)
		got := imported.Connection + "\n" + imported.Files[0]
		for _, omission := range imported.LeftOut {
			got += "\n# Left out " + omission.What + ": " + omission.Why
		}
		if *update {
			require.NoError(t, os.WriteFile(path+".want", []byte(got), 0o600))
		}
		assert.Equal(t, string(read(t, path+".want")), got)
		require.NoError(t, check(imported, imported.Files[0]))
		require.NoError(t, check(imported, proposal.ReplaceAllString(imported.Files[0], "    $1")), "with every proposal taken over")
	}
}

func TestOnlyTakesANameAnIDATagOrAPath(t *testing.T) {
	for pattern, tools := range map[string]int{"shop.create_order": 1, "createOrder": 1, "ORDERS": 2, "/orders/*": 3, "*_order": 3} {
		imported, err := openapi.Convert(read(t, "testdata/openapi.yaml"), openapi.Options{Connection: "shop", Only: []string{pattern}})
		require.NoError(t, err)
		assert.Equal(t, tools, imported.Reads+imported.Writes, pattern)
	}
	_, err := openapi.Convert(read(t, "testdata/openapi.yaml"), openapi.Options{Connection: "shop", Only: []string{"orders", "ordres"}})
	require.ErrorContains(t, err, `like "ordres"`)
	_, err = openapi.Convert([]byte(`{"info": {"name": "a collection"}}`), openapi.Options{Connection: "shop"})
	require.ErrorContains(t, err, `neither "openapi: 3" nor "swagger: 2"`)
}

func TestAnImportLosesNothingThatAPersonWrote(t *testing.T) {
	dir := t.TempDir()
	const before = "version: 1\nconnections:  # ours\n\n    # the first\n    erp:\n        http: {base_url: 'http://localhost'}\n"
	testkit.Write(t, dir, "-- bridle.yaml --\n"+before)
	imported, err := openapi.Convert(read(t, "testdata/openapi.yaml"), openapi.Options{Connection: "shop"})
	require.NoError(t, err)
	added, err := imported.AddConnection(dir)
	require.NoError(t, err)
	assert.True(t, added)
	_, rest, _ := strings.Cut(before, "\n    # the")
	assert.Contains(t, string(read(t, filepath.Join(dir, "bridle.yaml"))), "\n    # the"+rest)

	large := openapi.Import{Files: []string{"a", "b"}}
	for _, i := range []*openapi.Import{&large, imported} {
		_, err = i.Save(dir, "shop", false)
		require.NoError(t, err)
	}
	assert.NoFileExists(t, filepath.Join(dir, "tools/shop.2.yaml"))
	_, err = definitions.Load(os.DirFS(dir))
	require.NoError(t, err)

	testkit.Edit(t, filepath.Join(dir, "tools/shop.yaml"), "# idempotent", "idempotent")
	_, err = imported.Save(dir, "shop", false)
	require.ErrorContains(t, err, "edited by hand")
	_, err = imported.Save(dir, "shop", true)
	require.NoError(t, err)
}

func TestAPathWithAStrayBraceIsLeftOut(t *testing.T) {
	const operations = `{get: {}, post: {requestBody: {content: {application/json: {schema: {properties: {id: {type: string}}}}}}}}`
	for _, path := range []string{"/a/{id", "/a/id}", "/a/{{id}}"} {
		imported, err := openapi.Convert([]byte("openapi: 3.0.0\npaths:\n  /b: {get: {}}\n  '"+path+"': "+operations), openapi.Options{Connection: "shop"})
		require.NoError(t, err)
		require.Len(t, imported.LeftOut, 2, path)
		assert.Equal(t, "the braces in its path do not pair", imported.LeftOut[0].Why)
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(read(f, "testdata/openapi.yaml"))
	f.Add(read(f, "testdata/swagger.yaml"))
	f.Fuzz(func(t *testing.T, description []byte) {
		if imported, err := openapi.Convert(description, openapi.Options{Connection: "shop"}); err == nil {
			assert.NotEmpty(t, imported.Files, value.JSON(imported))
		}
	})
}
