package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
)

func (a *app) auditCommand() *cobra.Command {
	since := &dayFlag{}
	cmd := &cobra.Command{
		Use: "audit", Short: "Print every decision, write and change of access, as CSV or with --json as JSON Lines", Args: takes(0, 0),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, _ []string) error { return a.audit(ctx, client, since.day) }),
	}
	cmd.Flags().Var(since, "since", "the first day")
	return cmd
}

func (a *app) audit(ctx context.Context, client web.Client, since time.Time) error {
	table := csv.NewWriter(a.out)
	rows := [][]string{{"at", "event", "by", "run", "step", "task", "tool", "what", "args", "result", "error", "started_by"}}
	for after := int64(0); ; rows = nil {
		records, err := client.Audit(ctx, after, since)
		if err != nil {
			return err
		}
		for _, record := range records {
			after, rows = record.Seq, append(rows, auditRow(record))
			if a.json {
				a.emit(record, nil)
			}
		}
		if !a.json {
			err = table.WriteAll(rows)
		}
		if err != nil || len(records) == 0 {
			return err
		}
	}
}

func auditRow(r api.AuditRecord) []string {
	var args, result, failure string
	if r.Args != nil {
		args = value.JSON(r.Args)
	}
	if r.Result != nil {
		result = value.JSON(r.Result)
	}
	if r.Error != nil {
		failure = fmt.Sprintf("%s: %s", r.Error.Kind, r.Error.Message)
	}
	row := []string{r.At.Format(time.RFC3339), string(r.Kind), r.By, r.Run, r.Step, r.Task, r.Tool, r.Text, args, result, failure, r.StartedBy}
	for i, cell := range row {
		row[i] = value.Cell(printable(cell))
	}
	return row
}
