package triggers

import (
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// patience is how long a file that is ready waits for others that are still being written, or for earlier runs.
const patience = 10 * time.Minute

// nextTurn returns those of the ready files that may start now. The others stay in the folder, so a restart loses no order.
func (f *folders) nextTurn(ctx context.Context, project *plan.Project, trigger *plan.Trigger, ready []string, moreAreComing bool) ([]string, error) {
	running, err := f.engine.For(people.Trigger("folder")).Runs(ctx, api.RunFilter{Workflow: trigger.Workflow, Status: wire.Running, Limit: 1})
	if err != nil {
		return nil, err
	}
	isOverdue := func(path string) bool { return time.Since(f.seen[path].since) > trigger.Quiet.Std()+patience }
	if (moreAreComing || len(running) > 0) && !slices.ContainsFunc(ready, isOverdue) {
		return nil, nil
	}
	if len(ready) == 1 {
		return ready, nil
	}
	ranks := make([]int, len(ready))
	for i, path := range ready {
		// A file that cannot be taken keeps the rank 0, and taking it says why.
		if input, _ := f.inputFor(ctx, project, trigger, path, f.seen[path]); input != nil {
			ranks[i], err = f.engine.Project.Rank(ctx, people.Trigger("folder"), trigger.Workflow, input)
		}
		if err != nil {
			return nil, err
		}
	}
	var turn []string
	for _, i := range api.InTurns(ranks)[0] {
		turn = append(turn, ready[i])
	}
	return turn, nil
}
