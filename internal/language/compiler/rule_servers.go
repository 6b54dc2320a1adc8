package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkServers holds an MCP server to the keys of either a command or an address.
func checkServers(c *compilation) {
	for _, connection := range inFileOrder(c, &c.project.Connections) {
		server := connection.MCP
		if server == nil {
			continue
		}
		c.exactlyOne(&server.Command, &server.URL)
		if server.Auth != nil {
			c.exactlyOne(&server.Auth.Bearer, &server.Auth.OAuth2)
		}
		switch {
		case !c.given(&server.Command):
			c.forbid(`is for a server with "command"`, &server.Env)
		case c.usable(&server.Command) && len(server.Command) == 0:
			c.fault(c.place(&server.Command), message.New("empty_list", `"command" needs a program`))
		default:
			c.forbid(`is for a server with "url"`, &server.Headers, &server.Auth)
		}
	}
}
