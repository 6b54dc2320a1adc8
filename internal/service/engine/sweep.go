package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/workflowservice/v1"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const sweepInterval = 10 * time.Second

// A sweeper does what a run cannot do for itself once Temporal has closed
// it, and finishes what a process that died had begun.
type sweeper struct {
	*Runner
	since time.Time // terminations before this have been seen
	// reviewedFor stands for the accounts, and who saw what, when the tasks were last reviewed.
	reviewedFor string
}

func (s *sweeper) keepSweeping(ctx context.Context) {
	for ticks := time.Tick(sweepInterval); ; {
		s.finishMoves(ctx)
		select {
		case <-ticks:
			s.sweep(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (s *sweeper) sweep(ctx context.Context) {
	if err := errors.Join(s.store.AnnounceRestore(ctx), s.wakeAgain(ctx), s.endClosed(ctx), s.cancelAgain(ctx), s.endTerminated(ctx), s.surfaceClaims(ctx), s.reviewTasks(ctx)); err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "the sweep failed and will be repeated", "error", err)
	}
}

// finishMoves is no part of the first sweep, since it needs a worker to answer for the executions.
func (s *sweeper) finishMoves(ctx context.Context) {
	moves, err := s.store.Moves(ctx, sweepInterval)
	for _, move := range moves {
		err = errors.Join(err, s.finishAbandoned(ctx, move))
	}
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "a run could not be moved on, which will be tried again", "error", err)
	}
}

func (r *Runner) finishAbandoned(ctx context.Context, move wire.Move) error {
	ctx, cancel := context.WithTimeout(ctx, moveTimeout)
	defer cancel()
	_, err := r.finishMove(ctx, move) // the journal has a refusal
	return err
}

func (s *sweeper) wakeAgain(ctx context.Context) error {
	waiters, err := s.store.Wake(ctx)
	if err == nil {
		_, err = s.wake(ctx, waiters)
	}
	return err
}

func (s *sweeper) cancelAgain(ctx context.Context) error {
	ids, err := s.store.BeingCancelled(ctx)
	for _, id := range ids {
		err = errors.Join(err, s.cancel(ctx, id))
	}
	moves, notListed := s.store.CancelledWhileParked(ctx)
	return errors.Join(err, notListed, forEach(moves, func(move wire.Move) error { return s.cancelParked(ctx, move) }))
}

func (s *sweeper) endClosed(ctx context.Context) error {
	ids, err := s.store.Closing(ctx)
	for _, id := range ids {
		err = errors.Join(err, s.reconcile(ctx, id))
	}
	return err
}

func (s *sweeper) endTerminated(ctx context.Context) error {
	// Temporal's list lags behind, and is only a hint for reconcile.
	next := time.Now().Add(-10 * time.Minute)
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus = 'Terminated'", wire.RunWorkflow)}
	if !s.since.IsZero() {
		request.Query += fmt.Sprintf(" AND CloseTime > '%s'", s.since.UTC().Format(time.RFC3339))
	}
	for {
		page, err := s.temporal.ListWorkflow(ctx, request)
		for _, execution := range page.GetExecutions() {
			err = errors.Join(err, s.reconcile(ctx, execution.GetExecution().GetWorkflowId()))
		}
		if err != nil {
			return err
		}
		request.NextPageToken = page.GetNextPageToken()
		if len(request.NextPageToken) == 0 {
			s.since = next
			return nil
		}
	}
}

// surfaceClaims keeps a task open for each write whose run ended without learning its outcome.
func (s *sweeper) surfaceClaims(ctx context.Context) error {
	rows, err := s.store.Orphans(ctx)
	for _, row := range rows {
		task := ledger.UnknownWrite(row, nil, ledger.Doubt{Send: wire.Fail(wire.Terminated, "run_ended_first", "its run ended before it had an answer")})
		if tool := s.project.Current().Tools[row.Tool]; tool != nil {
			task.Schema = tool.Returns
		}
		task.ID, task.Run, task.State, task.Standalone, task.CreatedAt = wire.TaskID(row.Tool, row.Key, row.Version), row.Owner, wire.TaskOpen, true, row.ReadAt
		err = errors.Join(err, s.store.Post(ctx, task))
	}
	return errors.Join(err, s.store.WithdrawMoot(ctx))
}

// reviewTasks sees to it that a task does not lose, unnoticed, the people who could decide it.
func (s *sweeper) reviewTasks(ctx context.Context) error {
	users, err := s.store.Users(ctx)
	present := value.Hash(users, s.records.secrecy.Load())
	if err != nil || present == s.reviewedFor {
		return err
	}
	if err := s.store.ReviewTasks(ctx); err != nil {
		return err
	}
	s.reviewedFor = present
	return nil
}
