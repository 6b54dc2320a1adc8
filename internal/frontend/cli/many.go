package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	defaultParallel = 8
	maxParallel     = 64
)

// An operation is what a command does to one run or task, to several, or to all that fit a filter.
type operation[T any] struct {
	do func(client web.Client, ctx context.Context, id string) (wire.Run, error)
	// check returns the refusal that do would give, and changes nothing. A dry run calls it.
	check func(ctx context.Context, client web.Client, target T) error
	// checkNeeds is how much of the engine check uses. With toLook, no run moves in a dry run.
	checkNeeds need
	// before, if set, hears of the targets before any run moves.
	before func(ids []string)
	// after, if set, looks at each run once it has been followed. Its error says that the operation came to nothing.
	after func(ctx context.Context, client web.Client, run wire.Run) error
}

// A selector finds the runs or the tasks that an operation is for.
type selector[T any] interface {
	noun() string
	// filters returns the flags that select.
	filters() *pflag.FlagSet
	find(ctx context.Context, client web.Client) (ids []string, err error)
	get(ctx context.Context, client web.Client, id string) (T, error)
	// list prints the targets of a dry run.
	list(a *app, targets []T)
}

// A manyCommand is one invocation of an operation.
type manyCommand[T any] struct {
	*app
	operation[T]
	selector[T]
	name     string
	dryRun   bool
	parallel int
}

// commandForMany makes a command that takes ids or a filter. The caller may add flags of its own.
func commandForMany[T any](a *app, use, short string, s selector[T], op operation[T]) *cobra.Command {
	m, filters := &manyCommand[T]{app: a, operation: op, selector: s}, s.filters()
	cmd := &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, ids []string) error { return m.checkUsage(cmd, filters, ids) },
		RunE: func(cmd *cobra.Command, ids []string) error { return m.run(cmd.Context(), ids) },
	}
	m.name = cmd.Name()
	cmd.Flags().AddFlagSet(filters)
	cmd.Flags().BoolVar(&m.dryRun, "dry-run", false, "list the "+s.noun()+"s, and change nothing")
	cmd.Flags().IntVar(&m.parallel, "parallel", defaultParallel, "how many requests are made at once")
	return cmd
}

func (m *manyCommand[T]) checkUsage(cmd *cobra.Command, filters *pflag.FlagSet, ids []string) error {
	var all, given, blank []string
	filters.VisitAll(func(flag *pflag.Flag) {
		all = append(all, "--"+flag.Name)
		if flag.Changed {
			given = append(given, "--"+flag.Name)
		}
		if flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			blank = append(blank, "--"+flag.Name)
		}
	})
	switch {
	case len(blank) > 0: // an unset variable of a script must not widen the choice
		return fmt.Errorf("%s is empty; give it a value, or leave it out", blank[0])
	case len(ids) == 0 && len(given) == 0:
		return fmt.Errorf("usage: %s; name a %s, or choose with %s", cmd.UseLine(), m.noun(), strings.Join(all, ", "))
	case len(ids) > 0 && len(given) > 0:
		return fmt.Errorf("give ids or a filter such as %s, not both", given[0])
	case m.parallel < 1 || m.parallel > maxParallel:
		return fmt.Errorf("--parallel must be from 1 to %d, not %d", maxParallel, m.parallel)
	default:
		return nil
	}
}

func (m *manyCommand[T]) run(ctx context.Context, ids []string) error {
	single := len(ids) == 1
	ids, err := m.choose(ctx, ids)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		m.say("No %s fits, so there is nothing to %s.", m.noun(), m.name)
		return nil
	}
	if m.dryRun {
		return m.preview(ctx, ids)
	}
	if m.before != nil {
		m.before(ids)
	}
	client, err := m.connect(ctx, toRun)
	if err != nil {
		return err
	}
	if !single {
		return m.doAll(ctx, client, ids)
	}
	run, err := m.do(client, ctx, ids[0])
	if err == nil {
		run, err = m.follow(ctx, client, run)
	}
	if err != nil {
		return err
	}
	m.present(run)
	return m.review(ctx, client, run)
}

