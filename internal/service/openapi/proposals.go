package openapi

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// A proposer reads from an API's paths how its writes might be checked and undone.
// Only a person can know whether that is so, and so each proposal is a comment.
type proposer struct {
	*converter
	// byRoute has the tools by method and path, without the names of placeholders.
	byRoute map[string]*tool
}

func routeOf(method, path string) string {
	return method + " " + strings.TrimSuffix(placeholder.ReplaceAllString(path, "{}"), "/")
}

func (p proposer) find(method, path string) *tool { return p.byRoute[routeOf(method, path)] }

func (t *tool) propose(why string, keys ...field) {
	t.comments = append(t.comments, why)
	t.comments = append(t.comments, strings.Split(strings.TrimSuffix(fields(keys).block(0, commentWidth), "\n"), "\n")...)
}

func (p proposer) proposeFor(t *tool) {
	switch {
	case t.isRead():
		p.proposePages(t)
	case t.takesKey:
		t.propose("The API takes an Idempotency-Key, which Bridle sends. If it keeps each for long enough:", field{"idempotent", true})
	case t.method == "PUT" || t.method == "DELETE":
		t.propose("If a second "+t.method+" does no harm, as HTTP means it:", field{"idempotent", true})
	}
	if t.method == "POST" {
		p.proposeForCreation(t)
	}
	if remove := p.find("DELETE", t.path); t.method == "PUT" && remove != nil {
		t.propose("If this creates the thing, and never replaces one:", field{"undo", invocation(remove, t)})
	}
}

// invocation calls a tool whose path begins with that of the write. The rest of its placeholders get the values.
func invocation(callee, write *tool, rest ...string) fields {
	var with fields
	for i, template := range append(write.pathValues(), rest...) {
		with.add(callee.pathArguments[i], template)
	}
	call := fields{{"call", callee.name}}
	call.addIfAny("with", with)
	return call
}

var tellingFields = []string{"reference", "external_id", "externalId", "number", "username", "login", "name", "title", "email"}

func (p proposer) proposeForCreation(t *tool) {
	item := strings.TrimSuffix(t.path, "/") + "/{}"
	read, list, remove := p.find("GET", item), p.find("GET", t.path), p.find("DELETE", item)
	sentFields, result := p.sentFields(t), p.fieldsOf(t.returns)
	switch {
	case read != nil && sentFields[last(read.pathArguments)] != "":
		name := sentFields[last(read.pathArguments)]
		t.propose("If it names one thing for good, and a 404 means that it is not there:", field{"key", keyOf(t, name)}, field{"check", invocation(read, t, "${"+name+"}")})
	case list != nil:
		listed := p.fieldsOf(element(p.expanded(list.returns)).child("items"))
		if i := slices.IndexFunc(tellingFields, func(name string) bool { return sentFields[name] != "" && listed[name] != nil }); i >= 0 {
			name, matches := tellingFields[i], "(r, r."+tellingFields[i]+" == "+sentFields[tellingFields[i]]+")"
			check := append(invocation(list, t), field{"found", "result.exists" + matches}, field{"result", "${result.filter" + matches + "[0]}"})
			t.propose("If no two have the same "+name+", and "+list.name+" lists them all:", field{"key", keyOf(t, sentFields[name])}, field{"check", check})
		}
	}
	if remove == nil {
		return
	}
	switch id := last(remove.pathArguments); {
	case result[id] != nil:
		t.propose("If deleting takes it back:", field{"undo", invocation(remove, t, "${result."+id+"}")})
	case sentFields[id] != "":
		t.propose("If deleting takes it back:", field{"undo", invocation(remove, t, "${"+sentFields[id]+"}")})
	case result["id"] != nil && strings.HasSuffix(strings.ToLower(id), "id"):
		t.propose("If deleting takes it back:", field{"undo", invocation(remove, t, "${result.id}")})
	}
}

func last(names []string) string { return names[len(names)-1] }

func (t *tool) pathValues() (templates []string) {
	for _, name := range t.pathArguments {
		templates = append(templates, "${args."+name+"}")
	}
	return templates
}

func keyOf(t *tool, read string) string {
	return strings.Join(append(t.pathValues(), "${"+read+"}"), "/")
}

func (p proposer) fieldsOf(s value.Object) element { return element(p.expanded(s)).child("properties") }

// sentFields has, by their names, the expressions that read the fields of a write's body.
func (p proposer) sentFields(t *tool) map[string]string {
	reads := map[string]string{}
	for name := range p.fieldsOf(t.body) {
		if isIdentifier(name) {
			reads[name] = "args.body." + name
		}
	}
	form, _ := t.http.get("form").(fields)
	for _, f := range form {
		reads[f.name] = strings.Replace(strings.Trim(value.Text(f.value), "${}"), ".?", ".", 1)
	}
	return reads
}

// proposePages tells of a list that is cut short as it stands.
func (p proposer) proposePages(t *tool) {
	i := slices.IndexFunc(t.query, func(f field) bool {
		return slices.Contains([]string{"page", "offset", "skip", "cursor", "after", "starting_after", "page_token"}, snakeCase(f.name))
	})
	if i < 0 {
		return
	}
	name := t.query[i].name
	next := map[string]string{"page": "${page + 1}", "offset": "${count}", "skip": "${count}"}[snakeCase(name)]
	if next == "" || !slices.Contains(typesOf(p.expanded(t.returns)), "array") {
		t.comments = append(t.comments, `This gives one page. To get all, add "pages" under http.`)
		return
	}
	t.propose("This gives one page. To get all, add under http:", field{"pages", fields{{"items", "response.body"}, {"query", fields{{name, next}}}}})
}
