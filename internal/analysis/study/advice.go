package study

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// These thresholds decide when past runs are enough for a verdict.
const (
	fewestForVerdict  = 10
	fewestForShortcut = 20
	fewestInputs      = 5 // that differ
	commonShare       = 0.6
	leastCovered      = 0.5
	// toleratedShare is the share of runs in which a model may stray from a rule.
	toleratedShare = 0.05
	// mostDerivedFrom keeps the search quick; the back-test takes any number.
	mostDerivedFrom = 300
)

// Verdict is what a step should be.
type Verdict string

// The verdicts.
const (
	Fixed  Verdict = "fixed"
	Hybrid Verdict = "hybrid" // a fixed path and one model step
	Agent  Verdict = "agent"
	// Review is for a fixed step that often ends with a person.
	Review Verdict = "review"
)

// Advice is about one step.
type Advice struct {
	Workflow string  `json:"workflow,omitempty"`
	Step     string  `json:"step,omitempty"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason"`
	// Path is the most common among the successful runs, and Share their part that took it.
	Path       []string `json:"path"`
	Share      float64  `json:"share"`
	Runs       int      `json:"runs"`
	Successful int      `json:"successful"`
	Paths      []Path   `json:"paths,omitempty"`
	Origins    []Origin `json:"origins,omitempty"`
	Notes      []string `json:"notes,omitempty"`
	Saving     *Saving  `json:"saving,omitempty"`

	// Shortcut is YAML for the agent at Place.
	Shortcut string      `json:"shortcut,omitempty"`
	Place    *plan.Place `json:"place,omitempty"`
	BackTest *BackTest   `json:"back_test,omitempty"`
	// Trials counts what came of the shortcut that the step has.
	Trials map[wire.Trial]int `json:"trials,omitempty"`
}

// Saving is for each hundred runs of the step.
type Saving struct {
	Turns   int         `json:"turns"`
	Tokens  int         `json:"tokens"`
	Cost    json.Number `json:"cost"`
	Seconds int         `json:"seconds"`
}

// Facts puts the saving, the back-test and the notes into sentences.
func (a Advice) Facts() (facts []string) {
	if s := a.Saving; s != nil && s.Turns > 0 {
		saving := fmt.Sprintf("For each 100 runs that saves about %d turns of a model", s.Turns)
		if s.Tokens > 0 {
			saving += fmt.Sprintf(", %d tokens, %d s, and %s at the model's price", s.Tokens, s.Seconds, s.Cost)
		}
		facts = append(facts, saving+".")
	}
	if t := a.BackTest; t != nil {
		facts = append(facts, fmt.Sprintf("On %d later runs that it was not derived from, the shortcut agreed in %d, disagreed in %d, and left %d to the agent.",
			t.Runs, t.Agreed, t.Disagreed, t.FellBack))
	}
	return append(facts, a.Notes...)
}

// An agentStep is the step that advice is about. Advice on imported traces has no definition of it.
type agentStep struct {
	agent *plan.Agent
	tools map[string]*plan.Tool
	// taken holds the ids that a new step cannot have.
	taken map[string]bool
}

