package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkConnections holds each connection to one kind, one way to sign in or to be filled, and a rate that can be kept.
func checkConnections(c *compilation) {
	for _, connection := range inFileOrder(c, &c.project.Connections) {
		c.exactlyOne(&connection.HTTP, &connection.MCP, &connection.SQL, &connection.Workspace)
		if connection.HTTP != nil {
			auth := &connection.HTTP.Auth
			c.exactlyOne(&auth.Bearer, &auth.Basic, &auth.OAuth2)
		}
		if database := connection.SQL; database != nil && c.given(&database.Setup) {
			c.forbid(`does not go with "setup", after which a database is no longer empty; remove one`, &database.Seed)
		}
		if rate := connection.Rate; rate != nil && c.usable(&rate.Per) && rate.Per == 0 {
			c.fault(c.place(&rate.Per), message.New("out_of_range", `"per" must be longer than zero`))
		}
	}
}
