package definitions

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// migrations reads the SQL that builds a connection's database.
func (c *checker) migrations(name string, database *plan.SQLConnection, n *node) {
	for _, tool := range c.goTools {
		declared := c.project.Tools[tool.Name]
		if tool.Migrations == nil || declared == nil || !declared.Go || declared.Connection != name {
			continue
		}
		owner := tool.Migrations.Name
		if !slices.ContainsFunc(database.MigrationSets, func(set plan.MigrationSet) bool { return set.Owner == owner }) {
			files := c.sqlFiles(tool.Migrations.Files, ".", c.tools[tool.Name].key)
			database.MigrationSets = append(database.MigrationSets, plan.MigrationSet{Owner: owner, Files: files})
		}
	}
	if folder := n.get("migrations"); folder.usable() {
		files := c.sqlFiles(c.files, path.Clean(folder.text), folder.at)
		database.MigrationSets = append(database.MigrationSets, plan.MigrationSet{Owner: plan.ProjectOwner, Files: files})
	}
	if folder := n.get("seed"); folder.usable() {
		database.SeedFiles = c.sqlFiles(c.files, path.Clean(folder.text), folder.at)
	}
	if n.has("setup") {
		c.forbid(n, `does not go with "setup", after which a database is no longer empty; remove one`, "seed")
	}
}

// sqlFiles reads a folder of numbered files. A fault that has no line of its own is reported where the folder is named.
func (c *checker) sqlFiles(files fs.FS, folder string, named position) []plan.SQLFile {
	found, faults := plan.ReadSQLFiles(files, folder)
	for _, fault := range faults {
		at := named
		if fault.Line > 0 {
			at = position{file: &source{name: fault.File.Path, lines: strings.Split(fault.File.Text, "\n")}, line: fault.Line, column: fault.Column}
		}
		c.fault(at, "%s", fault.Message)
	}
	return found
}

// goToolConnection checks the connection of a tool in Go, which can only be a database.
func (c *checker) goToolConnection(tool *plan.Tool, n *node) {
	named, connections := n.get("connection"), c.root.get("connections")
	connection := connections.get(tool.Connection)
	switch {
	case named == nil && slices.ContainsFunc(c.goTools, func(t GoTool) bool { return t.Name == tool.Name && t.Migrations != nil }):
		c.needs(n, "connection", "the SQL connection that holds its tables")
	case !named.usable() || connections.broken() || c.root.unknown:
	case connection == nil:
		c.fault(named.at, "unknown connection %q%s", tool.Connection, suggest(tool.Connection, value.Keys(c.project.Connections)))
	case connection.usable() && !connection.unknown && !connection.has("sql"):
		c.fault(named.at, "a tool in Go can only have an SQL connection, which %s is not", tool.Connection)
	}
}