func (a *Advice) notef(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// advise takes episodes from the oldest on.
func advise(of agentStep, episodes []*episode) Advice {
	const shown = 5
	good := only(episodes, func(e *episode) bool { return e.succeeded && e.byModel })
	a := Advice{Verdict: Agent, Path: []string{}, Runs: len(episodes), Successful: len(good)}
	byPath := groups(good, pathKey)
	for _, alike := range byPath[:min(len(byPath), shown)] {
		a.Paths = append(a.Paths, pathOf(alike))
	}
	if len(good) > 0 {
		a.Path, a.Share = a.Paths[0].Tools, ratio(a.Paths[0].Runs, len(good))
	}

	inputs := len(groups(good, func(e *episode) string { return value.Hash(e.vars) }))
	if inputs == 1 && len(good) > 1 {
		a.notef("The inputs never varied, so these runs cannot tell a constant from a judgement, nor show what other inputs would need.")
	} else if inputs < min(fewestInputs, len(good)) {
		a.notef("The inputs hardly varied: only %d differ. That cannot tell a constant from a judgement.", inputs)
	}

	switch whole := only(good, func(e *episode) bool { return !e.incomplete }); {
	case len(good) < fewestForVerdict:
		a.Reason = fmt.Sprintf("Too few runs: a model has done the step successfully %d times, and a verdict needs %d.", len(good), fewestForVerdict)
	case a.Share < commonShare:
		a.Reason = fmt.Sprintf("The path varies: there are %d, and the most common is that of only %.0f%% of the successful runs.", len(byPath), 100*a.Share)
	case len(whole) < fewestForVerdict:
		a.Reason = fmt.Sprintf("One path is common, but nothing tells where its values came from: they are unreadable, or over the %d KB that the journal keeps.", wire.MaxLogged>>10)
	default:
		a.study(of, whole, inputs >= fewestInputs)
	}
	return a
}

func (a *Advice) study(of agentStep, good []*episode, varied bool) {
	canPropose := of.agent != nil && of.agent.Shortcut == nil && varied
	older, newer := good, []*episode(nil)
	if canPropose && len(good) >= fewestForShortcut {
		older, newer = good[:len(good)*2/3], good[len(good)*2/3:]
	} else if canPropose {
		a.notef("Too few runs for a shortcut: to derive one and test it on others takes %d.", fewestForShortcut)
	}
	older = older[max(len(older)-mostDerivedFrom, 0):]

	d, err := bestDraft(of, older, varied)
	a.Origins = d.origins
	if err != nil {
		a.Reason = fmt.Sprintf("One path is common, but %v.", err)
		return
	}
	covered := ratio(len(d.samples), len(older))
	if covered < leastCovered {
		a.Reason = fmt.Sprintf("One path is common, but the same fixed steps would do only %.0f%% of the successful runs.", 100*covered)
		return
	}
	a.Verdict, a.Reason = Fixed, fmt.Sprintf("%.0f%% of the successful runs take one path, and in %.0f%% no value needs judgement.", 100*a.Share, 100*covered)
	if len(d.judged) > 0 {
		a.Verdict, a.Reason = Hybrid, fmt.Sprintf("%.0f%% of the successful runs take one path, and one model step can give %s.", 100*a.Share, value.Choices(value.Keys(d.judged)))
	}
	a.Saving = d.saving(len(older))
	if newer != nil {
		a.propose(d, newer)
	}
}

// bestDraft is for the common path or, if that leaves less to a model, for its most common answer.
func bestDraft(of agentStep, good []*episode, varied bool) (*draft, error) {
	common := groups(good, pathKey)[0]
	broad, err := derive(of, common, varied)
	if of.agent == nil {
		return broad, err
	}
	if usual := groups(common, of.kindOfAnswer)[0]; len(usual) < len(common) && 2*len(usual) >= len(good) {
		if narrow, err := derive(of, usual, varied); err == nil && len(narrow.judged) < len(broad.judged) {
			narrow.deriveCondition(good)
			if ratio(narrow.wronglyAdmitted, len(usual)) <= toleratedShare {
				return narrow, nil
			}
		}
	}
	broad.deriveCondition(good)
	return broad, err
}

// kindOfAnswer is an answer's choices, and which other fields it has.
func (s agentStep) kindOfAnswer(e *episode) string {
	kind := value.Object{}
	for name, v := range e.answer {
		if field := s.agent.Output.Property(name); field.Is("boolean") || len(field.Enum()) > 0 {
			kind[name] = v
		} else {
			kind[name] = nil
		}
	}
	return value.JSON(kind)
}

// saving takes a model step to cost what an average turn did.
func (d *draft) saving(runs int) *Saving {
	var used wire.Usage
	var millis int64
	for _, s := range d.samples {
		used, millis = used.Plus(s.usage), millis+s.millis
	}
	part := 100 / float64(runs)
	if len(d.judged) > 0 {
		part *= max(1-ratio(len(d.samples), used.Turns), 0)
	}
	scaled := func(n int) int { return int(math.Round(part * float64(n))) }
	return &Saving{scaled(used.Turns), scaled(used.Input + used.Output), value.Number(wire.Amount(used.Cost).Mul(decimal.NewFromFloat(part)).Round(4)), scaled(int(millis)) / 1000}
}

func (a *Advice) propose(d *draft, newer []*episode) {
	test := d.backTest(newer)
	a.BackTest = &test
	if test.Agreed == 0 || ratio(test.Disagreed, test.Agreed+test.Disagreed) > toleratedShare {
		a.notef("No shortcut is proposed: nothing that it could read tells its case from the others well enough.")
		return
	}
	a.Shortcut, a.Place = d.yaml(), &d.agent.Place
	if test.Unknown > 0 {
		a.notef("In %d runs the agent did not read what the shortcut reads, so only shadow mode can show what it does there.", test.Unknown)
	}
	if len(d.judged) > 0 {
		a.notef("The back-test calls no model, and takes for granted what the model step would give.")
	}
}
