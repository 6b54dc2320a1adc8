package study

import (
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func were(trials ...wire.Trial) func(*episode) bool {
	return func(e *episode) bool { return slices.Contains(trials, e.trial) }
}

// noteTrials says how a step's own shortcut is doing. A shadow has proved itself after enough agreements.
func (a *Advice) noteTrials(shortcut *plan.Shortcut, episodes []*episode, enough int) {
	tried := only(episodes, func(e *episode) bool { return e.trial != "" })
	if shortcut == nil || len(tried) == 0 {
		return
	}
	a.Trials, a.Saving = map[wire.Trial]int{}, nil
	for _, e := range tried {
		a.Trials[e.trial]++
	}

	hit := were(wire.Taken, wire.Agreed)
	earlier, latest := tried[:max(len(tried)-fewestForShortcut, 0)], tried[max(len(tried)-fewestForShortcut, 0):]
	before, now := ratio(count(earlier, hit), len(earlier)), ratio(count(latest, hit), len(latest))
	wrong := only(latest, were(wire.Missed, wire.Disagreed))

	switch down := stoodDown(tried); {
	case down != nil && shortcut.Mode == plan.Live:
		a.Verdict, a.Reason = Agent, fmt.Sprintf("As of run %s, %s has %s", down.run, branchName(down.branch), down.standDown)
	case ratio(len(wrong), len(latest)) > toleratedShare:
		a.Verdict, a.Reason = Agent, fmt.Sprintf("The shortcut misses: it failed or disagreed in %d of the latest %d runs, last in %s.", len(wrong), len(latest), wrong[len(wrong)-1].run)
	case len(earlier) >= fewestForVerdict && now < before/2:
		a.Verdict, a.Reason = Agent, fmt.Sprintf("The shortcut has begun to miss: it fitted %.0f%% of the earlier runs, but %.0f%% of the latest %d.", 100*before, 100*now, len(latest))
	case shortcut.Mode == plan.Live && a.Trials[wire.Taken] > 0:
		live := len(tried) - slices.IndexFunc(tried, were(wire.Taken))
		a.Verdict, a.Reason = verdictOf(shortcut), fmt.Sprintf("The shortcut did the step in %d of the %d runs since it first did.", a.Trials[wire.Taken], live)
	case a.Trials[wire.Agreed] >= enough && a.Trials[wire.Disagreed] == 0:
		a.Verdict, a.Reason = verdictOf(shortcut), fmt.Sprintf("The shadow agreed all %d times that it applied. It can go live.", a.Trials[wire.Agreed])
		for i := range shortcut.Branches {
			if !slices.ContainsFunc(tried, func(e *episode) bool { return e.branch == i+1 && e.trial == wire.Agreed }) {
				a.notef("No run has tried %s yet.", branchName(i+1))
			}
		}
	case shortcut.Mode == plan.Shadow:
		a.notef("Keep the shortcut in shadow until it has agreed %d times, and you know why it ever did not.", enough)
	}
}

// stoodDown returns the latest episode of a branch that had stood down in it, or nil.
func stoodDown(tried []*episode) *episode {
	seen := map[int]bool{}
	for _, e := range slices.Backward(tried) {
		if e.standDown != "" && !seen[e.branch] {
			return e
		}
		seen[e.branch] = seen[e.branch] || e.trial != wire.Passed
	}
	return nil
}

func branchName(number int) string {
	if number == 0 {
		return "the shortcut"
	}
	return fmt.Sprintf("branch %d of the shortcut", number)
}

func verdictOf(shortcut *plan.Shortcut) Verdict {
	steps := shortcut.Steps
	for _, branch := range shortcut.Branches {
		steps = slices.Concat(steps, branch.Steps)
	}
	for step := range plan.AllSteps(steps) {
		if step.Model != nil {
			return Hybrid
		}
	}
	return Fixed
}
