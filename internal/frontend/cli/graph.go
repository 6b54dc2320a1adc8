package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

func (a *app) graphCommand() *cobra.Command {
	return &cobra.Command{
		Use: "graph WORKFLOW", Short: "Draw a workflow in Mermaid", Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.site()
			if err != nil {
				return err
			}
			project, err := a.compile(s)
			if err != nil {
				return err
			}
			if project.Workflows[args[0]] == nil {
				return fmt.Errorf("there is no workflow %q; the project has %s", args[0], value.Choices(value.Keys(project.Workflows)))
			}
			text := mermaid(project.Plan(args[0]).Outline(args[0]))
			a.emit(value.Object{"mermaid": text}, func() string { return text })
			return nil
		},
	}
}

type chart struct {
	strings.Builder
	nodes int
}

// An arrow has left a node, and has yet to find where it ends.
type arrow struct{ from, label string }

func mermaid(outline []plan.Shape) string {
	var c chart
	c.WriteString("flowchart TD\n  classDef model fill:#ede4ff,stroke:#6b3fd4,color:#000\n  classDef person fill:#fff1cc,stroke:#a86b00,color:#000\n" +
		"  classDef write stroke-width:3px\n  start((start))\n")
	c.join(c.steps(outline, []arrow{{from: "start"}}), "done((end))")
	return strings.TrimSpace(c.String())
}

func (c *chart) join(arrows []arrow, to string) {
	for _, a := range arrows {
		if a.label == "" {
			fmt.Fprintf(c, "  %s --> %s\n", a.from, to)
		} else {
			fmt.Fprintf(c, "  %s -->|%s| %s\n", a.from, label(a.label), to)
		}
	}
}

func (c *chart) steps(shapes []plan.Shape, arrows []arrow) []arrow {
	for _, s := range shapes {
		c.nodes++
		node := fmt.Sprint("n", c.nodes)
		c.node(node, s)
		c.join(arrows, node)
		arrows = c.leave(node, s)
	}
	return arrows
}

func (c *chart) node(node string, s plan.Shape) {
	lines := []string{s.ID, strings.TrimSpace(string(s.Kind) + " " + s.Detail)}
	if s.If != "" {
		lines = append(lines, "if "+s.If)
	}
	switch text := label(lines...); {
	case s.Doer() != "fixed":
		fmt.Fprintf(c, "  %s([%s]):::%s\n", node, text, s.Doer())
	case s.Writes:
		fmt.Fprintf(c, "  %s[%s]:::write\n", node, text)
	default:
		fmt.Fprintf(c, "  %s[%s]\n", node, text)
	}
}

// leave draws what is inside a step, and returns the ways on from it.
func (c *chart) leave(node string, s plan.Shape) (arrows []arrow) {
	forks := s.Kind == plan.SwitchStep || s.Kind == plan.ParallelStep
	for _, branch := range s.Branches {
		ends := c.steps(branch.Steps, []arrow{{node, branch.Label}})
		if forks || branch.Path == plan.OnError {
			arrows = append(arrows, ends...)
		} else {
			c.join(ends, node)
		}
	}
	ends := s.Kind == plan.FinishStep || s.Kind == plan.FailStep
	if ends {
		c.join([]arrow{{from: node}}, "done((end))")
	}
	if s.If != "" && (ends || forks) {
		return append(arrows, arrow{node, "skipped"})
	} else if !forks && !ends {
		return append(arrows, arrow{from: node})
	}
	return arrows
}

var special = regexp.MustCompile(`[^\pL\d .,:=_'-]`)

func label(lines ...string) string {
	for i, line := range lines {
		lines[i] = special.ReplaceAllStringFunc(value.Shorten(oneLine(line), 60), func(s string) string { return fmt.Sprintf("#%d;", []rune(s)[0]) })
	}
	return `"` + strings.Join(lines, "<br>") + `"`
}
