package cli

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A runSelector chooses runs by the flags of a command.
type runSelector struct {
	// scope says which runs the command is for. --status and --task replace its fields of those names.
	scope  api.RunFilter
	filter api.RunFilter
	step   string
}

func runsAmong(scope api.RunFilter) selector[wire.Run] { return &runSelector{scope: scope} }

func (*runSelector) noun() string { return "run" }

func runFilterFlags(filter *api.RunFilter) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar((*string)(&filter.Status), "status", "", "only running, waiting, completed, failed or cancelled")
	flags.StringVar(&filter.Workflow, "workflow", "", "only runs of this workflow")
	flags.StringVar(&filter.Search, "search", "", "only runs with these words in id, title, labels, input or summary")
	flags.StringVar(&filter.Outcome, "outcome", "", "only runs whose result has this outcome, such as refused")
	flags.StringVar((*string)(&filter.Task), "task", "", "only runs with an open task of this kind")
	return flags
}

func (s *runSelector) filters() *pflag.FlagSet {
	flags := runFilterFlags(&s.filter)
	flags.StringVar(&s.step, "step", "", "only runs that failed or wait at this step, or inside it")
	return flags
}

func (s *runSelector) find(ctx context.Context, client web.Client) (ids []string, _ error) {
	filter := s.filter
	filter.Status, filter.Task = cmp.Or(filter.Status, s.scope.Status), cmp.Or(filter.Task, s.scope.Task)
	filter.Open, filter.Limit = s.scope.Open, math.MaxInt32
	runs, err := client.Runs(ctx, filter)
	for _, run := range runs {
		// An older worker ignores the parameters that it does not know.
		hasTask := filter.Task == "" || slices.ContainsFunc(run.Tasks, func(task wire.Task) bool { return task.Kind == filter.Task })
		if hasTask && (!filter.Open || !run.Status.Ended()) && standsAt(run, s.step) {
			ids = append(ids, run.ID)
		}
	}
	return ids, err
}

func (*runSelector) get(ctx context.Context, client web.Client, id string) (wire.Run, error) {
	return client.Follow(ctx, id, 0)
}

func (*runSelector) list(a *app, runs []wire.Run) { a.listRuns(runs) }

func standsAt(run wire.Run, step string) bool {
	return step == "" || run.Error != nil && isWithin(run.Error.Step, step) ||
		slices.ContainsFunc(run.Tasks, func(task wire.Task) bool { return isWithin(task.Step, step) }) ||
		slices.ContainsFunc(run.Waits, func(w wire.Wait) bool { return isWithin(w.Step, step) })
}

// isWithin reports whether a path such as each[3].pay leads through a step, which may be given as each, each[3], pay or each.pay.
func isWithin(path, step string) bool {
	leadsThrough := func(path string) bool { return strings.Contains("."+path+".", "."+step+".") }
	return leadsThrough(path) || leadsThrough(plan.WithoutIndexes(path))
}

// A taskSelector chooses among the open tasks that take an action.
type taskSelector struct {
	action                            wire.Action
	kind                              wire.TaskKind
	workflow, run, step, tool, search string
}

func tasksTaking(action wire.Action) selector[wire.Task] { return &taskSelector{action: action} }

func (*taskSelector) noun() string { return "task" }

func (s *taskSelector) filters() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar((*string)(&s.kind), "kind", "", "only tasks of this kind")
	flags.StringVar(&s.workflow, "workflow", "", "only tasks of this workflow's runs")
	flags.StringVar(&s.run, "run", "", "only tasks of this run")
	flags.StringVar(&s.step, "step", "", "only tasks of this step, or of one inside it")
	flags.StringVar(&s.tool, "tool", "", "only tasks about a call of this tool")
	flags.StringVar(&s.search, "search", "", "only tasks with these words in id, run, title, arguments or what they show")
	return flags
}

func (s *taskSelector) find(ctx context.Context, client web.Client) (ids []string, _ error) {
	if err := api.CheckTaskKind(s.kind); err != nil {
		return nil, err
	}
	tasks, err := s.ofWorkflow(ctx, client)
	for _, task := range tasks {
		if s.fits(task) {
			ids = append(ids, task.ID)
		}
	}
	return ids, err
}

func (s *taskSelector) ofWorkflow(ctx context.Context, client web.Client) (tasks []wire.Task, _ error) {
	if s.workflow == "" {
		return client.Inbox(ctx)
	}
	var runs []wire.Run
	for _, kind := range wire.TaskKinds {
		found, err := client.Runs(ctx, api.RunFilter{Workflow: s.workflow, Task: kind, Brief: true, Limit: math.MaxInt32})
		if err != nil {
			return nil, err
		}
		runs = append(runs, found...)
	}
	for _, run := range distinct(runs, func(run wire.Run) string { return run.ID }) {
		tasks = append(tasks, run.Tasks...)
	}
	return tasks, nil
}

func (s *taskSelector) fits(task wire.Task) bool {
	texts := []string{task.ID, task.Run, task.Title}
	value.MapLeaves([]any{task.Args, task.Show}, func(leaf any) any {
		if leaf != nil {
			texts = append(texts, value.Text(leaf))
		}
		return nil
	})
	text := strings.ToLower(strings.Join(texts, " "))
	lacksWord := slices.ContainsFunc(strings.Fields(strings.ToLower(s.search)), func(word string) bool { return !strings.Contains(text, word) })
	return slices.Contains(task.Actions, s.action) && !lacksWord && (s.step == "" || isWithin(task.Step, s.step)) &&
		cmp.Or(s.kind, task.Kind) == task.Kind && cmp.Or(s.run, task.Run) == task.Run && cmp.Or(s.tool, task.Tool) == task.Tool
}

func (*taskSelector) get(ctx context.Context, client web.Client, id string) (wire.Task, error) {
	return client.Task(ctx, id)
}

// list ends with the command that decides these tasks and no later one.
func (s *taskSelector) list(a *app, tasks []wire.Task) {
	a.listTasks(tasks)
	var ids []string
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	a.say("To %s exactly these:\n    %s %s %s", s.action, a.invocation(), s.action, strings.Join(ids, " "))
}
