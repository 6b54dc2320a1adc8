package definitions_test

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/definitions"
)

// guardedProject ends in its tools, so that a test can add to them, and then add other keys.
const guardedProject = `-- bridle.yaml --
version: 1
vars: {accounts: {rent: DE01, tax: DE02}, strict: true}
models: {default: {model: any}}
connections:
  web: {http: {base_url: "http://127.0.0.1:1"}}
  db: {sql: {url: "sqlite::memory:"}}
  repo: {workspace: {dir: repo}}
  post: {mail: {from: a@example.com, imap: "127.0.0.1:1", user: a, password: "${env.A}"}}
tools:
  pay: {effect: write, connection: web, input: {iban: string, note: {type: string, optional: true}}, http: &post {method: POST, path: /}, trusted: [iban]}
  pay_all:
    effect: write
    connection: web
    input: {transfers: {type: array, items: {type: object, properties: {iban: string, note: string}}}}
    http: *post
    trusted: [transfers.iban]
  news: {effect: read, connection: web, http: &get {method: GET, path: /}, untrusted: true}
  supplier: {effect: read, connection: web, input: &name {name: string}, http: *get}
`

// reaches reports whether check finds a way to a trusted argument. The steps follow bad, a model's answer.
func reaches(t *testing.T, steps, more string) bool {
	t.Helper()
	_, err := definitions.Load(filesOf(txtar.Parse([]byte(guardedProject+more+`
-- workflows/main.yaml --
name: main
input: {text: {type: string, default: ""}, file: {type: file, optional: true}, mail: {type: mail, optional: true}}
steps:
  - {id: bad, model: {prompt: Read., output: {text: string, n: number, kind: {type: string, enum: [rent, tax]}, list: {type: array, items: string}}}}
  - `+strings.ReplaceAll(steps, "\n", "\n  - ")))), definitions.GoTool{Name: "in_go", Declaration: "{effect: read, input: {name: string}}"})
	if err == nil {
		return false
	}
	var diagnostics definitions.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	for _, d := range diagnostics {
		require.True(t, d.Warning || d.Code == "untrusted_argument", d.String())
	}
	return true
}

func paying(iban string) string { return `{id: pay, call: pay, with: {iban: "${` + iban + `}"}}` }

func TestWhatAnExpressionIsMadeOf(t *testing.T) {
	for x, untrusted := range map[string]bool{
		"input.text":                                                   false,
		"run.id + uuid()":                                              false,
		"input.file.name":                                              true,
		"input.mail.from.address":                                      true,
		"steps.bad.kind":                                               false,
		"steps['bad']['text']":                                         true,
		"toJson(steps)":                                                true,
		"string(steps.bad.n)":                                          true,
		"string(steps.bad.n > 1)":                                      false,
		"vars.accounts[steps.bad.text]":                                false,
		"steps.bad.n > 1 ? 'a' : 'b'":                                  false,
		"false ? steps.bad.text : 'b'":                                 true,
		"input.?text.orValue(steps.bad.text)":                          true,
		"'a'.replace('a', steps.bad.text)":                             true,
		"{'a': steps.bad.text, 'b': ''}.b":                             false,
		"{'a': steps.bad.text, 'b': ''}[input.text]":                   true,
		"{steps.bad.text: 'a'}.map(key, key)[0]":                       true,
		"{steps.bad.text: 'a'}[input.text]":                            false,
		"['a'].filter(x, x in steps.bad.list)[0]":                      false,
		"steps.bad.list.filter(x, x in ['a'])[0]":                      true,
		"steps.bad.list.map(x, {'a': x, 'b': ''}).sortBy(x, x.a)[0].b": false,
		"steps.bad.list.map(x, {'a': x, 'b': ''}).sortBy(x, x.b)[0].a": true,
		"steps.bad.list.map(x, {'a': x, 'b': ''}).indexBy(x, x.a).k.b": false,
		"[''].groupBy(x, steps.bad.text).map(key, key)[0]":             true,
		"[steps.bad.list].flatten().max()":                             true,
		"cel.bind(input, steps.bad, input.text)":                       true,
		"cel.bind(x, steps.bad, input.text)":                           false,
		"parseJson(toJson({'a': steps.bad.text, 'b': ''})).b":          true,
	} {
		assert.Equal(t, untrusted, reaches(t, paying(x), ""), x)
	}
}

