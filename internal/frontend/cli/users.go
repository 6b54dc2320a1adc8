package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

func (a *app) userCommand() *cobra.Command {
	named := func(use, short string, do func(web.Client, context.Context, string) error) *cobra.Command {
		return &cobra.Command{
			Use: use + " NAME", Short: short, Args: takes(1, 1),
			RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error { return do(client, ctx, args[0]) }),
		}
	}
	var account people.Account
	var ownPassword bool
	add := named("add", "Add a person, and print their password", func(client web.Client, ctx context.Context, name string) (err error) {
		account.Name = name
		if ownPassword {
			line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
			account.Password = strings.TrimRight(line, "\r\n")
			if account.Password == "" {
				return errors.New("standard input has no password")
			}
		}
		account, err = client.AddUser(ctx, account)
		if err == nil {
			a.mindRoles(account.Roles)
			a.emit(account, func() string {
				if ownPassword {
					return "Added " + name + "."
				}
				return fmt.Sprintf("Added %s. The password is shown only now: %s", name, account.Password)
			})
		}
		return err
	})
	add.Flags().StringSliceVar(&account.Roles, "role", nil, "admin, operator, or a role that the project names; with none, they can only look")
	add.Flags().StringVar(&account.Email, "email", "", "where notices of their tasks go")
	add.Flags().BoolVar(&ownPassword, "password-stdin", false, "read the password from standard input")

	cmd := &cobra.Command{
		Use: "user", Short: "Add and remove people and tokens",
		// Without this, a misspelt remove would print the help and succeed.
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("usage: %s add|list|remove|token|revoke; see --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(add, a.listUsersCommand(),
		named("remove", "Remove a person, with their sessions and tokens", web.Client.RemoveUser),
		named("token", "Print a new token for the API, with the person's roles", func(client web.Client, ctx context.Context, name string) error {
			issued, err := client.IssueToken(ctx, name)
			if err == nil {
				a.emit(issued, func() string { return issued.Token })
			}
			return err
		}),
		named("revoke", "End a person's tokens and sessions", web.Client.RevokeTokens),
	)
	return cmd
}

// mindRoles only warns, since a workflow may be about to name the role.
func (a *app) mindRoles(roles []string) {
	s, err := a.site()
	if err != nil || s.builtIn {
		return
	}
	project, err := a.compile(s)
	if err != nil {
		return
	}
	known := slices.Concat([]string{wire.Admin, wire.Operator}, project.Roles(), project.Readers())
	slices.Sort(known[2:])
	known = slices.Compact(known)
	for _, role := range roles {
		if !slices.Contains(known, role) {
			a.say("No task of the project is for the role %q; there are %s.", role, value.Choices(known))
		}
	}
}

func (a *app) listUsersCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the people", Args: takes(0, 0),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, _ []string) error {
			users, err := client.Users(ctx)
			if err == nil {
				emitAll(a, users, "There are no users.", []string{"NAME", "ROLES", "EMAIL"}, func(u people.Person) []string {
					return []string{u.Name, strings.Join(u.Roles, ", "), u.Email}
				})
			}
			return err
		}),
	}
}
