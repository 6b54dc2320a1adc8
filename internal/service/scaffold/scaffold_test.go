package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	before = `
-- bridle.yaml --
version: 1
connections: {db: {sql: {url: "sqlite:a.db", setup: old.sql}}}
-- old.sql --
create table notes (note text);
-- workflows/a.yaml --
name: a
steps: [{id: one, set: 1}]
-- same.md --
Unchanged.
`
	after = `
-- bridle.yaml --
version: 1
connections: {db: {sql: {url: "sqlite:a.db", migrations: new}}}
vars: {limit: 2}
-- new/1_start.sql --
create table notes (note text);
-- workflows/a.yaml --
name: a
steps: [{id: two, set: 2}]
-- same.md --
Unchanged.
`
)

type project struct {
	t   *testing.T
	dir string
}

func shipped(t *testing.T, archive string) fs.FS {
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	require.NoError(t, err)
	return files
}

func initialised(t *testing.T, archive string) project {
	p := project{t, t.TempDir()}
	require.NoError(t, Init(p.dir, shipped(t, archive)))
	return p
}

func faultsOf(files fs.FS) definitions.Diagnostics {
	_, err := definitions.Load(files)
	faults, _ := errors.AsType[definitions.Diagnostics](err)
	return faults
}

func (p project) plan(archive string, keep ...string) (*Upgrade, error) {
	return Plan(p.dir, Options{Shipped: shipped(p.t, archive), Check: faultsOf, Keep: keep})
}

// upgrade returns each change as an action and a name.
func (p project) upgrade(keep ...string) (changes []string) {
	p.t.Helper()
	u, err := p.plan(after, keep...)
	require.NoError(p.t, err)
	require.NoError(p.t, u.Apply())
	require.Empty(p.t, faultsOf(os.DirFS(p.dir)))
	for _, change := range u.Changes {
		changes = append(changes, string(change.Action)+" "+change.File)
	}
	return changes
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) edit(name, old, replacement string) {
	testkit.Edit(p.t, p.path(name), old, replacement)
}

func (p project) files() map[string]string {
	all, err := readAll(os.DirFS(p.dir))
	require.NoError(p.t, err)
	texts := map[string]string{}
	for name, content := range all {
		texts[name] = string(content)
	}
	return texts
}

func TestAnUnchangedProjectBecomesANewOne(t *testing.T) {
	p := initialised(t, before)
	assert.Equal(t, []string{"replace bridle.yaml", "add new/1_start.sql", "remove old.sql", "replace workflows/a.yaml"}, p.upgrade())
	assert.Equal(t, initialised(t, after).files(), p.files())
	assert.Empty(t, p.upgrade())
}

func TestAChangedFileIsShownUntilItIsMerged(t *testing.T) {
	p := initialised(t, before)
	p.edit("bridle.yaml", "version: 1\n", "version: 1\ntimezone: Europe/Rome\n")
	p.edit("same.md", "Unchanged", "Mine")
	own := p.files()["bridle.yaml"]
	assert.Equal(t, []string{"merge bridle.yaml", "add new/1_start.sql", "obsolete old.sql", "edited same.md", "replace workflows/a.yaml"}, p.upgrade())
	assert.Equal(t, own, p.files()["bridle.yaml"])

	u, err := p.plan(after)
	require.NoError(t, err)
	assert.Equal(t, `--- yours/bridle.yaml
+++ new/bridle.yaml
@@ -1,3 +1,3 @@
 version: 1
-timezone: Europe/Rome
-connections: {db: {sql: {url: "sqlite:a.db", setup: old.sql}}}
+connections: {db: {sql: {url: "sqlite:a.db", migrations: new}}}
+vars: {limit: 2}
`, u.Changes[0].Diff)

	p.edit("bridle.yaml", "setup: old.sql", "migrations: new")
	assert.Equal(t, []string{"remove old.sql", "edited same.md"}, p.upgrade("bridle.yaml"))
	assert.Equal(t, []string{"edited bridle.yaml", "edited same.md"}, p.upgrade())
}

func TestEditsToAnObsoleteFileStayInUse(t *testing.T) {
	p := initialised(t, before)
	p.edit("old.sql", "note text", "note text, day text")
	assert.Equal(t, []string{"merge bridle.yaml", "add new/1_start.sql", "obsolete old.sql", "replace workflows/a.yaml"}, p.upgrade())
	assert.Contains(t, p.files()["bridle.yaml"], "old.sql")
}

