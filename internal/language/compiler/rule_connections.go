package compiler

import (
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkConnections holds each connection to one kind, one way to sign in or to be filled, and a rate that can be kept.
func checkConnections(c *compilation) {
	for name, connection := range inFileOrder(c, &c.project.Connections) {
		c.exactlyOne(&connection.HTTP, &connection.Mail, &connection.MCP, &connection.SQL, &connection.Workspace)
		if connection.HTTP != nil {
			auth := &connection.HTTP.Auth
			c.exactlyOne(&auth.Bearer, &auth.Basic, &auth.OAuth2)
		}
		if database := connection.SQL; database != nil && c.given(&database.Setup) {
			c.forbid(`does not go with "setup", after which a database is no longer empty; remove one`, &database.Seed)
		}
		if database := connection.SQL; database != nil && c.usable(&database.Seed) && !c.given(&database.Setup) {
			c.checkSeedHasTables(name, database)
		}
		if rate := connection.Rate; rate != nil && c.usable(&rate.Per) && rate.Per == 0 {
			c.fault(c.place(&rate.Per), message.New("out_of_range", `"per" must be longer than zero`))
		}
	}
}

// checkSeedHasTables lets a connection pass that no tool uses any more.
func (c *compilation) checkSeedHasTables(name string, database *plan.SQLConnection) {
	used := slices.ContainsFunc(slices.Collect(maps.Values(c.project.Tools)), func(tool *plan.Tool) bool { return tool.Connection == name })
	if used && len(database.MigrationSets) == 0 && !c.given(&database.Migrations) {
		c.forbid(`needs tables to fill, which neither "migrations" nor a tool in Go makes here; add "migrations", or use "setup"`, &database.Seed)
	}
}
