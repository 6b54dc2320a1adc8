package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// maxFileSize keeps a file well below what a project's YAML may have.
const maxFileSize = 400 << 10

// Options say what to import.
type Options struct {
	Connection string
	// Only has patterns for a tool's name, or its operation's id, tag or path. Without any, all are taken.
	Only []string
}

// Import is what a description gives.
type Import struct {
	// Files are the texts of the files under tools/, the first of which is named after the connection.
	Files []string `json:"-"`
	// Connection is YAML for the connection, as far as the description tells.
	Connection string `json:"-"`
	Reads      int    `json:"reads"`
	Writes     int    `json:"writes"`
	// LeftOut says what the tools lack or do not check, and why.
	LeftOut []Omission `json:"left_out"`
}

// Omission is something of the description that was not taken over.
type Omission struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// Convert makes tools of a description in JSON or YAML.
func Convert(content []byte, options Options) (*Import, error) {
	d, err := parse(content)
	if err != nil {
		return nil, err
	}
	c := &converter{document: d, prefix: options.Connection, named: map[string]shape{}, names: map[reference]string{}, open: map[string]bool{}, report: newReport()}
	tools, err := c.tools(options.Only)
	if err != nil {
		return nil, err
	}
	result := &Import{Connection: d.connection(options.Connection)}
	p := proposer{c, map[string]*tool{}}
	for _, t := range tools {
		p.byRoute[routeOf(t.method, t.path)] = t
	}
	var entries []entry
	for _, t := range tools {
		p.proposeFor(t)
		entries = append(entries, t.entry(options.Connection))
		if t.isRead() {
			result.Reads++
		} else {
			result.Writes++
		}
	}
	if len(d.child("webhooks"))+len(d.child("x-webhooks")) > 0 {
		c.report.leaveOut("the API's webhooks", "they are no tools; declare those that you need under triggers")
	}
	result.Files, result.LeftOut = d.files(append(entries, c.usedSchemas(entries)...)), c.report.omissions()
	return result, nil
}

func (c *converter) tools(only []string) (tools []*tool, _ error) {
	const longestName = 60 // This leaves room for a number.
	taken, matched := map[string]bool{}, map[string]bool{}
	operations := c.operations()
	for _, o := range operations {
		// Every operation gets its name, so that a name does not depend on what else is imported.
		own := cmp.Or(snakeCase(o.text("operationId")), snakeCase(o.String()))
		name := c.prefix + "." + own
		name = unique(strings.TrimRight(name[:min(len(name), longestName)], "_"), func(name string) bool { return taken[name] })
		taken[name] = true
		patterns := matching(only, append(o.texts("tags"), name, own, o.text("operationId"), o.path))
		if len(only) > 0 && len(patterns) == 0 {
			continue
		}
		for _, pattern := range patterns {
			matched[pattern] = true
		}
		if t, err := c.toolOf(o, name); err != nil {
			c.report.leaveOut(o.String(), err.Error())
		} else {
			tools = append(tools, t)
		}
	}
	if i := slices.IndexFunc(only, func(pattern string) bool { return !matched[pattern] }); i >= 0 {
		return nil, fmt.Errorf("no operation has a name, id, tag or path like %q; the names are %s", only[i], value.Shorten(value.Choices(value.Keys(taken)), 300))
	}
	if len(tools) == 0 {
		return nil, fmt.Errorf("none of its %d operations can be a tool: %s", len(operations), value.Shorten(value.JSON(c.report.omissions()), 500))
	}
	return tools, nil
}

// matching returns the patterns that fit one of the names. A * also stands for slashes, and letter case does not count.
func matching(patterns, names []string) []string {
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			fits, _ := path.Match(plain(pattern), plain(name))
			return fits
		})
	})
}

// An entry is the YAML of a tool or a schema.
type entry struct {
	section string
	text    string
	yaml    any
}

func (t *tool) entry(connection string) entry {
	yaml := t.yaml(connection)
	text := "  " + t.name + ":\n" + yaml.block(4, lineWidth)
	for _, line := range t.comments {
		text += "    # " + line + "\n"
	}
	return entry{"tools", text, yaml}
}

// usedSchemas returns the shared schemas that the entries name, and those that these name.
func (c *converter) usedSchemas(entries []entry) (schemas []entry) {
	used := map[string]any{}
	var visit func(v any)
	visit = func(v any) {
		mapping, _ := v.(fields)
		if name, _ := mapping.get("$ref").(string); c.named[name].schema != nil && used[name] == nil {
			used[name] = schemaYAML(c.named[name].schema)
			visit(used[name])
		}
		for _, f := range mapping {
			visit(f.value)
		}
		list, _ := v.([]any)
		for _, item := range list {
			visit(item)
		}
	}
	for _, e := range entries {
		visit(e.yaml)
	}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		schemas = append(schemas, entry{section: "schemas", text: fields{{name, used[name]}}.block(2, lineWidth)})
	}
	return schemas
}

func (d document) files(entries []entry) (files []string) {
	info := d.child("info")
	source := fields{{"imported", cmp.Or(summaryOf(info.text("title")+" "+info.text("version")), "an API's description")}}.block(0, lineWidth)
	for len(entries) > 0 {
		var text strings.Builder
		text.WriteString(source)
		if entries[0].section != "tools" {
			text.WriteString("tools: {}\n")
		}
		for section := ""; len(entries) > 0 && text.Len() < maxFileSize; entries = entries[1:] {
			text.WriteString("\n")
			if entries[0].section != section {
				section = entries[0].section
				text.WriteString(section + ":\n")
			}
			text.WriteString(entries[0].text)
		}
		files = append(files, text.String())
	}
	return files
}
