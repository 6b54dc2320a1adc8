package rehearsal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A fault meets one write of a run.
type fault struct {
	kind string
	// key is the write's, as the ledger gives it to the target.
	key string
}

const (
	lostReply  = "lost reply"
	lateCommit = "late commit"
)

// A saboteur brings a fault about. The world's lock guards it.
type saboteur struct {
	fault  fault
	struck bool
	// late commits a write at lateAt.
	late   func() (any, error)
	lateAt time.Time
}

// meet puts the fault in a call's way, if it is meant for that.
func (w *world) meet(call Call, carryOut func() (any, error)) (any, error) {
	if w.fault.kind == "" || w.fault.key != call.key || w.struck || w.wouldFail(call) {
		return carryOut()
	}
	w.struck = true
	if tool := w.project.Tools[call.Tool]; w.fault.kind == lateCommit {
		// At the last moment that the tool's declaration allows.
		w.late, w.lateAt = carryOut, w.now.Add(tool.Timeout.Std()+tool.Settle.Std())
	} else if _, err := carryOut(); err != nil {
		w.struck = false // there was no effect, and so no reply to lose
		return nil, err
	}
	return nil, wire.Fail(wire.Timeout, "rehearsed_fault", "{tool} met a {fault}", call.Tool, w.fault.kind).Maybe()
}

func (w *world) wouldFail(call Call) bool {
	mock, _ := w.mockFor(call)
	return mock != nil && mock.Error != ""
}

func (w *world) advance(now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.now = now
	if w.late != nil && !now.Before(w.lateAt) {
		_, _ = w.late() // nobody waits for the reply
		w.late = nil
	}
}

// truth is what a person would find who looked for the write that met the fault.
func (w *world) truth(task wire.Task) (_ wire.Decision, ours bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if task.Kind != wire.UnknownWriteTask || task.Evidence.IdempotencyKey != w.fault.key {
		return wire.Decision{}, false
	}
	decision := wire.Decision{Task: task.ID, Action: wire.MarkNotApplied, By: "operator", Roles: []string{wire.Operator}}
	if i := slices.IndexFunc(w.effects, func(effect Call) bool { return effect.key == w.fault.key }); i >= 0 {
		decision.Action, decision.Input = wire.MarkApplied, w.effects[i].Result
	}
	return decision, true
}

// FaultResult is how a case went with a fault at one of its writes.
type FaultResult struct {
	Tool  string `json:"tool"`
	Fault string `json:"fault"`
	// Effects counts those of the tool, and Expected those without the fault.
	Effects  int      `json:"effects"`
	Expected int      `json:"expected"`
	Recovery string   `json:"recovery"`
	Problems []string `json:"problems,omitempty"`
}

// RunFaults repeats a case with each fault at each write of a run without any. It must end as that did, with as many effects.
func (s Stage) RunFaults(ctx context.Context, test *plan.TestCase, calm Outcome) (results []FaultResult, _ error) {
	expected := tally(calm.Effects)
	for _, write := range calm.Effects {
		for _, kind := range []string{lostReply, lateCommit} {
			outcome, err := s.run(ctx, test, fault{kind, write.key})
			if err != nil {
				return nil, err
			}
			got := tally(outcome.Effects)
			result := FaultResult{write.Tool, kind, got[write.Tool], expected[write.Tool], outcome.recovery, outcome.Problems}
			if got[write.Tool] > expected[write.Tool] {
				result.Problems = append(result.Problems, "its check did not find the write; if that is a mock, let it look at effects")
			}
			if !maps.Equal(got, expected) || outcome.Status != calm.Status {
				result.Problems = append(result.Problems, mismatch("status and effects",
					fmt.Sprint(calm.Status, " ", value.JSON(expected)), fmt.Sprint(outcome.Status, " ", value.JSON(got))), "the run is "+outcome.end)
			}
			results = append(results, result)
		}
	}
	return results, nil
}

func tally(effects []Call) map[string]int {
	counts := map[string]int{}
	for _, effect := range effects {
		counts[effect.Tool]++
	}
	return counts
}

// recovery says what settled the write that met the fault.
func (w *world) recovery(byPerson bool) string {
	i := slices.IndexFunc(w.effects, func(effect Call) bool { return effect.key == w.fault.key })
	if !w.struck || i < 0 {
		return "nothing, since the write was not made"
	}
	switch check := w.plan.Tools[w.effects[i].Tool].Check; {
	case byPerson:
		return "a person"
	case check == nil:
		return "a resend"
	case check.Call == effectsTool:
		return "a stand-in for its check, which has no mock"
	default:
		return "its check"
	}
}