func TestADeletedFileStaysDeleted(t *testing.T) {
	p := initialised(t, before)
	require.NoError(t, errors.Join(os.Remove(p.path("workflows/a.yaml")), os.Remove(p.path("same.md"))))
	assert.Contains(t, p.upgrade(), "deleted workflows/a.yaml")
	assert.Empty(t, p.upgrade())
	assert.Equal(t, []string{RecordFile, "bridle.yaml", "new/1_start.sql"}, value.Keys(p.files()))
}

func TestAFileOfTheUsersIsNotReplacedByANewOneOfItsName(t *testing.T) {
	p := initialised(t, before)
	testkit.Write(t, p.dir, "-- new/1_start.sql --\nselect 1;\n")
	for range 2 {
		assert.Contains(t, p.upgrade(), "merge new/1_start.sql")
	}
	assert.Equal(t, "select 1;\n", p.files()["new/1_start.sql"])
}

func TestLineEndsAreNoChangeAndAreKept(t *testing.T) {
	p := initialised(t, before)
	for name, text := range p.files() {
		require.NoError(t, os.WriteFile(p.path(name), []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	}
	assert.Equal(t, []string{"replace bridle.yaml", "add new/1_start.sql", "remove old.sql", "replace workflows/a.yaml"}, p.upgrade())
	assert.Equal(t, "name: a\r\nsteps: [{id: two, set: 2}]\r\n", p.files()["workflows/a.yaml"])
	assert.Empty(t, p.upgrade())
}

func TestAnUpgradeThatWouldBreakTheProjectChangesNothing(t *testing.T) {
	p := initialised(t, before)
	p.edit("bridle.yaml", "version: 1\n", "version: 1\nvars: {mine: 1}\n")
	was, needsLimit := p.files(), strings.Replace(after, "set: 2", `set: "${vars.limit}"`, 1)
	u, err := p.plan(needsLimit)
	require.NoError(t, err)
	require.ErrorContains(t, u.Apply(), `workflows/a.yaml:2`)
	assert.Contains(t, u.Changes[0].Diff, "+vars: {limit: 2}")
	assert.Equal(t, was, p.files())

	p.edit("bridle.yaml", "mine: 1", "mine: 1, limit: 5")
	u, err = p.plan(needsLimit)
	require.NoError(t, err)
	require.NoError(t, u.Apply())
	assert.Contains(t, p.files()["workflows/a.yaml"], "vars.limit")
}

func TestAnUpgradeThatFailsHalfWayIsTakenBack(t *testing.T) {
	p := initialised(t, before)
	u, err := p.plan(after)
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(p.path("workflows")))
	testkit.Write(t, p.dir, "-- workflows --\nA file is in the way.\n")
	was := p.files()
	require.ErrorContains(t, u.Apply(), "cannot change workflows/a.yaml, so the upgrade was taken back")
	assert.Equal(t, was, p.files())
}

func TestAnUpgradeThatWasCutOffIsFinished(t *testing.T) {
	p := initialised(t, before)
	firstFiles, _, _ := strings.Cut(after, "-- workflows")
	testkit.Write(t, p.dir, firstFiles)
	assert.Equal(t, []string{"remove old.sql", "replace workflows/a.yaml"}, p.upgrade())
	assert.Equal(t, initialised(t, after).files(), p.files())
}

func TestWhatCannotBeUpgraded(t *testing.T) {
	for message, files := range map[string]string{
		"has no file that `starter init` has made": "",
		"use a newer starter":                      "-- bridle.sum --\nbridle project, release 999\n",
		"line 2 of bridle.sum is damaged":          "-- bridle.sum --\nbridle project, release 2\n" + hashOf(nil) + "  ../outside\n",
	} {
		p := project{t, t.TempDir()}
		testkit.Write(t, p.dir, "-- bridle.yaml --\nversion: 1\n"+files)
		_, err := p.plan(after)
		assert.ErrorContains(t, err, message)
	}
	_, err := initialised(t, before).plan(after, "bridle.yml")
	assert.ErrorContains(t, err, "bridle.yml is not a file of the built-in project")
}
