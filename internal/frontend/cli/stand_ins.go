package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/api"
)

func (a *app) standInCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stand-in", Short: "Have someone decide the tasks of a person who is away",
		// Without this, a misspelt remove would print the help and succeed.
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("usage: %s add|list|remove; see --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(a.addStandInCommand(), &cobra.Command{
		Use: "list", Short: "List the stand-ins of today and of days to come", Args: takes(0, 0),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, _ []string) error {
			all, err := client.StandIns(ctx)
			if err == nil {
				emitAll(a, all, "There are no stand-ins.", []string{"ID", "ABSENT", "STAND-IN", "FROM", "UNTIL"}, func(s api.StandIn) []string {
					return []string{s.ID, s.Absent, s.StandIn, s.From, s.Until}
				})
			}
			return err
		}),
	}, &cobra.Command{
		Use: "remove ID", Short: "End a stand-in at once", Args: takes(1, 1),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			return client.EndStandIn(ctx, args[0])
		}),
	})
	return cmd
}

func (a *app) addStandInCommand() *cobra.Command {
	var wanted api.StandIn
	cmd := &cobra.Command{
		Use: "add NAME --until DATE", Short: "Name a stand-in for some days", Args: takes(1, 1),
		RunE: a.withClient(toCall, func(ctx context.Context, client web.Client, args []string) error {
			wanted.StandIn = args[0]
			named, err := client.NameStandIn(ctx, wanted)
			if err == nil {
				a.emit(named, func() string {
					return fmt.Sprintf("%s stands in for %s from %s to %s (%s).", named.StandIn, named.Absent, named.From, named.Until, named.ID)
				})
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&wanted.From, "from", "", "the first day; by default today")
	cmd.Flags().StringVar(&wanted.Until, "until", "", "the last day")
	cmd.Flags().StringVar(&wanted.Absent, "for", "", "who is away, if not you; this takes an admin")
	return cmd
}
