package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (a *app) inboxCommand() *cobra.Command {
	var mine bool
	cmd := &cobra.Command{
		Use: "inbox", Short: "Show the tasks that wait for a person", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, args []string) error {
			needed, fetch := toLook, web.Client.Inbox
			if mine {
				needed, fetch = toCall, web.Client.MyTasks
			}
			return a.withClient(needed, func(ctx context.Context, client web.Client, _ []string) error {
				tasks, err := fetch(client, ctx)
				if err != nil {
					return err
				}
				a.listTasks(tasks)
				a.say("%s open.", count(len(tasks), "task"))
				return nil
			})(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&mine, "mine", false, "only those that wait for you, also as a stand-in or for your reply")
	return cmd
}

func (a *app) listTasks(tasks []wire.Task) {
	for _, task := range tasks {
		a.emit(task, func() string { return strings.TrimLeft(a.describeTask(task, true), "\n") + "\n" })
	}
}

// decideManyCommand makes a command that takes one action on any number of tasks.
func (a *app) decideManyCommand(use, short string, action wire.Action, edit *jsonFlag) *cobra.Command {
	var reason string
	decisionOn := func(id string) wire.Decision {
		return wire.Decision{Task: id, Action: action, Reason: reason, Input: edit.value}
	}
	cmd := commandForMany(a, use, short, tasksTaking(action), operation[wire.Task]{
		do: func(client web.Client, ctx context.Context, id string) (wire.Run, error) {
			return client.Decide(ctx, decisionOn(id))
		},
		check: func(_ context.Context, _ web.Client, task wire.Task) error {
			if err := api.CheckOpen(task); err != nil {
				return err
			}
			if _, misfit := task.Complete(decisionOn(task.ID), message.Message.String); misfit != nil {
				return misfit
			}
			return nil
		},
	})
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	return cmd
}

func (a *app) approveCommand() *cobra.Command {
	edit := &jsonFlag{}
	cmd := a.decideManyCommand("approve TASK...", "Approve writes, say yes, or let blocked runs go on", wire.Approve, edit)
	cmd.Flags().Var(edit, "edit", "the arguments to change")
	cmd.PreRunE = func(cmd *cobra.Command, ids []string) error {
		if cmd.Flags().Changed("edit") && len(ids) != 1 {
			return errors.New("--edit changes the arguments of one task; name that one alone")
		}
		return nil
	}
	return cmd
}

func (a *app) rejectCommand() *cobra.Command {
	return a.decideManyCommand("reject TASK...", "Refuse writes, say no, or give up on what is blocked", wire.Reject, &jsonFlag{})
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
	cmd.Flags().Var(input, inputFlag, inputHelp)
	return cmd
}

func (a *app) answerCommand() *cobra.Command {
	return a.decideCommand("answer TASK --input JSON", "Answer a question", wire.Answer, "input", "the answer")
}

func (a *app) resolveCommand() *cobra.Command {
	return a.decideCommand("resolve TASK applied|not-applied", "Say whether a write happened", "", "result", "what the write would have returned")
}
