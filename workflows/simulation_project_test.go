package workflows_test

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"
)

// A draft is a random project. Each payment has a purpose, which says where in which run it is made, or that several
// places share it. Each block's result has the values of its steps, so a run's result names the payments that it claims.
type draft struct {
	dice
	key                            string
	checks, undoable, idempotent   bool
	pauses, undoes, needsApprovals bool
	main                           []passage
	inner                          []string // the sub-workflows
	ids                            int
}

// A passage is one step, or two of which the second reads the first.
type passage struct{ id, yaml string }

// A spot is where a passage stands.
type spot struct {
	place string // a template for the purposes there
	depth int
}

var (
	topSpot      = spot{place: "${input.place}"}
	businessKeys = []string{"${args.reference}", "eur/${args.reference}", "${args.reference}/${args.amount}"}
)

func newDraft(d dice) *draft {
	p := &draft{dice: d, checks: d.chance(70), undoable: d.chance(85), pauses: d.chance(50), undoes: d.chance(50), needsApprovals: d.chance(30)}
	p.idempotent = d.chance(25) && (p.checks || p.undoable) // with neither, a restore has a limit that the manual states
	if d.chance(80) {
		p.key = businessKeys[0]
	}
	p.main = p.passages(topSpot, 1+d.IntN(2))
	p.main = append(p.main, p.oneOf(topSpot, p.nap, p.screening, p.screening, p.askedPayment)) // so that there is something to mend
	return p
}

func (p *draft) passages(at spot, count int) (all []passage) {
	for range count {
		all = append(all, p.passage(at))
	}
	return all
}

func (p *draft) passage(at spot) passage {
	if at.depth < 2 && p.chance(40-25*at.depth) {
		return p.oneOf(at, p.forEach, p.repeat, p.parallel, p.subWorkflow, p.subWorkflow)
	}
	return p.oneOf(at, p.payment, p.sharedPayment, p.sharedPayment, p.quotedPayment, p.quotedPayment, p.askedPayment, p.nap, p.screening)
}

func (p *draft) oneOf(at spot, kinds ...func(id string, at spot) string) passage {
	p.ids++
	id := fmt.Sprint("s", p.ids)
	return passage{id, oneOf(p.dice, kinds...)(id, spot{at.place + "/" + id, at.depth + 1})}
}

func (p *draft) pay(id, purpose, suffix, more string) string {
	if p.chance(10) {
		more += ", on_error: {result: null}"
	}
	return fmt.Sprintf(`{id: %s, call: bank.pay, with: {purpose: "%s", reference: "%[2]s%s", amount: 1}%s}`, id, purpose, suffix, more)
}

func (p *draft) payment(id string, at spot) string { return p.pay(id, at.place, "", "") }

func (p *draft) sharedPayment(id string, at spot) string {
	if p.key == "" {
		return p.payment(id, at)
	}
	return p.pay(id, "shared", "", "")
}

// quotedPayment has a key that depends on a read.
func (p *draft) quotedPayment(id string, at spot) string {
	return fmt.Sprintf("{id: %s_quote, call: bank.quote}, ", id) + p.pay(id, at.place, "@${steps."+id+"_quote}", "")
}

func (p *draft) askedPayment(id string, at spot) string {
	return fmt.Sprintf(`{id: %s_ask, ask: {title: "Pay %s?", output: {approved: boolean}}}, `, id, at.place) + p.pay(id, at.place, "", ", if: steps."+id+"_ask.approved")
}

func (p *draft) nap(id string, _ spot) string { return fmt.Sprintf("{id: %s, sleep: 1m}", id) }

// screening is a read that often fails, and so ends or pauses the run after its writes.
func (p *draft) screening(id string, at spot) string {
	return fmt.Sprintf(`{id: %s, call: bank.screen, with: {place: "%s"}}`, id, at.place)
}

func (p *draft) block(at spot) string { return blockOf(p.passages(at, oneOf(p.dice, 1, 1, 2)), ", ") }

func blockOf(passages []passage, separator string) string {
	var steps, values []string
	for _, one := range passages {
		steps = append(steps, one.yaml)
		values = append(values, fmt.Sprintf(`%s: "${has(steps.%[1]s) ? dyn(steps.%[1]s) : null}"`, one.id))
	}
	return fmt.Sprintf("steps: [%s]%sresult: {%s}", strings.Join(steps, strings.Replace(separator, "\n", ",\n  ", 1)), separator, strings.Join(values, ", "))
}

