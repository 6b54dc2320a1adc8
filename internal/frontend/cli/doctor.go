package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/connect"
)

// A checkup is one line of the doctor's.
type checkup struct {
	Kind  string `json:"kind"` // connection or model
	Name  string `json:"name"`
	Trial string `json:"trial"`
	Fault bool   `json:"fault"`
	Text  string `json:"text"`
}

func (c checkup) String() string {
	verdict := "ok   "
	if c.Fault {
		verdict = "FAULT"
	}
	return fmt.Sprintf("%s %s %s: %s", verdict, c.Kind, c.Name, oneLine(c.Text))
}

func (a *app) doctorCommand() *cobra.Command {
	var quick bool
	cmd := &cobra.Command{
		Use: "doctor [NAME…]", Short: "Try each connection and model, without a write, and say what to set", Args: takes(0, -1),
		RunE: func(cmd *cobra.Command, names []string) error {
			s, err := a.site()
			if err != nil {
				return err
			}
			loaded, err := a.mustLoad(s, definitions.Load)
			if err != nil {
				return err
			}
			project, folders := compiler.ProjectOf(loaded), tools.Folders{Project: s.dir, Data: a.dataPath(s)}
			connections, models, err := toTry(project, names)
			if err != nil {
				return err
			}
			for _, name := range connections {
				a.showCheckup(probe(cmd.Context(), name, project.Connections[name], folders))
			}
			for _, name := range models {
				for f := range agentstep.Examine(cmd.Context(), loaded, name) {
					a.showCheckup(checkup{Kind: "model", Name: name, Trial: f.Trial, Fault: f.Fault, Text: f.Text})
					if quick {
						break
					}
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&quick, "quick", false, "only see whether each model answers, which costs a few tokens")
	return cmd
}

// toTry returns the connections and models that are named, or else all.
func toTry(project *plan.Project, names []string) (connections, models []string, _ error) {
	connections, models = value.Keys(project.Connections), value.Keys(project.Models)
	known := slices.Concat(connections, models)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, nil, fmt.Errorf("there is no connection or model %q; the project has %s", name, value.Choices(known))
		}
	}
	isLeftOut := func(name string) bool { return len(names) > 0 && !slices.Contains(names, name) }
	return slices.DeleteFunc(connections, isLeftOut), slices.DeleteFunc(models, isLeftOut), nil
}

func (a *app) showCheckup(c checkup) {
	a.emit(c, c.String)
	if c.Fault {
		a.exit = exitFailed
	}
}

func probe(ctx context.Context, name string, settings *plan.Connection, folders tools.Folders) checkup {
	ctx, cancel := context.WithTimeout(ctx, listingTime)
	defer cancel()
	connection := connect.To(name, settings, folders, tools.Files{}, connect.Rate(settings))
	defer connection.Close()
	found, failure := connection.Probe(ctx)
	if failure != nil {
		found = failure.Message
	}
	return checkup{Kind: "connection", Name: name, Trial: "reach", Fault: failure != nil, Text: found}
}
