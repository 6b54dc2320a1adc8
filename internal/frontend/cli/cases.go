package cli

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/analysis/rehearsal"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
)

// stage loads a project with those of its cases that a command runs. A word selects by workflow, by file, or by a part of the name.
func (a *app) stage(s site, command string, words []string) (rehearsal.Runner, []*plan.TestCase, error) {
	loaded, err := a.mustLoad(s, definitions.LoadWithTests)
	if err != nil {
		return rehearsal.Runner{}, nil, err
	}
	stage := rehearsal.Runner{Project: loaded, Files: s.files(), Dir: s.dir, GoTools: a.Tools}
	project := compiler.ProjectOf(loaded)
	cases := slices.DeleteFunc(slices.Clone(project.Cases), func(c *plan.TestCase) bool { return c.Only != "" && c.Only != command })
	if len(cases) == 0 {
		return stage, nil, fmt.Errorf("the project has no case for %s under tests/; `starter test --from-run RUN` makes one", command)
	}
	selects := func(word string, c *plan.TestCase) bool {
		if project.Workflows[word] != nil {
			return c.Workflow == word
		}
		return filepath.Base(word) == path.Base(c.File) || strings.Contains(strings.ToLower(c.Name), strings.ToLower(word))
	}
	for _, word := range words {
		if !slices.ContainsFunc(cases, func(c *plan.TestCase) bool { return selects(word, c) }) {
			return stage, nil, fmt.Errorf("no case for %s has %q as its workflow, as its file or in its name", command, word)
		}
	}
	return stage, slices.DeleteFunc(cases, func(c *plan.TestCase) bool {
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return selects(word, c) })
	}), nil
}

func (a *app) testCommand() *cobra.Command {
	var faults bool
	var fromRun string
	cmd := &cobra.Command{
		Use: "test [WORKFLOW|FILE|NAME...]", Short: "Run the cases under tests/, with mocks and with time skipped",
		RunE: func(cmd *cobra.Command, words []string) error {
			s, err := a.site()
			if err != nil {
				return err
			}
			if fromRun != "" {
				file, err := a.caseFromRun(cmd.Context(), s, fromRun)
				if err != nil {
					return err
				}
				a.say("Wrote %s. It holds the run's data; read it before you commit it.", file)
				words = append(words, file)
			}
			return a.test(cmd.Context(), s, words, faults)
		},
	}
	cmd.Flags().BoolVar(&faults, "faults", false, "repeat each case with a lost reply and a late commit at every write")
	cmd.Flags().StringVar(&fromRun, "from-run", "", "first turn this past run into a case")
	return cmd
}

// tested is how a case went.
type tested struct {
	File     string                  `json:"file"`
	Name     string                  `json:"name"`
	Passed   bool                    `json:"passed"`
	Problems []string                `json:"problems,omitempty"`
	Faults   []rehearsal.FaultResult `json:"faults,omitempty"`
}

func (a *app) test(ctx context.Context, s site, words []string, faults bool) error {
	stage, cases, err := a.stage(s, "test", words)
	if err != nil {
		return err
	}
	failed := 0
	for _, c := range cases {
		outcome, err := stage.Run(ctx, c)
		t := tested{File: c.File, Name: c.Name, Problems: outcome.Problems}
		if err == nil && faults && len(t.Problems) == 0 {
			t.Faults, err = stage.RunFaults(ctx, c, outcome)
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", c.File, c.Name, err)
		}
		t.Passed = len(t.Problems) == 0 && !slices.ContainsFunc(t.Faults, func(f rehearsal.FaultResult) bool { return len(f.Problems) > 0 })
		a.emit(t, t.describe)
		if !t.Passed {
			a.exit, failed = exitFailed, failed+1
		}
	}
	a.say("%d passed, %d failed.", len(cases)-failed, failed)
	return nil
}

func (t tested) describe() string {
	lines := slices.Clone(t.Problems)
	for _, f := range t.Faults {
		lines = append(lines, fmt.Sprintf("%s, %s: %s of %d; settled by %s", f.Tool, f.Fault, count(f.Effects, "effect"), f.Expected, f.Recovery))
		lines = append(lines, f.Problems...)
	}
	verdict := "FAIL"
	if t.Passed {
		verdict = "ok"
	}
	text := strings.Join(append([]string{fmt.Sprintf("%-5s %s: %s", verdict, t.File, t.Name)}, lines...), "\n")
	return strings.ReplaceAll(text, "\n", "\n        ")
}
