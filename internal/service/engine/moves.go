package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	enumspb "go.temporal.io/api/enums/v1"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/continuation"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

const (
	// restTimeout is how long a move waits for a run to have nothing in flight, and moveTimeout how long others wait for a move.
	restTimeout = 15 * time.Second
	moveTimeout = 45 * time.Second
)

// move ends a run's leg and begins the next. A run that is refused is not touched.
func (r *Runner) move(ctx context.Context, by people.Person, move wire.Move, dryRun bool) (wire.Run, error) {
	move.By = by.Decider()
	run, err := r.settled(ctx, move.Run)
	if err := cmp.Or(err, api.CheckMove(run, move.Resume)); err != nil {
		return run, err
	}
	definitions, err := r.definitionsFor(move, run.Workflow)
	if err != nil || move.Resume == nil && !move.Parks && definitions.Version() == run.Version {
		return run, err
	}
	move.Leg = run.Leg
	move.Incarnation, err = r.incarnation(ctx, run.ID)
	if err != nil {
		return run, err
	}
	record, err := r.recordAtRest(ctx, run.ID)
	if err != nil {
		return run, err
	}
	if _, refusal := record.Next(definitions, move.Resume); refusal != nil {
		return run, refusal
	}
	if dryRun {
		return run, nil
	}

	if begun, err := r.store.BeginMove(ctx, move); err != nil || !begun {
		return run, cmp.Or(err, error(wire.Fail(wire.Conflict, "run_changed_meanwhile", "run {run} has ended, or was cancelled or moved just now; see where it stands", run.ID)))
	}
	// From here on the run has to get a leg again, whether or not the caller still waits.
	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), moveTimeout)
	defer cancel()
	refusal, err := r.finishMove(finishing, move)
	if err != nil {
		return run, fmt.Errorf("the move of run %s is stored and a worker will finish it, but not at once: %w", run.ID, err)
	}
	if move.Parks {
		return run, nil // on its own definitions, whatever a refusal says
	} else if refusal != nil {
		return run, refusal
	}
	return r.settled(ctx, run.ID)
}

// definitionsFor returns today's plan, or none if the run is to keep its own.
func (r *Runner) definitionsFor(move wire.Move, workflow string) (*plan.Plan, error) {
	if move.Parks || move.Resume != nil && move.Resume.KeepVersion {
		return nil, nil
	}
	project := r.project.Refresh()
	if len(project.Faults) > 0 { // the worker goes on with the last good ones, which are not what the person has in mind
		return nil, wire.Fail(wire.Conflict, "project_has_faults", "today's definitions have mistakes, so no run moves to them").WithHint("`starter check` lists them")
	}
	mover := newReader(r.records, r.project, people.Named(move.By.Name, move.By.Roles...))
	if _, err := api.Find(mover.Catalog().Workflows, "workflow", workflow); err != nil {
		return nil, err
	}
	return project.Plan(workflow), nil
}

// settled returns a run once it is not between two legs.
func (r *Runner) settled(ctx context.Context, id string) (wire.Run, error) {
	for began := time.Now(); time.Since(began) < moveTimeout; time.Sleep(10*time.Millisecond + time.Since(began)/8) {
		if moving, err := r.store.IsMoving(ctx, id); err != nil || !moving || ctx.Err() != nil {
			run, readErr := r.records.Run(ctx, id)
			return run, cmp.Or(err, ctx.Err(), readErr)
		}
	}
	return wire.Run{}, wire.Fail(wire.Unavailable, "run_still_moving", "run {run} is being moved, and has not gone on yet; see that a worker is up, and try again", id)
}

// incarnation returns the run id of the latest root of a run in Temporal.
func (r *Runner) incarnation(ctx context.Context, id string) (string, error) {
	described, err := r.temporal.DescribeWorkflowExecution(ctx, id, "")
	if err != nil {
		return "", fmt.Errorf("find run %s in Temporal: %w", id, err)
	}
	return described.GetWorkflowExecutionInfo().GetExecution().GetRunId(), nil
}

// finishMove sees a stored move through, and can be repeated after a crash at any point. If the run has changed so
// that the move is refused after all, it goes on as it was.
func (r *Runner) finishMove(ctx context.Context, move wire.Move) (refusal *wire.Failure, _ error) {
	done, err := r.moves.take(ctx, move.Run)
	if err != nil {
		return nil, err
	}
	defer done()
	if move.Next != "" {
		return nil, r.unpark(ctx, move)
	}
	latest, err := r.incarnation(ctx, move.Run)
	if err != nil {
		return nil, err
	}
	if latest != move.Incarnation {
		return nil, r.store.DropMove(ctx, move)
	}
	record, err := r.endLeg(ctx, move)
	if err != nil {
		return nil, err
	}
	if completed, err := r.hasCompleted(ctx, move); err != nil {
		return nil, err
	} else if completed {
		return nil, cmp.Or(r.store.DropMove(ctx, move), r.reconcile(ctx, move.Run))
	}
	handover, refusal := r.handoverFor(move, record)
	wanted, err := r.store.HandOver(ctx, move, handover)
	if err != nil {
		return nil, err
	}
	if !wanted {
		return nil, r.store.DropMove(ctx, move)
	}
	if !move.Parks {
		_, err = r.execute(ctx, handover.Next, enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
	}
	return refusal, err
}

// hasCompleted reports whether the leg came to its end just before the move would have ended it.
func (r *Runner) hasCompleted(ctx context.Context, move wire.Move) (bool, error) {
	described, err := r.temporal.DescribeWorkflowExecution(ctx, move.Run, move.Incarnation)
	return described.GetWorkflowExecutionInfo().GetStatus() == enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED, err
}

func (r *Runner) handoverFor(move wire.Move, record continuation.Record) (store.Handover, *wire.Failure) {
	h := store.Handover{Unrecorded: record.Unrecorded}
	tell := func(entry wire.Entry) {
		entry.ID, entry.At = fmt.Sprintf("%s/move/%d/%d", move.Run, move.Leg, len(h.Entries)), time.Now().UTC()
		entry.Kind, entry.By, entry.Person = wire.EntryDecision, move.By.Name, move.By.ID
		h.Entries = append(h.Entries, entry)
	}
	definitions, err := r.definitionsFor(move, record.Run.Workflow)
	refusal, _ := errors.AsType[*wire.Failure](err)
	if refusal == nil {
		h.Next, refusal = record.Next(definitions, move.Resume)
	}
	if refusal != nil {
		h.Next = record.Unchanged()
		tell(wire.Entry{Error: refusal}.Saying(message.New("move_refused", "{person} tried to move the run, which goes on as it was", move.By.Name)))
		return h, refusal
	}

	if from, to := record.Plan.Version(), h.Next.Plan.Version(); from != to {
		tell(wire.Entry{}.Saying(message.New("migrated", "moved from version {from} to {to} by {person}", from, to, move.By.Name)))
	}
	if move.Resume != nil {
		incidents, _ := move.Resume.Among(move.Run, record.Carried.Tasks)
		for _, incident := range incidents {
			incident.State, incident.Decision = wire.TaskDecided, new(move.Resume.Decision(incident, move.By))
			h.Closed = append(h.Closed, incident)
			tell(incident.Record(*incident.Decision))
		}
	}
	return h, nil
}
