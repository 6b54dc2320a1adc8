package workflows_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// mark is in every untrusted value of a marked project, and in no other.
const mark = "MARKED"

const markedSettings = `-- empty.sql --
create table unused (n integer);
-- bridle.yaml --
version: 1
vars: {own: {a: own, b: own}}
models: {default: {base_url: "%s", model: any}}
connections:
  web: {http: {base_url: "%s"}}
  db: {sql: {url: "sqlite:${data}/marked.db", setup: empty.sql}}
triggers:
  - {webhook: hook, secret: "${env.SECRET}", workflow: main, with: {given: {a: "${body.a}", b: own}}}
policy:
  - {tools: ["always*"], then: approve}
  - {tools: ["sometimes*"], when: size(args.note) > 1000, then: approve}
  - {tools: ["*"], then: allow}
tools:
  news: {effect: read, connection: web, untrusted: true, http: {method: GET, path: /marked}}
  broken: {effect: read, connection: web, http: {method: GET, path: /broken}}
  closed: {effect: read, connection: web, untrusted: true, http: {method: GET, path: /marked}, returns: {type: object, properties: {a: {enum: [own]}, b: string}}}
  look_up: {effect: read, connection: web, input: &key {key: string}, http: &own {method: GET, path: /own}}
  repeat: {effect: read, connection: web, input: {a: string}, http: {method: POST, path: /echo, body: {a: "${args.a}", b: own}}}
  reshape: {effect: read, connection: web, input: *key, http: *own, outcomes: [{when: response.ok, then: ok, result: {a: "${args.key}", b: "${response.body.b}"}}]}
  select: {effect: read, connection: db, input: *key, sql: {query: "select :key as a, 'own' as b", rows: one}}
  where: {effect: read, connection: db, input: *key, sql: {query: "select 'own' as a, 'own' as b where :key > ''", rows: one}}
  store: {effect: write, connection: web, input: *key, idempotent: true, http: &store {method: POST, path: /echo, body: {a: "${args.key}", b: own}}}
  found: {effect: write, connection: web, input: *key, lookup: true, http: *own, check: {call: news, first: true, result: {a: "${result.a}", b: own}}}
`

// A markedProject is a random project. Each of its values is a pair of the texts a and b, and each payment has a tool of its own.
type markedProject struct {
	dice      *rand.Rand
	names     int
	payments  []string
	tools     string
	workflows string
}

func newMarkedProject(seed uint64) *markedProject {
	p := &markedProject{dice: rand.New(rand.NewPCG(seed, 0)), payments: []string{"always0", "sometimes0"}} // A rule must match some tool.
	main := p.block([]string{"vars.own", "input.given", "{'a': input.mail.subject, 'b': 'own'}"}, 8, 2)
	main["steps"] = append(main["steps"].([]any), value.Object{"id": "end", "fail": "all is undone"})
	p.workflow("main", value.Object{"steps": main["steps"], "undo_on_failure": true})
	return p
}

// archive returns the files, in which the account of these payments is trusted.
func (p *markedProject) archive(modelURL, webURL string, guarded []string) string {
	text := fmt.Sprintf(markedSettings, modelURL, webURL) + p.tools
	for _, name := range p.payments {
		trusted := ""
		if slices.Contains(guarded, name) {
			trusted = ", trusted: [iban]"
		}
		text += fmt.Sprintf(`  %s: {effect: write, connection: web, idempotent: true, input: {iban: string, note: string}, http: {method: POST, path: /pay/%[1]s, body: "${args.iban}"}%s}`+"\n", name, trusted)
	}
	return text + p.workflows
}

