package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (a *app) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use: "inbox", Short: "Show the tasks that wait for a person", Args: takes(0, 0),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, _ []string) error {
			tasks, err := client.Inbox(ctx)
			if err != nil {
				return err
			}
			for _, task := range tasks {
				a.emit(task, func() string { return strings.TrimLeft(a.describeTask(task, true), "\n") + "\n" })
			}
			a.say("%s open.", count(len(tasks), "task"))
			return nil
		}),
	}
}

// decideCommand makes a command that takes an action, or with none, reads it after the task.
func (a *app) decideCommand(use, short string, action wire.Action, inputFlag, inputHelp string) *cobra.Command {
	decision, input := wire.Decision{Action: action}, &jsonFlag{}
	cmd := &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if action != "" {
				return takes(1, 1)(cmd, args)
			}
			if len(args) != 2 || args[1] != string(wire.MarkApplied) && args[1] != string(wire.MarkNotApplied) {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			decision.Action = wire.Action(args[1])
			return nil
		},
		RunE: a.withClient(toRun, func(ctx context.Context, client web.Client, args []string) error {
			decision.Task, decision.Input = args[0], input.value
			run, err := client.Decide(ctx, decision)
			return a.followAndPresent(ctx, client, run, err)
		}),
	}
	cmd.Flags().StringVar(&decision.Reason, "reason", "", "why, for the record")
	if inputFlag != "" {
		cmd.Flags().Var(input, inputFlag, inputHelp)
	}
	return cmd
}

func (a *app) approveCommand() *cobra.Command {
	return a.decideCommand("approve TASK", "Approve a write, say yes, or let a blocked run go on", wire.Approve, "edit", "the arguments to change")
}

func (a *app) rejectCommand() *cobra.Command {
	return a.decideCommand("reject TASK", "Refuse a write, say no, or give up on what is blocked", wire.Reject, "", "")
}

func (a *app) answerCommand() *cobra.Command {
	return a.decideCommand("answer TASK --input JSON", "Answer a question", wire.Answer, "input", "the answer")
}

func (a *app) resolveCommand() *cobra.Command {
	return a.decideCommand("resolve TASK applied|not-applied", "Say whether a write happened", "", "result", "what the write would have returned")
}
