package compiler

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
)

// attachSQL reads the SQL that builds a connection's database.
func (c *compilation) attachSQL(connection string, database *plan.SQLConnection) {
	if c.decoded(&database.Setup) {
		for _, file := range c.node(&database.Setup).items() {
			script, _ := c.readText(file.text, file.at)
			database.Script += script + "\n;"
		}
	}
	c.attachToolMigrations(connection, database)
	if c.decoded(&database.Migrations) {
		files := c.sqlFiles(c.input.Files, path.Clean(database.Migrations), c.place(&database.Migrations))
		database.MigrationSets = append(database.MigrationSets, plan.MigrationSet{Owner: plan.ProjectOwner, Files: files})
	}
	if c.decoded(&database.Seed) {
		database.SeedFiles = c.sqlFiles(c.input.Files, path.Clean(database.Seed), c.place(&database.Seed))
	}
}

// attachToolMigrations adds the migrations of the Go tools that use a connection. Several tools may share them.
func (c *compilation) attachToolMigrations(connection string, database *plan.SQLConnection) {
	for _, goTool := range c.input.GoTools {
		tool := c.project.Tools[goTool.Name]
		if goTool.Migrations == nil || tool == nil || !tool.Go || tool.Connection != connection {
			continue
		}
		owner := goTool.Migrations.Name
		if !slices.ContainsFunc(database.MigrationSets, func(set plan.MigrationSet) bool { return set.Owner == owner }) {
			files := c.sqlFiles(goTool.Migrations.Files, ".", c.node(tool).key)
			database.MigrationSets = append(database.MigrationSets, plan.MigrationSet{Owner: owner, Files: files})
		}
	}
}

// sqlFiles reads a folder of numbered files. A fault that has no line of its own is reported where the folder is named.
func (c *compilation) sqlFiles(files fs.FS, folder string, named position) []plan.SQLFile {
	found, faults := plan.ReadSQLFiles(files, folder)
	for _, f := range faults {
		at := named
		if f.Line > 0 {
			at = position{&source{f.File.Path, strings.Split(f.File.Text, "\n")}, f.Line, f.Column}
		}
		c.fault(at, f.Message)
	}
	return found
}