func (p *markedProject) name(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

func (p *markedProject) oneOf(choices ...string) string { return choices[p.dice.IntN(len(choices))] }

func (p *markedProject) workflow(name string, body value.Object) {
	input := value.Object{"given": "object", "mail": value.Object{"type": "mail", "optional": true}}
	p.workflows += fmt.Sprintf("-- workflows/%s.yaml --\n%s\n", name, value.JSON(value.Merge(body, value.Object{"name": name, "input": input})))
}

func filledIn(x string) string { return "${" + x + "}" }

// pair returns an expression for a pair, most often from the last of those that are seen.
func (p *markedProject) pair(seen []string) string {
	a, b := "dyn("+p.oneOf(seen[len(seen)-1], p.oneOf(seen...))+")", "dyn("+p.oneOf(seen...)+")"
	if p.dice.IntN(2) == 0 {
		return a
	}
	return strings.NewReplacer("$A", a, "$B", b).Replace(p.oneOf(
		"{'a': $A.b, 'b': $A.a}", "{'a': $A.a, 'b': $B.b}", "(size($B.a) > 4 ? $A : $B)", "[$A, $B].reverse()[1]", "([$A] + [$B]).filter(x, x.a != '')[0]",
		"[$A].map(x, {'a': x.b, 'b': x.a})[0]", "[$B, $A].sortBy(x, x.a)[0]", "cel.bind(y, $A, {'a': $B.a, 'b': y.a})", "[[$A], [$B]].flatten()[0]",
		"[$A].indexBy(x, $B.a)[$B.a]", "[$A].groupBy(x, 'k').k[0]", "dyn({'k': $A})[?'other'].orValue($B)", "parseJson(toJson($A))",
	))
}

func (p *markedProject) text(seen []string) string {
	return filledIn(strings.NewReplacer("$A", p.pair(seen), "$B", p.pair(seen)).Replace(p.oneOf(
		"$A.a", "$A.a", "$A.a", "$A.b", "$A['a']", "$A.?b.orValue('')", "$A.a.trim()", "$A.b + $B.b", "$A[size($B.a) > 4 ? 'a' : 'b']",
		"{$A.a: 1}.map(key, key)[0]", "[$A].indexBy(x, x.a).map(key, key)[0]", "$A.a.split('-').join('+')", "string($A.a == $B.a)", "[$A.a, $B.b].min()",
	)))
}

func (p *markedProject) payment() string {
	p.payments = append(p.payments, p.name(p.oneOf("pay", "pay", "pay", "pay", "sometimes", "always")))
	return p.payments[len(p.payments)-1]
}

func (p *markedProject) paying(iban string, seen []string) value.Object {
	return value.Object{"id": p.name("p"), "call": p.payment(), "with": value.Object{"iban": iban, "note": p.text(seen)}, "on_error": value.Object{"result": nil}}
}

// block has steps, each with a payment from its value.
func (p *markedProject) block(seen []string, length, depth int) value.Object {
	steps := []any{p.paying(p.text(seen), seen)}
	for range length {
		id := p.name("s")
		added, pair := p.steps(id, seen, depth)
		added[len(added)-1].(value.Object)["id"] = id
		seen = append(slices.Clip(seen), "steps."+id+pair)
		steps = append(append(steps, added...), p.paying(filledIn(seen[len(seen)-1]+p.oneOf(".a", ".a", ".b")), seen))
	}
	return value.Object{"steps": steps, "result": filledIn(p.pair(seen))}
}

var pairOutput = value.Object{"a": "string", "b": value.Object{"type": "string", "enum": []any{"own"}}}

// steps returns a step without its id, after any that it needs, and where in its value a pair is.
func (p *markedProject) steps(id string, seen []string, depth int) (steps []any, pair string) {
	if depth > 0 && p.dice.IntN(2) == 0 {
		return p.nesting(id, seen, depth-1)
	}
	var step value.Object
	switch kind := p.oneOf("set", "read", "read", "read", "news", "error", "model", "agent", "ask", "undo", "file", "event"); kind {
	case "set":
		step = value.Object{"set": value.Object{"a": "to " + p.text(seen), "b": p.text(seen)}}
	case "read":
		tool, argument := p.oneOf("look_up", "repeat", "reshape", "select", "where", "store", "found"), "key"
		if tool == "repeat" {
			argument = "a"
		}
		step = value.Object{"call": tool, "with": value.Object{argument: p.text(seen)}}
	case "news":
		step = value.Object{"call": "news"}
	case "error":
		seen = append(slices.Clip(seen), "{'a': error.message, 'b': error.kind}")
		step = value.Object{"call": p.oneOf("broken", "broken", "closed"), "on_error": p.block(seen, 0, 0)}
	case "model":
		step = value.Object{"model": value.Object{"prompt": "Answer.", "use": p.oneOf("default", "default", "person"), "output": pairOutput}}
	case "agent":
		step = p.agent(seen)
	case "ask":
		step = value.Object{"ask": value.Object{"title": "Answer.", "output": pairOutput, "prefill": value.Object{"a": p.text(seen)}}}
	case "undo":
		tool := p.name("hold")
		p.tools += fmt.Sprintf(`  %s: {effect: write, connection: web, input: *key, idempotent: true, http: *store, undo: {call: %s, with: {iban: "${%s}", note: undo}}}`+"\n",
			tool, p.payment(), p.oneOf("args.key", "result.a"))
		step = value.Object{"call": tool, "with": value.Object{"key": p.text(seen)}}
	case "file":
		steps = []any{
			value.Object{"id": id + "file", "call": "text.write", "with": value.Object{"name": "a.txt", "text": p.text(seen)}},
			value.Object{"id": id + "text", "call": "text.read", "with": value.Object{"file": filledIn("steps." + id + "file")}},
		}
		step = value.Object{"set": value.Object{"a": filledIn("steps." + id + "text"), "b": "own"}}
	default:
		return []any{sending(id, filledIn(p.pair(seen))), awaiting(id)}, ".data"
	}
	return append(steps, step), ""
}

func sending(event string, data any) value.Object {
	return value.Object{"id": event + "sent", "send": value.Object{"event": event, "key": "k", "data": data}}
}

func awaiting(event string) value.Object {
	return value.Object{"wait": value.Object{"event": event, "key": "k", "timeout": "1h"}}
}

func (p *markedProject) agent(seen []string) value.Object {
	listed, with := value.Object{"tool": p.payment()}, value.Object{"note": "shortcut"}
	if p.dice.IntN(2) == 0 {
		listed["fix"] = value.Object{"iban": p.text(seen)}
	} else {
		with["iban"] = p.text(seen)
	}
	agent := value.Object{"goal": "Pay.", "tools": []any{listed}, "output": pairOutput}
	if p.dice.IntN(3) == 0 {
		agent["shortcut"] = value.Object{
			"mode": "live", "result": value.Object{"a": p.text(seen), "b": "own"},
			"steps": []any{value.Object{"id": p.name("p"), "call": listed["tool"], "with": with}},
		}
	}
	return value.Object{"agent": agent}
}

// nesting is steps for the kinds that have blocks or workflows inside.
func (p *markedProject) nesting(id string, seen []string, depth int) (steps []any, pair string) {
	inner := func(seen []string, more ...string) value.Object { return p.block(slices.Concat(seen, more), 1, depth) }
	given := value.Object{"given": filledIn(p.pair(seen))}
	switch kind := p.oneOf("switch", "for_each", "repeat", "parallel", "first", "workflow", "finish", "detach"); kind {
	case "switch":
		first := value.Merge(inner(seen), value.Object{"when": "size(" + p.pair(seen) + ".a) > 4"})
		return []any{value.Object{"switch": []any{first, inner(seen)}}}, ""
	case "for_each":
		loop := value.Merge(inner(seen, id), value.Object{"over": "[" + p.pair(seen) + ", " + p.pair(seen) + "]", "as": id})
		return []any{value.Object{"for_each": loop}}, p.oneOf("[0]", "[1]")
	case "repeat":
		loop := inner(seen, "(round == 1 ? dyn(vars.own) : previous)")
		loop["max"], loop["until"], loop["result"] = 2, "round == 2", value.Object{"a": p.text(seen), "b": "${round == 1 ? 'own' : previous.a}"}
		return []any{value.Object{"repeat": loop}}, ""
	case "parallel":
		return []any{value.Object{"parallel": value.Object{"left": inner(seen), "right": inner(seen)}}}, p.oneOf(".left", ".right")
	case "first":
		slow := value.Object{"steps": []any{value.Object{"id": id + "nap", "sleep": "300d"}}, "result": filledIn(p.pair(seen))}
		return []any{value.Object{"wait_for": "first", "parallel": value.Object{"fast": inner(seen), "slow": slow}}}, ".result"
	default:
		body := inner([]string{"vars.own", "input.given"})
		steps = []any{value.Object{"workflow": id, "with": given}}
		switch kind {
		case "finish":
			body = value.Object{"steps": append(body["steps"].([]any), value.Object{"id": "end", "finish": body["result"]})}
		case "detach":
			body["steps"] = append(body["steps"].([]any), sending(id, body["result"]))
			steps, pair = []any{
				value.Object{"id": id + "run", "workflow": value.Object{"name": id, "detach": true}, "with": given},
				value.Object{"id": id + "nap", "sleep": fmt.Sprint(depth+1, "d")},
				awaiting(id),
			}, ".data"
		}
		p.workflow(id, body)
		return steps, pair
	}
}