func TestWhichResultsAreTrusted(t *testing.T) {
	const http = "effect: read, connection: web, input: *name, http: *get"
	for tool, untrusted := range map[string]bool{
		http:                       false,
		http + ", untrusted: true": true,
		http + ", untrusted: true, returns: {type: object, properties: {iban: {enum: [a]}}}":                           false,
		http + `, outcomes: [{when: response.ok, then: ok, result: {iban: "${args.name}"}}]`:                           true,
		http + `, outcomes: [{when: response.ok, then: ok, result: "${response.body.data}"}]`:                          false,
		"effect: write, connection: web, input: *name, http: *post":                                                    true,
		"effect: write, connection: web, input: *name, http: *post, lookup: true":                                      false,
		"effect: write, connection: web, input: *name, http: *post, lookup: true, check: {call: news}":                 true,
		`effect: read, connection: db, input: *name, sql: {query: "select iban from s where name = :name", rows: one}`: false,
		`effect: read, connection: db, input: *name, sql: {query: "select upper(:name) as iban", rows: one}`:           true,
		"effect: read, connection: db, input: *name, go: true":                                                         true,
		"effect: read, connection: db, input: *name, go: true, lookup: true":                                           false,
	} {
		steps := `{id: x, call: x, with: {name: "${steps.bad.text}"}}` + "\n" + paying("steps.x.iban")
		assert.Equal(t, untrusted, reaches(t, steps, "  x: {"+tool+"}"), tool)
	}
}

