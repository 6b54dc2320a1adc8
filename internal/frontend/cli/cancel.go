package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (a *app) cancelCommand() *cobra.Command {
	var request api.CancelRequest
	cmd := commandForMany(a, "cancel RUN...", "Stop runs, once their writes are settled", runsAmong(api.RunFilter{Open: true}), operation[wire.Run]{
		do:     withRequest(web.Client.Cancel, &request),
		check:  func(_ context.Context, _ web.Client, run wire.Run) error { return api.CheckCancel(run) },
		before: func(ids []string) { a.stopFirst = stopping{ids, request} },
		after:  a.tellWhatCameTooLate,
	})
	cmd.Flags().BoolVar(&request.NoUndo, "no-undo", false, "leave the writes, even if the workflow has undo_on_failure")
	return cmd
}

// stopping is a cancellation that the store takes before any run moves.
type stopping struct {
	ids     []string
	request api.CancelRequest
}

// tellWhatCameTooLate keeps the status "cancelled" from being read as "nothing happened".
func (a *app) tellWhatCameTooLate(ctx context.Context, client web.Client, run wire.Run) error {
	if run.Status != wire.RunCancelled {
		return api.CheckCancelledInTime(run)
	}
	run, err := client.Show(ctx, run.ID)
	if writes := standingWrites(run.Timeline); len(writes) > 0 {
		a.say("The cancel came too late for what run %s had written. This stays: %s.", run.ID, strings.Join(writes, ", "))
	}
	return err
}

// standingWrites names the tools whose writes a run has made and not undone.
func standingWrites(timeline []wire.Entry) (writes []string) {
	times := map[string]int{}
	for _, entry := range timeline {
		if entry.Kind == wire.EntryWritten && entry.Caller != wire.ByUndo {
			times[entry.Tool]++
		} else if entry.Code == "write_undone" {
			times[entry.Params["tool"]]--
		}
	}
	for _, tool := range value.Keys(times) {
		if times[tool] > 0 {
			writes = append(writes, fmt.Sprintf("%s of %s", count(times[tool], "write"), tool))
		}
	}
	return writes
}