// choose fixes the targets before any run moves, so that what the operation itself brings about is never among them.
func (m *manyCommand[T]) choose(ctx context.Context, ids []string) ([]string, error) {
	if len(ids) > 0 {
		return distinct(ids, func(id string) string { return id }), nil
	}
	client, err := m.connect(ctx, toLook)
	if err != nil {
		return nil, err
	}
	return m.find(ctx, client)
}

func (m *manyCommand[T]) preview(ctx context.Context, ids []string) error {
	client, err := m.connect(ctx, m.checkNeeds)
	if err != nil {
		return err
	}
	targets, err := forEachID(ctx, m, ids, func(i int) (T, error) {
		target, err := m.get(ctx, client, ids[i])
		if err != nil {
			return target, err
		}
		return target, m.check(ctx, client, target)
	})
	if err != nil {
		return err
	}
	if len(targets) > 0 {
		m.list(m.app, targets)
	}
	m.say("Would %s %s%s. Nothing was changed.", m.name, count(len(targets), m.noun()), refusedOf(len(ids), len(targets)))
	return nil
}

// doAll follows the runs only after the last request, since one run may wait for several of the tasks.
func (m *manyCommand[T]) doAll(ctx context.Context, client web.Client, ids []string) error {
	moved, err := forEachID(ctx, m, ids, func(i int) (wire.Run, error) { return m.do(client, ctx, ids[i]) })
	if err != nil {
		return err
	}
	m.say("%s: %s taken%s.", m.name, count(len(moved), m.noun()), refusedOf(len(ids), len(moved)))

	var runIDs []string
	for _, run := range distinct(moved, func(run wire.Run) string { return run.ID }) {
		runIDs = append(runIDs, run.ID)
	}
	runs, err := forEachID(ctx, m, runIDs, func(i int) (wire.Run, error) {
		run, err := m.follow(ctx, client, wire.Run{ID: runIDs[i], Status: wire.Running})
		if err != nil {
			return run, err
		}
		return run, m.review(ctx, client, run)
	})
	if err != nil || len(runs) == 0 {
		return err
	}
	for _, run := range runs {
		m.judge(run)
	}
	m.listRuns(runs)
	m.mindTimers(runs...)
	return nil
}

func (m *manyCommand[T]) review(ctx context.Context, client web.Client, run wire.Run) error {
	if m.after == nil {
		return nil
	}
	return m.after(ctx, client, run)
}

// A refusal is the line of --json for a run or task that the operation was not done to.
type refusal struct {
	ID      string        `json:"id"`
	Refused *wire.Failure `json:"refused"`
}

// forEachID does a job for each id, a few at once. It reports the jobs that fail, and returns
// the results of the others in order. Only an interruption is an error.
func forEachID[T, R any](ctx context.Context, m *manyCommand[T], ids []string, job func(i int) (R, error)) ([]R, error) {
	results, errs := make([]R, len(ids)), make([]error, len(ids))
	var group errgroup.Group
	group.SetLimit(m.parallel)
	for i := range ids {
		group.Go(func() error {
			results[i], errs[i] = job(i)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var good []R
	for i, err := range errs {
		if err == nil {
			good = append(good, results[i])
		} else {
			m.refuse(ids[i], err)
		}
	}
	return good, nil
}

func (a *app) refuse(id string, err error) {
	a.complain(fmt.Errorf("%s: %w", id, err))
	if !a.json {
		return
	}
	failure, fromEngine := errors.AsType[*wire.Failure](err)
	if !fromEngine {
		failure = wire.Fail(wire.Unavailable, "request_failed", "{cause}", err)
	}
	a.emit(refusal{ID: id, Refused: failure}, nil)
}

func refusedOf(all, taken int) string {
	if all == taken {
		return ""
	}
	return fmt.Sprintf(", %d refused", all-taken)
}

func distinct[T any](all []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool {
		again := seen[key(v)]
		seen[key(v)] = true
		return again
	})
}
