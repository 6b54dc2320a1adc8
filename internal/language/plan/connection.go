package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Connection is one outside system.
type Connection struct {
	HTTP      *HTTPConnection `json:"http,omitempty" doc:"A web API."`
	SQL       *SQLConnection  `json:"sql,omitempty" doc:"A database."`
	MCP       *MCPConnection  `json:"mcp,omitempty" doc:"An MCP server. Its tools are CONNECTION.NAME."`
	Workspace *Workspace      `json:"workspace,omitempty" doc:"A folder, with the tools CONNECTION.list, read, search, write and edit."`
	Mail      *MailConnection `json:"mail,omitempty" doc:"A mail account, with the tool CONNECTION.send."`
	Rate      *Rate           `json:"rate,omitempty" doc:"The most calls that one worker makes."`
	AtOnce    int             `json:"at_once,omitempty" doc:"The most calls that one worker has in flight. Default: 100."`
}

// DefaultAtOnce is what the widest for_each needs.
const DefaultAtOnce = 100

// Serves reports whether the tool is of the connection's kind.
func (c *Connection) Serves(t *Tool) bool {
	return c.HTTP != nil && t.HTTP != nil || c.SQL != nil && (t.SQL != nil || t.Go) || c.MCP != nil && t.MCP != "" ||
		c.Workspace != nil && (t.Command != nil || t.Files != "") || c.Mail != nil && t.Mail
}

// Rate spaces calls evenly.
type Rate struct {
	Calls int            `json:"calls" syntax:"required" doc:"How many calls."`
	Per   value.Duration `json:"per" syntax:"required" doc:"In what time."`
}

// HTTPConnection is a web API.
type HTTPConnection struct {
	BaseURL expr.Text            `json:"base_url" syntax:"required" doc:"What every tool's path is added to."`
	Headers map[string]expr.Text `json:"headers,omitempty" doc:"Sent with every request."`
	Auth    Auth                 `json:"auth,omitzero" doc:"How to sign in."`
}

// Auth has at most one way to sign in.
type Auth struct {
	Bearer expr.Text  `json:"bearer,omitempty" doc:"A token, as ${env.NAME}."`
	Basic  *BasicAuth `json:"basic,omitempty" doc:"A user and a password."`
	OAuth2 *OAuth2    `json:"oauth2,omitempty" doc:"Client credentials, which are exchanged for a token."`
}

// BasicAuth is HTTP's own scheme.
type BasicAuth struct {
	User     expr.Text `json:"user" syntax:"required" doc:"The user."`
	Password expr.Text `json:"password,omitempty" doc:"The password, as ${env.NAME}."`
}

// OAuth2 is the client credentials grant.
type OAuth2 struct {
	TokenURL     expr.Text            `json:"token_url" syntax:"required" doc:"Where tokens are issued."`
	ClientID     expr.Text            `json:"client_id" syntax:"required" doc:"The client's id."`
	ClientSecret expr.Text            `json:"client_secret" syntax:"required" doc:"Its secret, as ${env.NAME}."`
	Scopes       []string             `json:"scopes,omitempty" doc:"The scopes to ask for."`
	Params       map[string]expr.Text `json:"params,omitempty" doc:"More fields of the request, such as audience."`
}

// SQLConnection is a database.
type SQLConnection struct {
	URL        expr.Text `json:"url" syntax:"required" doc:"postgres://…, or sqlite:PATH from the project folder; ${data} is the data folder."`
	Setup      []string  `json:"setup,omitempty" doc:"Files of SQL in the project that create an SQLite database if it is missing."`
	Migrations string    `json:"migrations,omitempty" doc:"A folder of numbered SQL files, such as 001_start.sql. Each is applied once."`
	Seed       string    `json:"seed,omitempty" doc:"A folder of numbered SQL files that fill a database which had no tables, after its migrations."`

	Script string `json:"script,omitempty" syntax:"-"` // the text of Setup
	// MigrationSets has the migrations of the connection's Go tools, and then the project's own.
	MigrationSets []MigrationSet `json:"migration_sets,omitempty" syntax:"-"`
	SeedFiles     []SQLFile      `json:"seed_files,omitempty" syntax:"-"`
}

// MCPConnection is an MCP server.
type MCPConnection struct {
	Command []expr.Text          `json:"command,omitempty" doc:"The program and its arguments, started in the project folder."`
	Env     map[string]expr.Text `json:"env,omitempty" doc:"Its environment, besides PATH and HOME."`
	URL     expr.Text            `json:"url,omitempty" doc:"Where it answers over streamable HTTP."`
	Headers map[string]expr.Text `json:"headers,omitempty" doc:"Sent with every request."`
	Auth    *MCPAuth             `json:"auth,omitempty" doc:"How to sign in at the url."`
	Reads   []string             `json:"reads,omitempty" doc:"Its tools that change nothing. All others are writes."`

	Locked Listing `json:"locked,omitempty" syntax:"-"`
}

// MCPAuth has one way to sign in.
type MCPAuth struct {
	Bearer expr.Text `json:"bearer,omitempty" doc:"A token, as ${env.NAME}."`
	OAuth2 *OAuth2   `json:"oauth2,omitempty" doc:"Client credentials, which are exchanged for a token."`
}

// LockFile holds a Listing for each MCP connection.
const LockFile = "bridle.lock"

// Listing is the tools of an MCP server, by its names for them.
type Listing map[string]ListedTool

// ListedTool is what a server says of a tool, without its hints.
type ListedTool struct {
	Description string        `json:"description,omitempty"`
	Input       schema.Schema `json:"input"`
	Output      schema.Schema `json:"output,omitempty"`
}

// Workspace is a folder for file tools and commands.
type Workspace struct {
	Dir     expr.Text `json:"dir" syntax:"required" doc:"The folder, from the project folder; ${data} is the data folder."`
	Setup   string    `json:"setup,omitempty" doc:"A folder in the project that is copied there if it is missing."`
	Protect []string  `json:"protect,omitempty" doc:"Files and folders at its top that nothing may change."`
	Mounts  []string  `json:"mounts,omitempty" doc:"Absolute paths that commands can read, besides the system's programs."`
	Sandbox string    `json:"sandbox,omitempty" enum:"bubblewrap,none" doc:"With none, commands have all the worker's rights. Default: bubblewrap."`
	Memory  int       `json:"memory,omitempty" doc:"How many MB each process in the sandbox may take. Default: 2048."`

	Seed map[string][]byte `json:"seed,omitempty" syntax:"-"` // the files of Setup
}
