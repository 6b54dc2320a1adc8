package definitions

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

const maxPages = 10_000

var responseType = expr.ObjectOf(expr.Fields{"ok": expr.Bool, "status": expr.Number, "headers": expr.MapOf(expr.String), "body": expr.Any})

// transport checks how a tool reaches its connection.
func (c *checker) transport(tool *plan.Tool, n *node, scope expr.Scope) {
	if tool.Go {
		c.forbid(n, "is not for a tool in Go", "http", "sql", "mcp", "command", "outcomes")
		c.goToolConnection(tool, n)
		return
	}
	if tool.Connection == "" {
		c.needs(n, "connection", "an entry of connections")
	}
	connections := c.root.get("connections")
	connection := connections.get(tool.Connection)
	if named := n.get("connection"); connection == nil && named.usable() && !connections.broken() && !c.root.unknown {
		c.fault(named.at, "unknown connection %q%s", tool.Connection, suggest(tool.Connection, value.Keys(c.project.Connections)))
	}
	for kind, wanted := range callKeys {
		others := slices.DeleteFunc(slices.Sorted(maps.Values(callKeys)), func(key string) bool { return key == wanted })
		if connection.has(kind) && slices.ContainsFunc(others, n.has) {
			c.forbid(n, "does not fit connection "+tool.Connection+", which is "+kind, others...)
		} else if connection.has(kind) && tool.MCP == "" {
			c.needs(n, wanted, "what to send to connection "+tool.Connection)
		}
	}

	switch {
	case n.get("http").usable():
		c.request(tool, n.get("http"), scope)
	case n.get("command").usable():
		c.command(tool, n.get("command"), scope)
	case tool.SQL != nil:
		c.forbid(n, "is not for SQL, whose errors have their kinds", "outcomes")
		for i, query := range tool.SQL.Query {
			c.query(query, tool, n.get("sql").get("query").item(i))
		}
	}
	for i, rule := range tool.Outcomes {
		c.outcome(rule, tool, n.get("outcomes").item(i), scope.With("response", responseType))
	}
}

func (c *checker) outcome(rule *plan.Outcome, tool *plan.Tool, n *node, scope expr.Scope) {
	c.condition(n.get("when"), scope)
	c.template(n.get("message"), scope)
	switch {
	case !n.get("then").usable():
	case rule.Then != plan.OK:
		c.forbid(n, "is for an outcome with then: ok", "result")
	case n.has("result") && (tool.HTTP == nil || tool.HTTP.Pages == nil):
		c.fit(n.get("result"), tool.Returns, "the outcome's result", scope)
	}
}

func (c *checker) request(tool *plan.Tool, n *node, scope expr.Scope) {
	for name, part := range n.entries() {
		if name != "pages" {
			c.template(part, scope)
		}
	}
	pieces, _ := tool.HTTP.Path.Pieces()
	if slices.ContainsFunc(pieces, func(piece expr.Piece) bool { return strings.ContainsAny(piece.Plain, "?#") }) {
		c.fault(n.place("path"), `a path cannot hold ? or #; put parameters under "query"`)
	}
	if n.has("body") {
		c.forbid(n, `does not go with "body"; remove one`, "form")
	}

	pages := n.get("pages")
	if tool.Effect == plan.Write {
		c.forbid(n, "is only for a tool with effect read", "pages")
	}
	if !pages.usable() {
		return
	}
	scope = scope.With("response", responseType)
	c.bare(pages.get("items"), expr.KindList, scope)
	scope = scope.With("items", expr.ListOf(expr.Any)).With("page", expr.Number).With("count", expr.Number)
	c.condition(pages.get("while"), scope)
	c.template(pages.get("query"), scope)
	c.template(pages.get("link"), scope)
	if pages.has("query") {
		c.forbid(pages, `does not go with "query"; remove one`, "link")
	}
	c.atMost(pages.get("max"), tool.HTTP.Pages.Max, maxPages)
}

var (
	shell      = regexp.MustCompile(`^(ba|da|z|k)?sh$`)
	scriptFlag = regexp.MustCompile(`^-\w*c$`)
)

func (c *checker) command(tool *plan.Tool, n *node, scope expr.Scope) {
	c.template(n, scope)
	if tool.Returns == nil {
		text := value.Object{"type": "string"}
		tool.Returns = schema.Object(value.Object{"exit_code": value.Object{"type": "integer"}, "stdout": text, "stderr": text}, "exit_code", "stdout", "stderr")
	}
	argv, words := n.get("argv"), tool.Command.Argv
	if !argv.usable() {
		return
	}
	if !isLiteral(argv.item(0)) {
		c.fault(argv.at, `"argv" must begin with the name of a program, which no argument can change`)
		return
	}
	for i := 2; i < len(words) && shell.MatchString(path.Base(string(words[0]))); i++ {
		pieces, _ := words[i].Pieces()
		mixed := !expr.Alone(pieces) && slices.ContainsFunc(pieces, func(piece expr.Piece) bool { return piece.Expr != "" })
		if scriptFlag.MatchString(string(words[i-1])) && mixed {
			c.fault(argv.item(i).at, `the shell would run what is filled in here; write "$1" in the script, and add sh and the value to argv`)
		}
	}
}

func (c *checker) query(query string, tool *plan.Tool, n *node) {
	offset := func(bytes int) position { return n.inside(len([]rune(query[:bytes]))) }
	if at := strings.Index(query, "${"); at >= 0 {
		c.fault(offset(at), "SQL takes bound parameters only; write :name for the argument name")
	}
	for _, parameter := range plan.Parameters(query) {
		if tool.Input != nil && !slices.Contains(tool.Input.Names(), parameter.Name) {
			c.fault(offset(parameter.Offset), "%s has no argument %q%s", tool.Name, parameter.Name, suggest(parameter.Name, tool.Input.Names()))
		}
	}
}
