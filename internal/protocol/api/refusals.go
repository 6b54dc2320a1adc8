package api

import (
	"slices"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// These refusals depend on the record alone, so the engine and a dry run give the same ones.

// CheckRetry says why a run cannot be retried.
func CheckRetry(run wire.Run) error {
	if run.Status != wire.RunFailed && run.Status != wire.RunCancelled {
		return wire.Fail(wire.Conflict, "run_not_retryable", "run {run} is {status}; only a failed or cancelled run can be retried", run.ID, run.Status)
	} else if run.Erased {
		return wire.Fail(wire.Conflict, "run_erased", "the retention has erased the input of run {run}; start a new run", run.ID)
	}
	return nil
}

// CheckMove says why a run cannot be resumed or, without a resumption, migrated.
func CheckMove(run wire.Run, resumption *wire.Resumption) error {
	switch {
	case run.Status == wire.Completed:
		return wire.Fail(wire.Conflict, "run_ended", "run {run} has already {status}", run.ID, run.Status)
	case run.Status.Ended():
		return wire.Fail(wire.Conflict, "run_not_open", "run {run} is {status}, and only an open run can be resumed or migrated", run.ID, run.Status).
			WithHint("`starter retry " + run.ID + "` starts it again on today's definitions")
	case run.Workflow == wire.GoCall || run.Workflow == wire.GoAgent:
		return wire.Fail(wire.Conflict, "run_of_go_workflow", "run {run} is one call of a workflow written in Go, and moves with that code", run.ID)
	case resumption == nil:
		return nil
	}
	if _, refusal := resumption.Among(run.ID, run.Tasks); refusal != nil {
		return refusal
	}
	return nil
}

// CheckCancel says why a run cannot be cancelled.
func CheckCancel(run wire.Run) error {
	if run.Status.Ended() && run.Status != wire.RunCancelled {
		return wire.Fail(wire.Conflict, "run_ended", "run {run} has already {status}", run.ID, run.Status)
	}
	return nil
}

// CheckCancelledInTime says that a run which was open when it was asked to stop has ended otherwise.
func CheckCancelledInTime(run wire.Run) error {
	if CheckCancel(run) != nil {
		return wire.FailWith(wire.Conflict, CancelTooLate(run))
	}
	return nil
}

// CancelTooLate is what such a run's journal says too.
func CancelTooLate(run wire.Run) message.Message {
	return message.New("cancel_too_late", "the cancel came too late: run {run} has {status}", run.ID, run.Status)
}

// CheckOpen says why a task takes no more decisions.
func CheckOpen(task wire.Task) error {
	switch {
	case task.State == wire.TaskOpen:
		return nil
	case task.Decision != nil:
		return wire.Fail(wire.Conflict, "task_decided", "task {task} was already {decision}", task.ID, task.Describe(*task.Decision))
	case task.State == wire.TaskExpired:
		return wire.Fail(wire.Conflict, "task_has_expired", "task {task} has expired", task.ID)
	default:
		return wire.Fail(wire.Conflict, "task_withdrawn", "task {task} is no longer open", task.ID).WithHint("`starter show " + task.Run + "` says why")
	}
}

// CheckTaskKind refuses a filter's kind of task if there is no such kind.
func CheckTaskKind(kind wire.TaskKind) error {
	if kind != "" && !slices.Contains(wire.TaskKinds, kind) {
		return wire.Fail(wire.Invalid, "unknown_task_kind", "there is no kind of task {kind:q}; there are {choices}", kind, wire.TaskKinds)
	}
	return nil
}
