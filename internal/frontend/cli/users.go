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
		account.Password, err = passwordIf(ownPassword)
		if err != nil {
			return err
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
		Use: "user", Short: "Add, change and remove people and tokens",
		// Without this, a misspelt remove would print the help and succeed.
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("usage: %s add|list|set|password|remove|token|revoke; see --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(add, a.listUsersCommand(), a.setUserCommand(), a.passwordCommand(),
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

func passwordIf(onStdin bool) (string, error) {
	if !onStdin {
		return "", nil
	}
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if password := strings.TrimRight(line, "\r\n"); password != "" {
		return password, nil
	}
	return "", errors.New("standard input has no password")
}

func (a *app) passwordCommand() *cobra.Command {
	var ownPassword bool
	cmd := &cobra.Command{
		Use: "password NAME", Short: "Print a new password for a person, and end their sessions", Args: takes(1, 1),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error {
			password, err := passwordIf(ownPassword)
			if err != nil {
				return err
			}
			account, err := client.SetPassword(ctx, args[0], password)
			if err == nil {
				a.emit(account, func() string {
					if ownPassword {
						return fmt.Sprintf("%s has a new password, and is signed out.", account.Name)
					}
					return fmt.Sprintf("%s is signed out. The new password is shown only now: %s", account.Name, account.Password)
				})
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&ownPassword, "password-stdin", false, "read the password from standard input")
	return cmd
}

func (a *app) setUserCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set NAME", Short: "Change a person's roles or mail address, or move them to single sign-on", Args: takes(1, 1)}
	flags := cmd.Flags()
	roles := flags.StringSlice("role", nil, `all the roles that they have from now on; --role "" leaves them none`)
	email := flags.String("email", "", "where notices of their tasks go")
	sso := flags.Bool("sso", false, "end their password, and give the account to whoever next comes with this name by single sign-on")
	cmd.RunE = a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error {
		change := people.Change{SSO: *sso}
		if flags.Changed("role") {
			change.Roles = roles
		}
		if flags.Changed("email") {
			change.Email = email
		}
		if change == (people.Change{}) {
			return errors.New("say what to change: --role, --email or --sso")
		}
		person, err := client.ChangeUser(ctx, args[0], change)
		if err == nil {
			a.mindRoles(*roles)
			a.listUsers([]people.Person{person})
		}
		return err
	})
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
				a.listUsers(users)
			}
			return err
		}),
	}
}

func (a *app) listUsers(users []people.Person) {
	emitAll(a, users, "There are no users.", []string{"NAME", "ROLES", "EMAIL", "SIGN-IN"}, func(u people.Person) []string {
		way := "password"
		if u.SSO {
			way = "sso"
		}
		return []string{u.Name, strings.Join(u.Roles, ", "), u.Email, way}
	})
}
