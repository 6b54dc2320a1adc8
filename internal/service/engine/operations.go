package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/veil"
)

func (r *Runner) reader(person people.Person) *Reader { return newReader(r.records, r.project, person) }

// operate does something to a run that the person sees, and shows them what came of it. Given is the JSON that they hand in.
func (r *Runner) operate(ctx context.Context, by people.Person, id string, given any, do func() (wire.Run, error)) (wire.Run, error) {
	reader := r.reader(by)
	if err := cmp.Or(reader.reach(ctx, id), reader.reachFilesIn(ctx, given)); err != nil {
		return wire.Run{}, err
	}
	run, err := do()
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		seen, err := shown(ctx, reader, id, failure, unknownRun(id))
		if err != nil {
			return wire.Run{}, err
		}
		return wire.Run{}, seen
	}
	if err != nil {
		return wire.Run{}, err
	}
	return reader.showRun(ctx, run)
}

// mend is operate for what takes an operator.
func (r *Runner) mend(ctx context.Context, by people.Person, id string, given any, do func() (wire.Run, error)) (wire.Run, error) {
	if err := by.Can(people.OperateRuns); err != nil {
		return wire.Run{}, err
	}
	return r.operate(ctx, by, id, given, do)
}

// Start begins a run, unless one with the id exists; then it returns that.
// After an error nothing has started, unless it is from api.MayHaveStarted and names the run.
func (r *Runner) Start(ctx context.Context, by people.Person, request api.StartRequest) (wire.Run, bool, error) {
	request = request.WithID()
	r.project.Refresh()
	reader := r.reader(by)
	if err := reader.admit(ctx, request); err != nil {
		return wire.Run{}, false, err
	}
	run, started, err := r.start(ctx, by, request)
	if err != nil {
		return wire.Run{}, false, err
	}
	if !started {
		run, err = reader.showRun(ctx, run)
		return run, false, err
	}
	v, _, err := reader.veilOver(ctx, run.ID)
	if err != nil || v == nil { // the store may lack the run, and the start has succeeded all the same
		v = veil.New(reader.veiled[run.Workflow])
		if v != nil {
			v.HideAll()
		}
	}
	return veil.Over(v, run), true, nil
}

// admit refuses a start that the person may not make. To repeat one needs no more than to see its run.
func (r *Reader) admit(ctx context.Context, request api.StartRequest) error {
	if err := r.person.Can(people.StartRuns); err != nil {
		return err
	}
	refusal := r.MayStart(request.Workflow)
	if refusal != nil {
		if run, err := r.Run(ctx, request.ID); err == nil && run.Workflow == request.Workflow {
			return nil
		}
		return refusal
	}
	s, err := r.sightOf(ctx, request.ID)
	if s.hidden {
		return wire.Fail(wire.Conflict, "run_id_in_use", "the id {id} cannot be used; choose another", request.ID)
	}
	return cmp.Or(err, r.reachFilesIn(ctx, request.Input))
}

// Cancel asks a run to stop. It settles its writes first, and undoes them if its definition says so and the request allows.
func (r *Runner) Cancel(ctx context.Context, by people.Person, id string, request api.CancelRequest) (wire.Run, error) {
	return r.mend(ctx, by, id, nil, func() (wire.Run, error) { return r.stop(ctx, by, id, request) })
}

// Retry starts a failed or cancelled run again, on today's definitions. It keeps
// its id, so the ledger knows the writes that it has already made.
func (r *Runner) Retry(ctx context.Context, by people.Person, id string, request api.RetryRequest) (wire.Run, error) {
	return r.mend(ctx, by, id, nil, func() (wire.Run, error) { return r.retry(ctx, by, id, request) })
}

// Resume tries the steps of a run's incidents again, or goes past one.
func (r *Runner) Resume(ctx context.Context, by people.Person, id string, request api.ResumeRequest) (wire.Run, error) {
	return r.mend(ctx, by, id, request.Result, func() (wire.Run, error) {
		return r.move(ctx, by, wire.Move{Run: id, Resume: &request.Resumption}, request.DryRun)
	})
}

// Migrate moves a run to today's definitions, unless it is on them.
func (r *Runner) Migrate(ctx context.Context, by people.Person, id string, request api.MigrateRequest) (wire.Run, error) {
	return r.mend(ctx, by, id, nil, func() (wire.Run, error) { return r.move(ctx, by, wire.Move{Run: id}, request.DryRun) })
}

// Decide returns once the task's run has taken the decision. The first decision wins.
func (r *Runner) Decide(ctx context.Context, by people.Person, decision wire.Decision) (wire.Run, error) {
	if err := by.Can(people.DecideTasks); err != nil {
		return wire.Run{}, err
	}
	reader := r.reader(by)
	task, err := reader.Task(ctx, decision.Task)
	if err != nil {
		return wire.Run{}, err
	}
	if len(reader.veiled) > 0 {
		decision.Input, err = withoutStandIns(task, decision.Input)
		if err != nil {
			return wire.Run{}, err
		}
	}
	return r.operate(ctx, by, task.Run, decision.Input, func() (wire.Run, error) { return r.decide(ctx, by, decision) })
}

// withoutStandIns takes the hidden arguments out of an edit that sends them back as they were shown.
// It refuses what would write a stand-in, or change a value that the person cannot see.
func withoutStandIns(seen wire.Task, input any) (any, error) {
	edit, isObject := input.(value.Object)
	changesHidden := false
	if isObject && seen.Kind == wire.ApprovalTask {
		edit = value.Merge(edit, nil)
		for _, name := range slices.DeleteFunc(value.Keys(edit), func(name string) bool { return !isVeiled(seen.Args[name]) }) {
			changesHidden = changesHidden || !value.Equal(edit[name], seen.Args[name])
			delete(edit, name)
		}
		input = edit
	}
	if changesHidden || isVeiled(input) {
		return nil, wire.Fail(wire.Denied, "hidden_value_given", "that would change or repeat a value of task {task} that is hidden from you; leave it to someone who sees it", seen.ID)
	}
	return input, nil
}
