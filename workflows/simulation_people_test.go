package workflows_test

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// standIn is the id in the result that a person gives for a payment that they skip.
const standIn = "stand-in"

// attend decides a task. People tell the truth about the bank, and are otherwise fickle unless they are to be helpful.
// They leave the reviews open, for the audit to find.
func (h *history) attend(task wire.Task, helpful bool) {
	if !awaited(task) {
		return
	}
	what, decision := happening("decided"), wire.Decision{Task: task.ID, Action: wire.Approve}
	refuses := !helpful && h.chance(25)
	switch {
	case task.Kind == wire.UnknownWriteTask:
		decision.Action, decision.Input = h.lookInBank(task)
	case task.Kind == wire.ApprovalTask && byOperator(task):
		if len(h.bank.standing(value.Text(task.Args["reference"]))) > 0 {
			decision.Action = wire.Reject
		}
	case refuses:
		decision.Action = wire.Reject
	case task.Kind != wire.IncidentTask:
	case !helpful && h.chance(35) || helpful && !task.Error.Kind.IsOutage() && h.chance(10):
		what, decision.Action, decision.Input = "skipped", wire.Answer, standInFor(task)
	default:
		what = "resumed"
	}
	if decision.Action == wire.Reject && task.Tool == "bank.void" {
		h.leftByHand[h.bank.byID(value.Text(task.Args["id"])).Reference] = true
	}
	if h.restored && h.backup == nil && (decision.Action == wire.Reject || what == "skipped") {
		h.turned[task.Run] = true
	}
	h.tell(decision.Action, "for", task.Kind, "at", task.Step+":", task.Title, value.JSON(task.Args))
	taken := h.request(what, task.Run, func() (wire.Run, error) { return h.site.runner.Decide(h.t.Context(), simulatedAdmin, decision) })
	if !taken && helpful && task.Kind == wire.IncidentTask { // today's definitions do not fit the run
		h.cancel(h.site.run(task.Run))
	}
}

// awaited reports whether a run waits for the task. After a move it may have something else to do first.
func awaited(task wire.Task) bool { return !task.Standalone && task.Execution != "" }

// byOperator reports whether an approval asks if a write that looks like an earlier one is wanted too.
func byOperator(task wire.Task) bool {
	return slices.ContainsFunc(task.Demands, func(demand wire.Demand) bool { return demand.By == wire.Operator })
}

func (h *history) lookInBank(task wire.Task) (wire.Action, any) {
	if task.Tool == "bank.void" {
		if h.bank.byID(value.Text(task.Args["id"])).void {
			return wire.MarkApplied, nil
		}
		return wire.MarkNotApplied, nil
	}
	found := h.bank.standing(value.Text(task.Args["reference"]))
	shown, asksIfItStands := task.Show.(value.Object)
	switch {
	case len(found) == 0 || asksIfItStands && shown["id"] != found[0].ID:
		return wire.MarkNotApplied, nil
	case asksIfItStands:
		return wire.MarkApplied, nil
	default:
		return wire.MarkApplied, value.Object{"id": found[0].ID, "reference": found[0].Reference}
	}
}

func standInFor(incident wire.Task) any {
	if strings.Contains(value.JSON(incident.Schema), "reference") {
		return value.Object{"id": standIn, "reference": ""}
	}
	return standIn
}
