package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/value"
)

func (a *app) adviseCommand() *cobra.Command {
	var traces string
	var apply bool
	since := &dayFlag{}
	cmd := &cobra.Command{
		Use: "advise [WORKFLOW]", Short: "Say, from past runs, which steps of agents, models and people could be fixed steps, and the other way round", Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if traces != "" {
				return a.adviseTraces(traces)
			}
			client, err := a.connect(cmd.Context(), toCall)
			if err != nil {
				return err
			}
			all, err := client.Advise(cmd.Context(), strings.Join(args, ""), since.day)
			for _, advice := range all {
				a.emit(advice, func() string { return describeAdvice(advice) })
			}
			if err == nil && len(all) == 0 {
				a.say("There is nothing to advise: no run with an agent step has ended, no answers follow a rule, and no fixed step often ends with a person.")
			}
			if err == nil && apply {
				return a.applyAdvice(cmd.Context(), client, all)
			}
			return err
		},
	}
	cmd.Flags().Var(since, "since", "the first day")
	cmd.Flags().StringVar(&traces, "traces", "", "study this file of OpenAI-format conversations (JSON Lines) instead")
	cmd.Flags().BoolVar(&apply, "apply", false, "write each proposed shortcut into its workflow as a shadow, and add cases from the runs behind it")
	cmd.MarkFlagsMutuallyExclusive("traces", "apply")
	return cmd
}

func (a *app) adviseTraces(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	advice, err := study.AdviseTraces(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	a.emit(advice, func() string { return describeAdvice(advice) })
	return nil
}

func describeAdvice(advice study.Advice) string {
	title := "Verdict"
	if advice.Step != "" {
		title = advice.Workflow + ", step " + advice.Step
	}
	parts := []string{fmt.Sprintf("%s: %s\n%s", title, advice.Verdict, advice.Reason)}
	var paths, origins [][]string
	for _, path := range advice.Paths {
		paths = append(paths, []string{strconv.Itoa(path.Runs), path.String()})
	}
	if paths != nil {
		parts = append(parts, table([]string{"RUNS", fmt.Sprintf("PATH (%d of %d runs count as successful)", advice.Successful, advice.Runs)}, paths))
	}
	for _, origin := range advice.Origins {
		if origin.Branch > 0 {
			origin.Of = fmt.Sprintf("branch %d: %s", origin.Branch, origin.Of)
		}
		origins = append(origins, []string{origin.Of, string(origin.Source), describeOrigin(origin)})
	}
	if origins != nil {
		parts = append(parts, table([]string{"VALUE", "COMES FROM", ""}, origins))
	}
	if facts := advice.Facts(); len(facts) > 0 {
		parts = append(parts, strings.Join(facts, "\n"))
	}
	if at := advice.Place; at != nil {
		indent := strings.Repeat(" ", at.Column-1)
		parts = append(parts, fmt.Sprintf("Put this above line %d of %s, or let --apply write it:", at.Line, at.File), indent+strings.ReplaceAll(advice.Shortcut, "\n", "\n"+indent))
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func describeOrigin(origin study.Origin) string {
	switch {
	case origin.Within:
		return "(somewhere in its text)"
	case origin.Value == nil:
		return ""
	default:
		return value.Shorten(value.Text(origin.Value), 80)
	}
}
