package workflows

import (
	"cmp"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// verified lets an outcome pass if verify holds. A read-back is repeated for as long as it allows.
func (f frame) verified(verify *plan.Verify, out outcome) outcome {
	if verify == nil || out.stops() || f.checkpoint.StandIn {
		return out
	}
	f = f.with("result", out.Value)
	deadline := cmp.Or(f.checkpoint.VerifyBy, f.now().Add(verify.Within.Std()))
	f.checkpoint.VerifyBy = deadline
	defer func() { f.checkpoint.VerifyBy = time.Time{} }()
	for pause := 500 * time.Millisecond; ; pause = min(2*pause, time.Hour) {
		miss := f.checkVerify(verify)
		left := deadline.Sub(f.now())
		switch {
		case miss == nil:
			return out
		case left > 0 && f.pause(min(pause, left)):
		case f.stopped() != nil:
			return failed(f.stopped())
		case miss.Kind == wire.VerifyFailed:
			return failed(miss)
		default:
			return failed(wire.Fail(wire.VerifyFailed, wire.VerifyImpossible, "the result could not be verified: {cause}", miss.Message))
		}
	}
}

func (f frame) checkVerify(verify *plan.Verify) *wire.Failure {
	if len(verify.Rules) == 0 {
		return f.checkCondition(verify.Invocation, verify.Holds, wire.VerifyFailed)
	}
	if verify.Call != "" {
		seen := f.internalRead(verify.Invocation)
		if seen.Failure != nil {
			return seen.Failure
		}
		f = f.with("result", seen.Value)
	}
	return f.missed(verify.Rules, false)
}

// missedBy tries the rules of a call's step that are about its arguments.
func (f frame) missedBy(c *call, args value.Object) *wire.Failure {
	if c.verify == nil {
		return nil
	}
	return f.with("args", args).missed(c.verify.Rules, true)
}

// missed returns a failure that has every rule which does not hold, so that a person can mend all at once.
func (f frame) missed(rules []*plan.VerifyRule, ofArgs bool) *wire.Failure {
	e := f.evaluate()
	var misses []wire.Miss
	var sentences []string
	for _, rule := range rules {
		_, hasCalls := f.vars["calls"]
		if rule.OfArgs == ofArgs && (hasCalls || !rule.OfCalls) && !e.holds(rule.Holds) {
			said := e.text(rule.Say)
			misses, sentences = append(misses, wire.Miss{Field: rule.Field, Text: said}), append(sentences, said)
		}
	}
	if e.failure != nil || misses == nil {
		return e.failure
	}
	failure := wire.Fail(wire.VerifyFailed, "rules_missed", "{sentences}", strings.Join(sentences, " "))
	failure.Misses = misses
	return failure
}

// checkCondition returns a failure of the kind unless a condition holds. If there is a read, result is what it gives.
func (f frame) checkCondition(read plan.Invocation, condition expr.Expr, kind wire.Kind) *wire.Failure {
	if read.Call != "" {
		seen := f.internalRead(read)
		if seen.Failure != nil {
			return seen.Failure
		}
		f = f.with("result", seen.Value)
	}
	e := f.evaluate()
	if e.holds(condition) || e.failure != nil {
		return e.failure
	}
	if result, ok := f.vars["result"]; ok {
		return wire.Fail(kind, "condition_fails_for", "{condition} does not hold for {result}", condition.Quote(), value.Shorten(value.JSON(result), 3000))
	}
	return wire.Fail(kind, "condition_fails", "{condition} does not hold", condition.Quote())
}
