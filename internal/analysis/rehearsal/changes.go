package rehearsal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// Changes make a variant of a project.
type Changes struct {
	// Step is the id of the steps to change. Without one, all that use a model are.
	Step string
	// List holds entries like model=small.
	List []string
}

// switches turn off the parts of the harness that a step asks for itself. The other parts are called aids.
var switches = map[string]func(*plan.Agent){
	"hooks": func(a *plan.Agent) {
		a.Hooks = slices.DeleteFunc(a.Hooks, func(h *plan.Hook) bool { return h.Part == "" })
	},
	"skills":              func(a *plan.Agent) { a.Skills, a.Preload = nil, nil },
	"preload":             func(a *plan.Agent) { a.Preload = nil },
	"must_read":           func(a *plan.Agent) { a.MustRead = nil },
	"subagents":           func(a *plan.Agent) { a.Subagents = nil },
	"memory":              func(a *plan.Agent) { a.Notes, a.Memory = a.Shifts != nil, "" },
	"shortcut":            func(a *plan.Agent) { a.Shortcut = nil },
	"review":              func(*plan.Agent) {},
	string(plan.AgentsMD): func(a *plan.Agent) { a.Guide = "" },
}

var aids = []plan.Aid{plan.Compaction, plan.Previews, plan.ParallelReads, plan.LoopDetection}

// apply refuses a change that changes nothing, which would compare a project with itself.
func (c Changes) apply(project *plan.Project) error {
	for _, change := range c.List {
		before := value.JSON(project.Workflows)
		key, text, _ := strings.Cut(change, "=")
		for _, workflow := range project.Workflows {
			for step := range plan.AllSteps(workflow.Steps) {
				if step.Agent == nil && step.Model == nil || c.Step != "" && c.Step != step.ID {
					continue
				}
				if err := alter(project, step, key, text); err != nil {
					return fmt.Errorf("%s: %w", value.Shorten(change, 60), err)
				}
			}
		}
		if value.JSON(project.Workflows) == before {
			return fmt.Errorf("%s changes no step; see what they use now, and the id after --step", value.Shorten(change, 60))
		}
	}
	return nil
}

func alter(project *plan.Project, step *plan.Step, key, text string) error {
	var open *plan.OpenEnded
	var prompt *expr.Text
	if step.Agent != nil {
		open, prompt = &step.Agent.OpenEnded, &step.Agent.Goal
	} else {
		open, prompt = &step.Model.OpenEnded, &step.Model.Prompt
	}

	switch key {
	case "model":
		if project.Models[text] == nil {
			return fmt.Errorf("there is no such model; the project has %s", value.Choices(value.Keys(project.Models)))
		}
		if open.Use != plan.Person {
			open.Use = expr.Text(text)
		}
	case "prompt":
		*prompt = expr.Text(text)
	case "system":
		open.System = expr.Text(text)
	case "without":
		return switchOff(cmp.Or(step.Agent, &plan.Agent{}), text)
	default:
		return errors.New("a change is model=NAME, prompt=TEXT, system=TEXT, without=PART or project=DIR")
	}
	return nil
}

func switchOff(agent *plan.Agent, part string) error {
	number, _ := strconv.Atoi(strings.TrimPrefix(part, "hook:"))
	switch {
	case number > 0:
		if number <= len(agent.Hooks) && agent.Hooks[number-1].Part == "" {
			agent.Hooks[number-1].When = "false"
		}
	case switches[part] != nil:
		switches[part](agent)
	case slices.Contains(aids, plan.Aid(part)):
		agent.Without = append(agent.Without, plan.Aid(part))
	default:
		return fmt.Errorf("the parts are hook:NUMBER, %s", strings.Join(parts(), ", "))
	}
	agent.Hooks = slices.DeleteFunc(agent.Hooks, func(h *plan.Hook) bool { return h.Part == part })
	return nil
}

func parts() []string {
	names := value.Keys(switches)
	for _, aid := range aids {
		names = append(names, string(aid))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
