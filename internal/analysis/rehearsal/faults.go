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

// A fault is injected into one write of a run.
type fault struct {
	kind string
	// key is the write's idempotency key.
	key string
}

const (
	lostReply  = "lost reply"
	lateCommit = "late commit"
)

// A faultInjector has the state of a run's one fault. The lock of fakeTools guards it.
type faultInjector struct {
	fault    fault
	injected bool
	// late commits a write at lateAt.
	late   func() (any, error)
	lateAt time.Time
}

// callWithFault carries a call out, and injects the fault if this is the write that it is meant for.
func (ft *fakeTools) callWithFault(call Call, carryOut func() (any, error)) (any, error) {
	if ft.fault.kind == "" || ft.fault.key != call.key || ft.injected || ft.wouldFail(call) {
		return carryOut()
	}
	ft.injected = true
	if tool := ft.project.Tools[call.Tool]; ft.fault.kind == lateCommit {
		// The write lands at the last moment that the tool's declaration allows.
		ft.late, ft.lateAt = carryOut, ft.now.Add(tool.Timeout.Std()+tool.Settle.Std())
	} else if _, err := carryOut(); err != nil {
		ft.injected = false // there was no effect, and so no reply to lose
		return nil, err
	}
	return nil, wire.Fail(wire.Timeout, "rehearsed_fault", "{tool} met a {fault}", call.Tool, ft.fault.kind).Maybe()
}

func (ft *fakeTools) wouldFail(call Call) bool {
	mock, _ := ft.mockFor(call)
	return mock != nil && mock.Error != ""
}

func (ft *fakeTools) advance(now time.Time) {
	ft.mu.Lock()
	defer ft.mu.Unlock()
	ft.now = now
	if ft.late != nil && !now.Before(ft.lateAt) {
		_, _ = ft.late() // nobody waits for the reply
		ft.late = nil
	}
}

// resolveUnknownWrite decides the task about the faulty write as a person would who looked in the target.
func (ft *fakeTools) resolveUnknownWrite(task wire.Task) (_ wire.Decision, ours bool) {
	ft.mu.Lock()
	defer ft.mu.Unlock()
	if task.Kind != wire.UnknownWriteTask || task.Evidence.IdempotencyKey != ft.fault.key {
		return wire.Decision{}, false
	}
	decision := wire.Decision{Task: task.ID, Action: wire.MarkNotApplied, By: "operator", Roles: []string{wire.Operator}}
	if i := slices.IndexFunc(ft.effects, func(effect Call) bool { return effect.key == ft.fault.key }); i >= 0 {
		decision.Action, decision.Input = wire.MarkApplied, ft.effects[i].Result
	}
	return decision, true
}

// FaultResult is how a case went with a fault at one of its writes.
type FaultResult struct {
	Tool  string `json:"tool"`
	Fault string `json:"fault"`
	// Effects counts the tool's writes, and Expected those of the run without the fault.
	Effects  int      `json:"effects"`
	Expected int      `json:"expected"`
	Recovery string   `json:"recovery"`
	Problems []string `json:"problems,omitempty"`
}

// RunFaults repeats a case once for each kind of fault at each write of the baseline, which
// is a run without faults. Each repeat must end with the baseline's status and as many effects.
func (s Runner) RunFaults(ctx context.Context, test *plan.TestCase, baseline Outcome) (results []FaultResult, _ error) {
	expected := countByTool(baseline.Effects)
	for _, write := range baseline.Effects {
		for _, kind := range []string{lostReply, lateCommit} {
			outcome, err := s.run(ctx, test, fault{kind, write.key})
			if err != nil {
				return nil, err
			}
			got := countByTool(outcome.Effects)
			result := FaultResult{write.Tool, kind, got[write.Tool], expected[write.Tool], outcome.recovery, outcome.Problems}
			if got[write.Tool] > expected[write.Tool] {
				result.Problems = append(result.Problems, "its check did not find the write; if that is a mock, let it look at effects")
			}
			if !maps.Equal(got, expected) || outcome.Status != baseline.Status {
				result.Problems = append(result.Problems, mismatch("status and effects",
					fmt.Sprint(baseline.Status, " ", value.JSON(expected)), fmt.Sprint(outcome.Status, " ", value.JSON(got))), "the run is "+outcome.end)
			}
			results = append(results, result)
		}
	}
	return results, nil
}

func countByTool(effects []Call) map[string]int {
	counts := map[string]int{}
	for _, effect := range effects {
		counts[effect.Tool]++
	}
	return counts
}

// recovery says what settled the write that met the fault.
func (ft *fakeTools) recovery(byPerson bool) string {
	i := slices.IndexFunc(ft.effects, func(effect Call) bool { return effect.key == ft.fault.key })
	if !ft.injected || i < 0 {
		return "nothing, since the write was not made"
	}
	switch check := ft.plan.Tools[ft.effects[i].Tool].Check; {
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
