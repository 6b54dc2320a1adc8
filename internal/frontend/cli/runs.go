package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (a *app) listCommand() *cobra.Command {
	var filter api.RunFilter
	cmd := &cobra.Command{
		Use: "list", Short: "List the newest runs", Args: takes(0, 0),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, _ []string) error {
			filter.Brief = !a.json
			runs, err := client.Runs(ctx, filter)
			if err != nil {
				return err
			}
			a.listRuns(runs)
			if len(runs) == filter.Limit {
				a.say("These are the newest %d; --limit shows more.", filter.Limit)
			}
			return nil
		}),
	}
	cmd.Flags().AddFlagSet(runFilterFlags(&filter))
	cmd.Flags().IntVar(&filter.Limit, "limit", 10_000, "the most runs to list")
	return cmd
}

func (a *app) listRuns(runs []wire.Run) {
	emitAll(a, runs, "There are no such runs.", []string{"RUN", "WORKFLOW", "STARTED", "VERSION", "STATUS", "AT", "OUTCOME"}, func(run wire.Run) []string {
		return []string{run.ID, run.Workflow, moment(run.StartedAt), cmp.Or(run.Version, "-"), string(run.Status), cmp.Or(run.Place(), "-"), headline(run)}
	})
}

// headline says what a run is about, and where it stands.
func headline(run wire.Run) string {
	if run.Title == "" {
		return run.Summary(time.Local)
	}
	return strings.TrimSuffix(run.Title+": "+run.Summary(time.Local), ": ")
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show RUN", Short: "Show a run's timeline", Args: takes(1, 1),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error {
			run, err := client.Show(ctx, args[0])
			if err == nil {
				a.emit(run, func() string { return timeline(run.Timeline) + "\n\n" + a.describeRun(run) })
			}
			return err
		}),
	}
}

func (a *app) waitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "wait RUN", Short: "Follow a run until it ends or waits", Args: takes(1, 1),
		RunE: a.withClient(toRun, func(ctx context.Context, client web.Client, args []string) error {
			run, err := client.Follow(ctx, args[0], 0)
			return a.followAndPresent(ctx, client, run, err)
		}),
	}
}

func (a *app) sendCommand() *cobra.Command {
	var event wire.Event
	data := &jsonFlag{}
	cmd := &cobra.Command{
		Use: "send EVENT --key KEY", Short: "Send an event to the runs that wait for it, now or later", Args: takes(1, 1),
		RunE: a.withClient(toRun, func(ctx context.Context, client web.Client, args []string) error {
			event.Name, event.Data = args[0], data.value
			woken, err := client.Send(ctx, event)
			if err == nil && len(woken) == 0 {
				a.say("No run waits for %s with key %q now; the event is kept for those that will.", event.Name, event.Key)
			}
			for i := 0; i < len(woken) && err == nil; i++ {
				err = a.followAndPresent(ctx, client, wire.Run{ID: woken[i], Status: wire.Running}, nil)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&event.Key, "key", "", "what the event is about")
	cmd.Flags().StringVar(&event.ID, "id", "", "makes a repeat of this command the same event")
	cmd.Flags().Var(data, "input", "the event's data")
	return cmd
}
