package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// withRequest makes the do of an operation whose request is filled in by flags.
func withRequest[Request any](
	send func(web.Client, context.Context, string, Request) (wire.Run, error), request *Request,
) func(web.Client, context.Context, string) (wire.Run, error) {
	return func(client web.Client, ctx context.Context, id string) (wire.Run, error) {
		return send(client, ctx, id, *request)
	}
}

func (a *app) resumeCommand() *cobra.Command {
	var resumption wire.Resumption
	result, paused := &jsonFlag{}, runsAmong(api.RunFilter{Task: wire.IncidentTask})
	resume := func(ctx context.Context, client web.Client, id string, dryRun bool) (wire.Run, error) {
		request := api.ResumeRequest{Resumption: resumption, DryRun: dryRun}
		request.Result = result.value
		return client.Resume(ctx, id, request)
	}
	cmd := commandForMany(a, "resume RUN...", "Try the failed step of paused runs again on today's definitions, or skip it", paused, operation[wire.Run]{
		do: func(client web.Client, ctx context.Context, id string) (wire.Run, error) {
			return resume(ctx, client, id, false)
		},
		check: func(ctx context.Context, client web.Client, run wire.Run) error {
			_, err := resume(ctx, client, run.ID, true)
			return err
		},
		checkNeeds: toRun,
	})
	cmd.Flags().BoolVar(&resumption.Skip, "skip", false, "go past the step")
	cmd.Flags().Var(result, "result", "the value that stands in for a skipped step")
	cmd.Flags().StringVar(&resumption.Step, "at", "", "the path of the step, if the run is paused at several")
	cmd.Flags().BoolVar(&resumption.KeepVersion, "keep-version", false, "stay with the definitions that the run is on")
	cmd.Flags().StringVar(&resumption.Reason, "reason", "", "why, for the record")
	return cmd
}

func (a *app) migrateCommand() *cobra.Command {
	return commandForMany(a, "migrate RUN...", "Move waiting runs to today's definitions", runsAmong(api.RunFilter{Open: true}), operation[wire.Run]{
		do: withRequest(web.Client.Migrate, &api.MigrateRequest{}),
		check: func(ctx context.Context, client web.Client, run wire.Run) error {
			_, err := client.Migrate(ctx, run.ID, api.MigrateRequest{DryRun: true})
			return err
		},
		checkNeeds: toRun,
	})
}

func (a *app) retryCommand() *cobra.Command {
	var request api.RetryRequest
	cmd := commandForMany(a, "retry RUN...", "Start failed runs again; they keep their answers, and repeat no write", runsAmong(api.RunFilter{Status: wire.RunFailed}), operation[wire.Run]{
		do:    withRequest(web.Client.Retry, &request),
		check: func(_ context.Context, _ web.Client, run wire.Run) error { return api.CheckRetry(run) },
	})
	cmd.Flags().BoolVar(&request.Anew, "anew", false, "ask people and models again, and read everything again")
	return cmd
}