func TestWhatReachesATrustedArgument(t *testing.T) {
	const (
		bad     = `"${steps.bad.text}"`
		agent   = `{id: x, agent: {goal: Pay., output: {iban: string}, tools: `
		allowed = "policy: [{tools: [pay], then: allow}]"
		same    = "-- workflows/same.yaml --\nname: same\ninput: {text: string}\nsteps: [{id: a, finish: '${input.text}'}]"
		undone  = `  hold: {effect: write, connection: web, input: *name, http: *post, undo: {call: pay, with: {iban: "${args.name}"}}}` + "\n"
	)
	payBad, payX := paying("steps.bad.text"), "\n"+paying("steps.x.iban")
	for name, c := range map[string]struct {
		steps, more string
		untrusted   bool
	}{
		"another argument":        {`{id: x, call: pay, with: {iban: a, note: ` + bad + `}}`, "", false},
		"another field of a list": {`{id: x, call: pay_all, with: {transfers: [{iban: a, note: ` + bad + `}]}}`, "", false},
		"the field of a list":     {`{id: x, call: pay_all, with: {transfers: [{note: a, iban: ` + bad + `}]}}`, "", true},

		"a result named like its argument": {`{id: x, call: supplier, with: {name: ` + bad + "}}\n" + paying("steps.x.name"), "", true},
		"a tool in Go":                     {`{id: x, call: in_go, with: {name: ` + bad + "}}" + payX, "", true},
		"a tool in Go with a clean input":  {`{id: x, call: in_go, with: {name: a}}` + payX, "", false},
		"a workspace's file":               {"{id: x, call: repo.read, with: {path: a}}\n" + paying("steps.x"), "", true},
		"a service that reads a file":      {`{id: x, call: ocr, with: {file: "${input.file}"}}` + payX, "  ocr: {effect: read, connection: web, input: {file: file}, http: *get}", true},

		"a sure approval":         {payBad, `policy: [{tools: ["pa*"], then: approve}]`, false},
		"an approval by a var":    {payBad, `policy: [{tools: [pay], when: vars.strict && caller == 'step', then: approve}]`, false},
		"an approval for agents":  {payBad, `policy: [{tools: [pay], when: caller == 'agent', then: approve}]`, true},
		"an approval of some":     {payBad, `policy: [{tools: [pay], when: run.used_model, then: approve}]`, true},
		"an undo":                 {`{id: x, call: hold, with: {name: ` + bad + `}}`, undone, true},
		"an undo, when approved":  {`{id: x, call: hold, with: {name: ` + bad + `}}`, undone + "policy: [{tools: [hold], then: approve}]", false},
		"an approval, used later": {`{id: x, call: pay_all, with: {transfers: [{iban: ` + bad + "}]}}\n" + payBad, "policy: [{tools: [pay_all], then: approve}]", true},

		"a person's answer":      {`{id: x, ask: {title: ` + bad + `, output: {iban: string}}}` + payX, "", false},
		"a prefilled field":      {`{id: x, ask: {title: a, prefill: {iban: ` + bad + `}, output: {iban: string}}}` + payX, "", true},
		"beside a prefilled one": {`{id: x, ask: {title: a, prefill: {note: ` + bad + `}, output: {iban: string, note: string}}}` + payX, "", false},
		"untrusted choices":      {`{id: x, choices: {iban: {call: news, value: iban}}, ask: {title: a, output: {iban: string}}}` + payX, "", true},
		"an approver's choices":  {`{id: x, choices: {iban: {call: news, value: iban}}, call: pay, with: {iban: a}}`, "", true},
		"always a person":        {`{id: x, model: {prompt: a, use: person, output: {iban: string}}}` + payX, "", false},
		"perhaps a person":       {`{id: x, model: {prompt: a, use: "${vars.strict ? 'person' : 'default'}", output: {iban: string}}}` + payX, "", true},

		"an agent, approved by default": {agent + "[pay]}}", "", false},
		"an agent that is allowed":      {agent + "[pay]}}", allowed, true},
		"a fixed argument":              {agent + "[{tool: pay, fix: {iban: a}}]}}", allowed, false},
		"one fixed to untrusted text":   {agent + "[{tool: pay, fix: {iban: " + bad + "}}]}}", allowed, true},
		"a shortcut's result":           {agent + "[], use: person, shortcut: {mode: live, result: {iban: " + bad + "}}}}" + payX, "", true},
		"a question's shortcut":         {`{id: x, ask: {title: a, output: {iban: string}, shortcut: {mode: live, result: {iban: ` + bad + `}}}}` + payX, "", true},
		"a shortcut's branch": {
			`{id: x, ask: {title: a, output: {iban: string}, shortcut: {mode: live, steps: [{id: y, set: ` + bad + `}], branches: [{result: {iban: "${steps.y}"}}]}}}` + payX, "", true,
		},
		"a checklist": {agent + `[], shifts: {max: 1, passes: {call: news, holds: "true"}, done: {call: pay, with: {iban: "${item.task}"}}}}}`, "", true},

		"another caller of a workflow": {`{id: y, workflow: same, with: {text: ` + bad + "}}\n{id: x, workflow: same, with: {text: a}}\n" + paying("steps.x"), same, false},
		"the id of a detached run":     {`{id: x, workflow: {name: own, detach: true, id: ` + bad + `}}`, "-- workflows/own.yaml --\nname: own\nsteps: [" + paying("run.id") + "]", true},
		"a mailbox":                    {paying("input.text"), `triggers: [{mailbox: post, workflow: main, with: {text: "${mail.subject}"}}]`, true},
		"a reply":                      {"{id: x, wait: {event: mail.reply, key: a}}\n" + paying("steps.x.data.text"), "triggers: [{mailbox: post, workflow: main}]", true},
		"a webhook's whole body":       {paying("input.text"), `triggers: [{webhook: a, secret: "${env.A}", workflow: main}]`, true},
		"what a webhook does not fill": {paying("input.text"), `triggers: [{webhook: a, secret: "${env.A}", workflow: main, with: {text: a}}]`, false},
		"a view's action": {
			paying("input.text"), `views: {a: {title: A, call: news, columns: [{title: A, value: a}], actions: [{title: A, workflow: main, with: {text: "${row.a}"}}]}}`, true,
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.untrusted, reaches(t, c.steps, c.more)) })
	}
}

