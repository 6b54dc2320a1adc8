package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

type runOptions struct {
	input    jsonFlag
	id       string
	detach   bool
	parallel int
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use: "run WORKFLOW [FILE...]", Short: "Start a run, or one per file, and follow it", Args: takes(1, -1),
		RunE: a.withClient(toRun, func(ctx context.Context, client web.Client, args []string) error {
			return a.run(ctx, client, args[0], args[1:], &o)
		}),
	}
	cmd.Flags().Var(&o.input, "input", "the workflow's input")
	cmd.Flags().StringVar(&o.id, "id", "", "the run's id; one that exists is shown, and nothing is started")
	cmd.Flags().BoolVar(&o.detach, "detach", false, "do not follow")
	cmd.Flags().IntVar(&o.parallel, "parallel", 1, "how many files are worked on at once")
	return cmd
}

func (a *app) run(ctx context.Context, client web.Client, name string, paths []string, o *runOptions) error {
	files, err := filesIn(paths)
	if err != nil {
		return err
	}
	if o.id != "" && len(files) > 1 {
		return errors.New("--id names one run, but there are several files; leave it out, or give one file")
	}
	catalog, err := a.catalog(ctx, client)
	if err != nil {
		return err
	}
	workflow, err := api.Find(catalog.Workflows, "workflow", name)
	if err != nil {
		return err
	}
	f, err := newForm(ctx, client, workflow, &o.input, len(files) > 0)
	if err != nil {
		return err
	}
	one := func(file string, detach bool) (wire.Run, error) {
		input, err := f.fill(ctx, file)
		if err != nil {
			return wire.Run{}, err
		}
		return a.start(ctx, client, api.StartRequest{Workflow: name, Input: input, ID: o.id}, detach)
	}
	if len(files) > 1 {
		turns, err := f.inTurns(ctx, workflow, files)
		if err != nil {
			return err
		}
		return a.batch(ctx, turns, o, one)
	}
	run, err := one(append(files, "")[0], o.detach)
	if err == nil {
		a.present(run)
	}
	return err
}

// start returns a run with an id, even with an error, if the run has or may have started.
func (a *app) start(ctx context.Context, client web.Client, request api.StartRequest, detach bool) (wire.Run, error) {
	request = request.WithID()
	run, started, err := client.Start(ctx, request)
	if err == nil && !started {
		a.say("Run %s exists, so nothing was started.", run.ID)
	}
	if failure, failed := errors.AsType[*wire.Failure](err); failed && !failure.Unsure {
		return wire.Run{}, err
	}
	if err == nil && !detach {
		run, err = a.follow(ctx, client, run)
		if err != nil {
			err = wire.Fail(wire.Unavailable, "run_not_followed", "run {run} has started, but cannot be followed: {cause}", request.ID, err)
		}
	}
	if err != nil && ctx.Err() != nil {
		a.say("No longer following run %s.", request.ID)
	}
	run.ID = request.ID
	return run, err
}

// batch goes on after a file that is bad. Even with --detach it follows each turn but the last, since the next must wait for it.
func (a *app) batch(ctx context.Context, turns [][]string, o *runOptions, one func(file string, detach bool) (wire.Run, error)) error {
	files := slices.Concat(turns...)
	runs, rows := make([]wire.Run, len(files)), make([][]string, len(files))
	var reporting sync.Mutex
	done := 0
	work := func(i int, detach bool) error {
		file := files[i]
		run, err := one(file, detach)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		reporting.Lock()
		defer reporting.Unlock()
		done++
		if err != nil {
			a.complain(fmt.Errorf("[%d/%d] %w", done, len(files), err))
			rows[i] = []string{file, "not started", "-", "-"}
			if run.ID != "" {
				rows[i] = []string{file, "unknown", run.ID, "-"}
			}
			return nil
		}
		a.say("[%d/%d] %s: %s", done, len(files), file, run.Status)
		runs[i], rows[i] = run, []string{file, string(run.Status), run.ID, run.Summary(time.Local)}
		a.judge(run)
		if a.json {
			a.emit(run, nil)
		}
		return nil
	}
	for t, turn := range turns {
		var group errgroup.Group
		group.SetLimit(max(o.parallel, 1))
		first := done
		for i := range turn {
			group.Go(func() error { return work(first+i, o.detach && t == len(turns)-1) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	if !a.json {
		a.print(table([]string{"FILE", "STATUS", "RUN", "OUTCOME"}, rows))
		for i, run := range runs {
			if next := a.nextMoves(run); next != "" {
				a.print("\n" + files[i] + ":" + next)
			}
		}
	}
	a.mindTimers(runs...)
	return nil
}

// taskGrace is how long a run that needs a person is followed while its other branches work.
const taskGrace = 10 * time.Second

// follow returns a run once it has ended, needs a person, or has a long wait ahead.
func (a *app) follow(ctx context.Context, client web.Client, run wire.Run) (_ wire.Run, err error) {
	began, free := time.Now(), time.Now()
	for told := false; run.Status == wire.Running && time.Since(free) < taskGrace; {
		if !told && time.Since(began) > 3*time.Second {
			told = true
			if shown, err := client.Show(ctx, run.ID); err == nil && len(shown.Timeline) > 0 {
				last := shown.Timeline[len(shown.Timeline)-1]
				a.say("Following run %s, last at %s: %s %s", run.ID, last.Step, last.Kind, oneLine(detail(last)))
			}
		}
		run, err = client.Follow(ctx, run.ID, time.Second)
		if err != nil {
			return run, err
		}
		if len(run.Tasks) == 0 {
			free = time.Now()
		}
	}
	if !a.hosting {
		return run, nil
	}
	return run, a.followOthers(ctx, client, run.ID)
}

// followOthers follows the runs that one has detached or woken, since with no worker up nothing else would.
func (a *app) followOthers(ctx context.Context, client web.Client, id string) error {
	others, err := client.Runs(ctx, api.RunFilter{Parent: id, Status: wire.Running, Brief: true, Limit: math.MaxInt32})
	if err != nil {
		return err
	}
	run, err := client.Show(ctx, id)
	for _, entry := range run.Timeline {
		if entry.Kind != wire.EntryWoke {
			continue
		}
		if _, seen := a.wakings.LoadOrStore(entry.ID, true); !seen { // runs can wake each other
			others = append(others, wire.Run{ID: entry.Woke, Status: wire.Running})
		}
	}
	for i := 0; i < len(others) && err == nil; i++ {
		_, err = a.follow(ctx, client, others[i])
	}
	return err
}

// followAndPresent ends a command that has moved a run on.
func (a *app) followAndPresent(ctx context.Context, client web.Client, run wire.Run, err error) error {
	if err == nil {
		run, err = a.follow(ctx, client, run)
	}
	if err == nil {
		a.present(run)
	}
	return err
}

func (a *app) present(run wire.Run) {
	a.judge(run)
	a.emit(run, func() string { return a.describeRun(run) })
	a.mindTimers(run)
}

func (a *app) judge(run wire.Run) {
	if run.Status == wire.RunFailed {
		a.exit = max(a.exit, exitFailed)
	}
}

func (a *app) mindTimers(runs ...wire.Run) {
	for _, run := range runs {
		if a.hosting && run.ID != "" && !run.Status.Ended() {
			a.say("\nNo worker is up, so runs and their timers stand still until a worker or the next command runs.")
			return
		}
	}
}
