package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/frontend/web"
)

func (a *app) reportCommand() *cobra.Command {
	since := &dayFlag{}
	cmd := &cobra.Command{
		Use: "report [WORKFLOW]", Short: "Show what each workflow and step costs, and how often it needs a model or a person", Args: takes(0, 1),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			reports, err := client.Report(ctx, strings.Join(args, ""), since.day)
			for _, report := range reports {
				a.emit(report, func() string { return describeReport(report) })
			}
			if err == nil && len(reports) == 0 {
				a.say("There are no runs to report on.")
			}
			return err
		}),
	}
	cmd.Flags().Var(since, "since", "the first day")
	return cmd
}

func describeReport(report study.WorkflowReport) string {
	rows := [][]string{figuresRow("(whole run)", "", report.Figures)}
	for _, step := range report.Steps {
		rows = append(rows, figuresRow(step.Step, step.Doer(), step.Figures))
	}
	header := []string{"STEP", "KIND", "TIMES", "UNTOUCHED", "MODEL", "PERSON", "FAILED", "CANCELLED", "TOKENS", "COST", "MEDIAN", "RETRIES", "RECOVERED", "EDITED", "REJECTED"}
	text := fmt.Sprintf("%s: %d ended, %d open\n%s\n", report.Workflow, report.Times, report.Open, table(header, rows))
	if open := report.OpenSpending; open.Tokens() > 0 {
		text += fmt.Sprintf("This includes what the open runs have used so far: %d tokens, cost %s.\n", open.Tokens(), cmp.Or(open.Cost(), "0"))
	}
	if report.Unpriced > 0 {
		text += fmt.Sprintf("Calls of a model without a price: %d. To know the cost of later ones, add its price under models in bridle.yaml.\n", report.Unpriced)
	}
	return text
}

func figuresRow(name, kind string, f study.Figures) []string {
	number := func(n int) string { return cmp.Or(strings.TrimPrefix(strconv.Itoa(n), "0"), "-") }
	share := func(n int) string {
		if n == 0 {
			return "-"
		}
		return fmt.Sprintf("%.0f%%", f.Percent(n))
	}
	return []string{
		name, kind, number(f.Times), share(f.Untouched), share(f.WithModel), share(f.WithPerson), number(f.Failed), number(f.Cancelled), number(f.Tokens()),
		cmp.Or(f.Cost(), "-"), f.Median().String(), number(f.Retries), number(f.Recovered), number(f.Edited), number(f.Rejected),
	}
}
