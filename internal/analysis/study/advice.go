package study

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// These thresholds decide when past runs are enough for a verdict.
const (
	fewestForVerdict  = 10
	fewestForShortcut = 20
	fewestInputs      = 5 // that differ
	fewestForBranch   = 3 // of the runs that it is derived from
	mostBranches      = 12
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

	// Shortcut is YAML for the agent, the model or the question at Place.
	Shortcut string      `json:"shortcut,omitempty"`
	Place    *plan.Place `json:"place,omitempty"`
	BackTest *BackTest   `json:"back_test,omitempty"`
	// Examples are runs in which the shortcut would have agreed, for each branch that needs no model.
	Examples []string `json:"examples,omitempty"`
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
		facts = append(facts, fmt.Sprintf("On %d later runs that it was not derived from, the shortcut agreed in %d, disagreed in %d, and did not apply to %d.",
			t.Runs, t.Agreed, t.Disagreed, t.FellBack))
	}
	return append(facts, a.Notes...)
}

// An agentStep is the step that advice is about; a model step or a question is an agent without tools.
// Advice on imported traces has no definition of it.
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
		if of.agent != nil && len(whole) >= fewestForVerdict { // The data may still tell which path is taken.
			a.study(of, whole, inputs >= fewestInputs)
		}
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

	p, common, err := branchesOf(of, older, varied)
	covered := ratio(len(p.samples()), len(older))
	a.Origins = p.origins()
	if len(p) == 0 {
		a.Origins = common.origins
	}
	switch judged := p.judged(); {
	case covered < leastCovered && a.Share < commonShare:
		a.Origins = nil
		return
	case covered < leastCovered && err != nil:
		a.Reason = fmt.Sprintf("One path is common, but %v.", err)
		return
	case covered < leastCovered:
		a.Reason = fmt.Sprintf("One path is common, but the same fixed steps would do only %.0f%% of the successful runs.", 100*covered)
		return
	case len(judged) > 0:
		a.Verdict, a.Reason = Hybrid, fmt.Sprintf("%s, and one model step can give %s.", a.regularity(p), value.Choices(judged))
	default:
		a.Verdict, a.Reason = Fixed, fmt.Sprintf("%s, and in %.0f%% no value needs judgement.", a.regularity(p), 100*covered)
	}
	a.Saving = p.saving(len(older))
	if newer != nil {
		a.propose(p, newer, len(older))
	}
}

func (a *Advice) regularity(p proposal) string {
	if len(p) > 1 {
		return fmt.Sprintf("The data and the reads tell %d usual cases apart", len(p))
	}
	return fmt.Sprintf("%.0f%% of the successful runs take one path", 100*ratio(a.runsOn(p[0]), a.Successful))
}

// runsOn counts the successful runs that took the path of a draft.
func (a *Advice) runsOn(d *draft) int {
	tools, _ := fold(d.samples[0].calls)
	for _, path := range a.Paths {
		if slices.Equal(path.Tools, tools) {
			return path.Runs
		}
	}
	return len(d.samples)
}

// propose keeps those branches, derived from a number of runs, that hold on the newer ones.
func (a *Advice) propose(p proposal, newer []*episode, runs int) {
	held := proposal(only(p, func(d *draft) bool { return proposal{d}.backTest(newer).holds() }))
	if len(held) == 0 {
		a.BackTest = new(p.backTest(newer))
		a.notef("No shortcut is proposed: nothing that it could read tells its case from the others well enough.")
		return
	}
	if len(held) < len(p) {
		a.notef("Of its %d branches, %d are left out, since the later runs did not bear them out.", len(p), len(p)-len(held))
	}
	a.adopt(held, newer, runs)
	if a.BackTest.Unknown > 0 {
		a.notef("In %d runs the agent did not read what the shortcut reads, so only shadow mode can show what it does there.", a.BackTest.Unknown)
	}
	if len(held.judged()) > 0 {
		a.notef("The back-test calls no model, and takes for granted what the model step would give.")
	}
}

func (a *Advice) adopt(p proposal, newer []*episode, runs int) {
	a.Shortcut, a.Place, a.Origins = p.yaml(), &p[0].agent.Place, p.origins()
	a.BackTest, a.Examples, a.Saving = new(p.backTest(newer)), p.examples(newer), p.saving(runs)
}
