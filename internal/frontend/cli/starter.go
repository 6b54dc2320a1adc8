package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Starter is the command starter. It returns the exit code.
func Starter(parts Parts) int {
	a := &app{Parts: parts}
	root := &cobra.Command{
		Use: "starter", Short: "Start, follow and decide the runs of a Bridle project",
		Long: "Start, follow and decide the runs of a Bridle project.\n\n" +
			"Exit codes: 0 completed or waiting; 1 a run failed, or check or doctor found a fault; 2 bad usage or input.",
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object a line")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("The project:", a.initCommand(), a.upgradeCommand(), a.checkCommand(), a.doctorCommand(), a.schemaCommand(), a.graphCommand(), a.toolsCommand(), a.callCommand())
	group("Runs:", a.runCommand(), a.listCommand(), a.showCommand(), a.fetchCommand(), a.waitCommand(), a.sendCommand(), a.notesCommand())
	group("Mending:", a.resumeCommand(), a.migrateCommand(), a.retryCommand(), a.cancelCommand())
	group("Tasks:", a.inboxCommand(), a.approveCommand(), a.rejectCommand(), a.answerCommand(), a.resolveCommand(),
		a.forwardCommand(), a.askCommand(), a.commentCommand(), a.remarksCommand())
	group("Evidence:", a.testCommand(), a.evalCommand(), a.reportCommand(), a.adviseCommand())
	group("People:", a.userCommand(), a.standInCommand(), a.auditCommand())
	group("The data folder:", a.backupCommand(), a.restoreCommand(), a.transferCommand())
	return a.main(root)
}

// withClient makes the body of a command that uses the API.
func (a *app) withClient(n need, do func(ctx context.Context, client web.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, err := a.connect(cmd.Context(), n)
		if err != nil {
			return err
		}
		return do(cmd.Context(), client, args)
	}
}

func (a *app) catalog(ctx context.Context, client web.Client) (api.Catalog, error) {
	catalog, err := client.Catalog(ctx)
	if catalog.Faults != "" {
		a.say("The worker keeps to the last good version, since %s", catalog.Faults)
	}
	return catalog, err
}

func (a *app) callCommand() *cobra.Command {
	input := &jsonFlag{}
	cmd := &cobra.Command{
		Use: "call TOOL [FILE]", Short: "Try a read tool", Args: takes(1, 2),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			catalog, err := a.catalog(ctx, client)
			if err != nil {
				return err
			}
			tool, err := api.Find(catalog.Tools, "tool", args[0])
			if err != nil {
				return err
			}
			f, err := newForm(ctx, client, tool, input, len(args) > 1)
			if err != nil {
				return err
			}
			filled, err := f.fill(ctx, append(args, "")[1])
			if err != nil {
				return err
			}
			result, err := client.Call(ctx, tool.Name, filled)
			if err == nil {
				a.emit(result, func() string { return indented(result) })
			}
			return err
		}),
	}
	cmd.Flags().Var(input, "input", "the arguments")
	return cmd
}

func (a *app) notesCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use: "notes [KEY]", Short: "Show what agents have written down, and which shortcuts have stood down", Args: takes(0, 1),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error {
			key := strings.Join(args, "")
			if forget && key == "" {
				return errors.New("--forget needs the KEY of the notes to delete")
			} else if forget {
				return client.Forget(ctx, key)
			}
			notes, err := client.Notes(ctx, key)
			if err == nil {
				emitAll(a, notes, "There are no notes.", []string{"KEY", "WRITTEN", "RUN", "NOTE"}, func(n wire.Note) []string {
					return []string{n.Key, moment(n.At), n.Run, n.Text}
				})
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&forget, "forget", false, "delete the notes under KEY")
	return cmd
}