func (p *draft) forEach(id string, at spot) string {
	at.place += "-${" + id + "_item}"
	return fmt.Sprintf("{id: %s, for_each: {over: range(2), as: %[1]s_item, parallel: %d, %s}}", id, 1+p.IntN(2), p.block(at))
}

func (p *draft) repeat(id string, at spot) string {
	if strings.Contains(at.place, "${round}") { // which an inner loop would hide
		return p.forEach(id, at)
	}
	at.place += "-${round}"
	return fmt.Sprintf("{id: %s, repeat: {max: 2, until: round == 2, %s}}", id, p.block(at))
}

func (p *draft) parallel(id string, at spot) string {
	return fmt.Sprintf("{id: %s, %sparallel: {a: {%s}, b: {%s}}}", id, oneOf(p.dice, "", "", "wait_for: first, "), p.block(at), p.block(at))
}

func (p *draft) subWorkflow(id string, at spot) string {
	undoes, fallback := p.chance(60), ""
	body := p.passages(spot{topSpot.place, at.depth}, 1+p.IntN(2))
	if p.chance(50) {
		fallback = ", on_error: {result: null}"
		if undoes {
			fallback = fmt.Sprintf(`, on_error: {result: {undone: "%s/"}}`, at.place)
		}
		body = append(body, passage{"last", p.screening("last", spot{place: topSpot.place})})
	}
	p.inner = append(p.inner, workflowOf(id, undoes, body))
	return fmt.Sprintf(`{id: %s, workflow: %[1]s, with: {place: "%s"}%s}`, id, at.place, fallback)
}

func workflowOf(name string, undoes bool, passages []passage) string {
	return fmt.Sprintf("name: %s\nundo_on_failure: %t\ninput: {place: string}\n%s\n", name, undoes, blockOf(passages, "\n"))
}

// sharesKeys reports whether a second run would meet the writes of the first.
func (p *draft) sharesKeys() bool {
	return strings.Contains(workflowOf("", false, p.main)+strings.Join(p.inner, ""), `"shared"`)
}

func (p *draft) editKey() {
	p.key = oneOf(p.dice, slices.DeleteFunc(slices.Clone(businessKeys), func(key string) bool { return key == p.key })...)
}

func (p *draft) addPassage() {
	p.main = slices.Insert(p.main, min(p.IntN(2*len(p.main)), len(p.main)), p.passage(spot{topSpot.place, 2}))
}

func (p *draft) removePassage() {
	if i := p.IntN(len(p.main)); len(p.main) > 1 {
		p.main = slices.Delete(p.main, i, i+1)
	}
}

const simulatedTools = `version: 1
retry: {when: "error.kind in ['unavailable', 'timeout'] && attempt < 2"}
schemas:
  Payment: {type: object, required: [id, reference], properties: {id: string, reference: string}}
tools:
  bank.quote: {go: true, effect: read, returns: {type: string}}
  bank.screen: {go: true, effect: read, input: {place: string}, returns: {type: string}}
  bank.find: {go: true, effect: read, input: {reference: string}, returns: {type: array, items: {$ref: Payment}}}
  bank.void: {go: true, effect: write, input: {id: string}, idempotent: true, timeout: 1s, settle: 0s}
  bank.pay:
    go: true
    effect: write
    input: {purpose: string, reference: string, amount: integer}
    returns: {$ref: Payment}
    timeout: 1s
    settle: 0s
`

func (p *draft) files() fstest.MapFS {
	settings := simulatedTools
	add := func(wanted bool, line string) {
		if wanted {
			settings += line + "\n"
		}
	}
	add(p.key != "", "    key: "+p.key)
	add(p.idempotent, "    idempotent: true")
	add(p.checks, `    check: {call: bank.find, with: {reference: "${args.reference}"}, found: size(result) > 0, result: "${result[0]}"}`)
	add(p.undoable, `    undo: {call: bank.void, with: {id: "${result.id}"}}`)
	add(p.pauses, "on_failure: pause")
	add(p.needsApprovals, "policy: [{tools: [bank.pay], then: approve, by: controller}]")

	files := fstest.MapFS{"bridle.yaml": {Data: []byte(settings)}, "workflows/main.yaml": {Data: []byte(workflowOf("main", p.undoes, p.main))}}
	for i, text := range p.inner {
		files[fmt.Sprintf("workflows/inner%d.yaml", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}
