package compiler

import (
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// needs reports a field that is required only here, which the decoder cannot know.
func (c *compilation) needs(field part, purpose string) {
	if owner := c.owner(field); c.omitted(field) {
		c.fault(owner.at, missingKey(strconv.Quote(owner.name), c.keyOf(field), purpose))
	}
}

// forbid reports those of the fields that are given, since they have no meaning here.
func (c *compilation) forbid(why string, fields ...part) {
	for _, field := range fields {
		if n := c.node(field); n != nil {
			c.fault(n.key, message.New("misplaced_key", "{key:q} {reason}", n.name, why))
		}
	}
}

// exactlyOne reports a mapping that has none or several of the fields.
func (c *compilation) exactlyOne(fields ...part) {
	var keys []string
	given := 0
	for _, field := range fields {
		keys = append(keys, c.keyOf(field))
		if c.given(field) {
			given++
		}
	}
	if owner := c.owner(fields[0]); owner.usable() && !owner.hasUnknownKey && given != 1 {
		c.fault(owner.key, message.New("one_key_needed", "{what:q} needs one of {keys}", owner.name, value.Choices(keys)))
	}
}

func (c *compilation) atMost(field *int, limit int) {
	if *field > limit {
		c.faultIn(c.node(field), message.New("out_of_range", "{key:q} can be at most {limit}", c.keyOf(field), limit))
	}
}

// fit reports a template whose value cannot fit a schema. What names the value in messages.
func (c *compilation) fit(n *node, s schema.Schema, what string) {
	if t, typed := c.types.nodes[n]; typed {
		c.fitType(n, t.Type, s, what)
	}
}

func (c *compilation) fitType(n *node, t *expr.Type, s schema.Schema, what string) {
	switch miss := t.Misses(s); {
	case miss != "" && n.plain && n.isLiteral() && s.Is("string"):
		c.fault(n.at, message.New("schema_mismatch", "{what} {cause}; quote it", what, miss))
	case miss != "":
		c.fault(n.at, message.New("schema_mismatch", "{what} {cause}", what, miss))
	case n.isLiteral():
		if _, err := s.Fit(n.json()); err != nil {
			c.fault(n.at, message.New("schema_mismatch", "{what} does not fit its schema: {cause}", what, err))
		}
	}
}

// unknownWorkflow reports a field that names no workflow.
func (c *compilation) unknownWorkflow(field *string) {
	if n := c.node(field); n.usable() && !c.incomplete {
		c.fault(n.at, message.New("unknown_workflow", "unknown workflow {workflow:q}; {choices}", *field, suggest(*field, value.Keys(c.project.Workflows))))
	}
}

// unknownTool reports a node that names no tool.
func (c *compilation) unknownTool(n *node) {
	if n.usable() && !c.incomplete {
		c.fault(n.at, message.New("unknown_tool", "unknown tool {tool:q}; {choices}", n.text, suggest(n.text, value.Keys(c.project.Tools))))
	}
}

// unknownConnection reports a field that names no connection, unless the key connections is faulty or may be misspelt.
func (c *compilation) unknownConnection(field *string) {
	if n := c.node(field); n.usable() && !c.node(&c.project.Connections).isFaulty() && !c.node(c.project).hasUnknownKey {
		c.fault(n.at, message.New("unknown_connection", "unknown connection {connection:q}; {choices}", *field, suggest(*field, value.Keys(c.project.Connections))))
	}
}

func unknownModel(name string, valid []string) message.Message {
	return message.New("unknown_model", "unknown model {model:q}; {choices}", name, suggest(name, valid))
}

func unknownArgument(callee, name string, input schema.Schema) message.Message {
	return message.New("unknown_argument", "{callee} has no argument {argument:q}; {choices}", callee, name, suggest(name, input.Names()))
}
