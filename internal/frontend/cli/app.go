// Package cli is the two commands, starter and worker.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/frontend/drawing"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Parts is what a binary hands in, so that nothing here depends on it.
type Parts struct {
	// Temporal starts the embedded server on a data folder.
	Temporal func(dir string) (address string, stop func() error, err error)
	Tools    []activities.GoTool
	// Drawers show files on the pages.
	Drawers []drawing.Drawer
}

// Exit codes.
const (
	exitOK       = 0
	exitFailed   = 1
	exitBadInput = 2
)

// An app is one invocation.
type app struct {
	Parts
	out, progress io.Writer

	projectFlag, dataFlag string
	json                  bool

	exit     int
	cleanups []func() error
	// hosting is set while this process runs the engine for the length of a command.
	hosting bool
	// stopFirst are runs that must hear of their cancellation before hosting lets their overdue timers fire.
	stopFirst stopping
	wakings   sync.Map // the journal entries that have been followed
}

func (a *app) main(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	paceCollector()
	a.out, a.progress = os.Stdout, os.Stderr
	root.PersistentFlags().StringVar(&a.projectFlag, "project", "", "the project's folder (default: the nearest with a bridle.yaml, else the built-in project)")
	root.PersistentFlags().StringVar(&a.dataFlag, "data", "", "the data folder (default: .bridle in the project)")
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, buildVersion()
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	if err := root.ExecuteContext(ctx); err != nil && ctx.Err() != nil {
		a.exit = exitFailed
		a.say("Interrupted. A run that was started is not lost; it goes on with the next worker, or with: %s wait RUN", a.invocation())
	} else if err != nil {
		a.complain(err)
	}
	a.cleanUpTo(0)
	return a.exit
}

func (a *app) atExit(cleanup func() error) { a.cleanups = append(a.cleanups, cleanup) }

// cleanUpTo runs the latest cleanups, until so many are left.
func (a *app) cleanUpTo(left int) {
	for _, cleanup := range slices.Backward(a.cleanups[left:]) {
		if err := cleanup(); err != nil {
			a.say("While stopping: %v", err)
		}
	}
	a.cleanups = a.cleanups[:left]
}

// quietLog is that of a command which hosts the engine.
func (a *app) quietLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(a.progress, &slog.HandlerOptions{Level: slog.LevelError}))
}

func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.progress, printable(fmt.Sprintf(format, args...)))
}

// complain reports an error. It is bad input unless a tool or the engine failed.
func (a *app) complain(err error) {
	a.say("error: %v", err)
	code := exitBadInput
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		code = cmp.Or(exitCodes[failure.Kind], exitFailed)
	}
	a.exit = max(a.exit, code)
}

var exitCodes = map[wire.Kind]int{wire.Invalid: exitBadInput, wire.NotFound: exitBadInput, wire.Conflict: exitBadInput, wire.Limit: exitBadInput}

// takes checks the number of a command's arguments; a negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// version is set by make dist.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
