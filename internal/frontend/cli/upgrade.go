package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/service/scaffold"
)

func (a *app) upgradeCommand() *cobra.Command {
	var dryRun bool
	var keep []string
	cmd := &cobra.Command{
		Use: "upgrade", Short: "Bring a project that init has made up to date, and keep your changes", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.upgrade(dryRun, keep) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would be done, and change nothing")
	cmd.Flags().StringArrayVar(&keep, "keep", nil, "leave this `FILE` as it is, and count it as merged")
	return cmd
}

type upgradeResult struct {
	Project string `json:"project"`
	Applied bool   `json:"applied"`
	*scaffold.Upgrade
}

func (a *app) upgrade(dryRun bool, keep []string) error {
	s, err := a.site()
	if err != nil {
		return err
	}
	if s.builtIn {
		return fmt.Errorf("there is no %s here, and the built-in project is always up to date; name your project with --project", definitions.ProjectFile)
	}
	for i, name := range keep {
		keep[i] = filepath.ToSlash(filepath.Clean(name))
	}
	upgrade, err := scaffold.Plan(s.dir, scaffold.Options{Shipped: definitions.BuiltIn(), Check: a.faultsOf, Keep: keep})
	if err != nil {
		return err
	}
	result := upgradeResult{Project: s.dir, Applied: !dryRun && len(upgrade.Faults) == 0, Upgrade: upgrade}
	if result.Applied {
		if err := upgrade.Apply(); err != nil {
			return err
		}
	}
	if a.json || len(upgrade.Changes)+len(upgrade.Faults) > 0 {
		a.emit(result, result.text)
	}
	if len(upgrade.Faults) > 0 {
		a.exit = exitFailed
	}
	a.sayWhatFollows(result)
	return nil
}

// faultsOf leaves out the warnings.
func (a *app) faultsOf(files fs.FS) definitions.Diagnostics {
	_, err := definitions.LoadWithTests(files, a.declarations()...)
	diagnostics, _ := errors.AsType[definitions.Diagnostics](err)
	return slices.DeleteFunc(diagnostics, func(d definitions.Diagnostic) bool { return d.Warning })
}

var upgradeNotes = map[scaffold.Action]string{
	scaffold.Combine:  "has a new version, with your changes carried over",
	scaffold.Merge:    "stays, since the new version would undo changes of yours",
	scaffold.Edited:   "stays; there is no new version",
	scaffold.Deleted:  "has a new version, but stays deleted",
	scaffold.Obsolete: "is no longer shipped, but stays while it is changed or in use",
}

func (r upgradeResult) text() string {
	var parts []string
	var rows [][]string
	for _, change := range r.Changes {
		rows = append(rows, []string{string(change.Action), change.File, upgradeNotes[change.Action]})
		if change.Diff != "" {
			parts = append(parts, strings.TrimSuffix(change.Diff, "\n"))
		}
	}
	if len(rows) > 0 {
		parts = append(parts, table([]string{"ACTION", "FILE", "NOTE"}, rows))
	}
	if len(r.Faults) > 0 {
		parts = append(parts, r.Faults.Error())
	}
	return strings.Join(parts, "\n\n")
}

func (r upgradeResult) files(actions ...scaffold.Action) (names []string) {
	for _, change := range r.Changes {
		if slices.Contains(actions, change.Action) {
			names = append(names, change.File)
		}
	}
	return names
}

func (a *app) sayWhatFollows(r upgradeResult) {
	changed, toMerge := len(r.files(scaffold.Add, scaffold.Replace, scaffold.Combine, scaffold.Remove)), r.files(scaffold.Merge)
	switch {
	case len(r.Faults) > 0:
		a.say("Nothing was changed, since the project would then have %s. Carry the differences over into your files or mend "+
			"the faults, and upgrade again. With --keep FILE, a file is left out.", count(len(r.Faults), "fault"))
		return
	case changed > 0 && r.Applied:
		a.say("Changed %s. A worker that is up takes them over by itself, if it is of this release.", count(changed, "file"))
	case changed > 0:
		a.say("Would change %s. Nothing was written.", count(changed, "file"))
	case len(toMerge) == 0:
		a.say("The project is up to date.")
	}
	if len(toMerge) > 0 {
		command := a.invocation() + " upgrade"
		for _, name := range toMerge {
			command += " --keep " + word(name)
		}
		a.say("The project passes its check without merging. Carry over what you want of the differences, and then run:\n\n    %s", command)
	}
}