// Each of these has more ways, or more calls, than could ever be listed.
func TestTrustIsCheckedWhereWaysMultiply(t *testing.T) {
	const depth = 60
	for first, untrusted := range map[string]bool{"steps.bad.text": true, "input.text": false} {
		steps := `{id: s0, set: "${dyn(` + first + `)}"}`
		workflows := "-- workflows/w0.yaml --\nname: w0\ninput: {text: string}\nsteps: [{id: a, finish: '${input.text}'}]\n"
		for i := range depth {
			steps += fmt.Sprintf("\n"+`{id: s%d, set: "${vars.strict ? steps.s%d.a : steps.s%[2]d.b}"}`, i+1, i)
			workflows += fmt.Sprintf(`-- workflows/w%d.yaml --
name: w%[1]d
input: {text: string}
steps: [{id: a, workflow: w%d, with: "${input}"}, {id: b, workflow: w%[2]d, with: {text: "${steps.a}"}}]
result: ${steps.b}
`, i+1, i)
		}
		steps += fmt.Sprintf("\n"+`{id: x, workflow: w%d, with: {text: "${steps.s%[1]d}"}}`+"\n", depth)
		assert.Equal(t, untrusted, reaches(t, steps+paying("steps.x"), workflows), first)
	}
}

func TestEveryKeyOfTheLanguageIsFollowed(t *testing.T) {
	guarded := definitions.GoTool{Name: "guarded", Declaration: "{effect: write, idempotent: true, input: {iban: string}, trusted: [iban]}"}
	for _, path := range []string{"testdata/everything.txtar", "testdata/connected.txtar"} {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		_, err = definitions.Load(filesOf(archive), guarded)
		assert.NoError(t, err, path)
	}
	_, err := definitions.LoadConnections(filesOf(txtar.Parse([]byte(guardedProject + "triggers: [{mailbox: post, workflow: main}]"))))
	assert.NoError(t, err)
}

func TestTheBuiltInPaymentsPassByTheirApprovals(t *testing.T) {
	project := builtIn(t)
	settings, err := fs.ReadFile(definitions.BuiltIn(), definitions.ProjectFile)
	require.NoError(t, err)

	for tool, way := range map[string]string{
		"books.make_payment_file": `(?s)payment-run.yaml.*"transfers" of books.make_payment_file.*books.propose_payments, which is marked untrusted`,
		"books.set_accounts":      `(?s)books-import.yaml.*books.review_import, which reads a file.*invoice-mending.yaml.*invoice.read, which reads a file`,
	} {
		rule := regexp.MustCompile(`  - tools: \[` + tool + `]\n(    .*\n)+`)
		for _, weakened := range []string{"", "  - {tools: [" + tool + "], when: run.used_model, then: approve}\n"} {
			_, err := project.With(definitions.ProjectFile, rule.ReplaceAllString(string(settings), weakened))
			require.Error(t, err)
			assert.Regexp(t, way, err.Error())
		}
	}
}

// BenchmarkTrust loads workflows in which each step hands a record on and pays from it, with and without trusted.
func BenchmarkTrust(b *testing.B) {
	for _, workflows := range []int{10, 40, 160} {
		var archive strings.Builder
		archive.WriteString(guardedProject)
		for w := range workflows {
			fmt.Fprintf(&archive, "-- workflows/w%d.yaml --\nname: w%[1]d\ninput: {iban: string}\nsteps:\n  - {id: n, call: news}\n", w)
			archive.WriteString(`  - {id: s0, set: {iban: "${input.iban}", note: "${steps.n}"}}` + "\n")
			for i := range 50 {
				fmt.Fprintf(&archive, `  - {id: s%d, set: "${steps.s%d}"}`+"\n"+`  - {id: p%[1]d, call: pay, with: "${steps.s%[1]d}"}`+"\n", i+1, i)
			}
			fmt.Fprintf(&archive, `  - {id: next, workflow: {name: w%d, detach: true}, with: {iban: "${steps.s50.iban}"}}`+"\n", (w+1)%workflows)
		}
		for _, trusted := range []bool{false, true} {
			text := archive.String()
			if !trusted {
				text = regexp.MustCompile(`trusted: \[.*?]`).ReplaceAllString(text, "idempotent: true")
			}
			b.Run(fmt.Sprintf("steps=%d/trusted=%t", 103*workflows, trusted), func(b *testing.B) {
				files := filesOf(txtar.Parse([]byte(text)))
				b.ReportAllocs()
				for b.Loop() {
					_, err := definitions.Load(files)
					require.NoError(b, err)
				}
			})
		}
	}
}
