package definitions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/expr"
	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/schema"
	"github.com/bridle/bridle/internal/value"
)

const defaultToolTime = value.Duration(30 * time.Second)

var toolName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,63}$`)

func noFields() schema.Schema { return schema.Object(nil) }

func (c *checker) allTools() {
	offered := map[string]string{}
	for _, name := range value.Keys(c.project.Tools) {
		tool, n := c.project.Tools[name], c.tools[name]
		tool.Name, tool.Timeout = name, cmp.Or(tool.Timeout, defaultToolTime)
		if !n.has("input") && n.usable() && !n.unknown {
			tool.Input = noFields()
		}
		if !toolName.MatchString(name) {
			c.fault(n.key, "a tool's name is up to 64 letters, digits, dots, dashes and underscores, starting with a letter")
		} else if slices.Contains(plan.HarnessTools, plan.ModelName(name)) {
			c.fault(n.key, "agents have a tool %s of their own; rename this one", plan.ModelName(name))
		} else if twin := offered[plan.ModelName(name)]; twin != "" {
			c.fault(n.key, "a model would see both %s and %s as %s; rename one", twin, name, plan.ModelName(name))
		}
		offered[plan.ModelName(name)] = name
	}
	for _, name := range value.Keys(c.project.Tools) {
		tool, n := c.project.Tools[name], c.tools[name]
		if !n.usable() {
			continue
		}
		scope := c.base.With("args", expr.FromSchema(tool.Input))
		if !n.inGo {
			c.transport(tool, n, scope)
		}
		switch tool.Effect {
		case plan.Read:
			c.forbid(n, "is only for a tool with effect write", "settle", "key", "check", "idempotent", "undo")
		case plan.Write:
			c.write(tool, n, scope)
		}
	}
}

func (c *checker) transport(tool *plan.Tool, n *node, scope expr.Scope) {
	c.needs(n, "connection", "an entry of connections")
	connections := c.root.get("connections")
	connection := connections.get(tool.Connection)
	if named := n.get("connection"); connection == nil && named.usable() && !connections.broken() && !c.root.unknown {
		c.fault(named.at, "unknown connection %q%s", tool.Connection, suggest(tool.Connection, value.Keys(c.project.Connections)))
	}
	for kind, other := range map[string]string{"http": "sql", "sql": "http"} {
		if connection.has(kind) && n.has(other) {
			c.forbid(n, "does not fit connection "+tool.Connection+", which is "+kind, other)
		} else if connection.has(kind) {
			c.needs(n, kind, "what to send to connection "+tool.Connection)
		}
	}
	c.template(n.get("http"), scope)
	if path := n.get("http").get("path"); path.usable() {
		pieces, _ := tool.HTTP.Path.Pieces()
		if slices.ContainsFunc(pieces, func(piece expr.Piece) bool { return strings.ContainsAny(piece.Plain, "?#") }) {
			c.fault(path.at, `a path cannot hold ? or #; put parameters under "query"`)
		}
	}
	if tool.SQL != nil {
		for i, query := range tool.SQL.Query {
			c.query(query, tool, n.get("sql").get("query").item(i))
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

func (c *checker) write(tool *plan.Tool, n *node, scope expr.Scope) {
	if !n.has("settle") {
		tool.Settle = defaultToolTime
	}
	c.template(n.get("key"), scope)
	if key := n.get("key"); isLiteral(key) {
		c.warn(key.at, "this key never changes, so %s is written once and never again; build it from ${args}", tool.Name)
	}
	if check := n.get("check"); check.usable() {
		c.needs(check, "call", "the read that looks for the write")
		_, seen := c.call(check, plan.Read, scope)
		if seen.Kind == expr.KindList {
			c.needs(check, "found", "a list can be empty; write size(result) > 0")
		}
		c.condition(check.get("found"), scope.With("result", seen))
		if result := check.get("result"); result != nil {
			c.fit(result, tool.Returns, "the check's result", scope.With("result", seen))
		} else if miss := seen.Misses(tool.Returns); miss != "" {
			c.needs(check, "result", "what its tool returns stands in for the result of "+tool.Name+", and "+miss)
		}
	} else if check == nil && !tool.Idempotent && !n.unknown {
		c.warn(n.key, "write %s has neither check nor idempotent: if a send gets no clear answer, "+
			"it is not repeated, and the run waits until a person says whether it happened", tool.Name)
	}
	if undo := n.get("undo"); undo.usable() {
		c.needs(undo, "call", "the write that takes this one back")
		c.call(undo, plan.Write, scope.With("result", expr.FromSchema(tool.Returns)))
	}
}
