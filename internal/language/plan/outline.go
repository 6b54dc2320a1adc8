package plan

import (
	"cmp"
	"fmt"

	"github.com/bridle/bridle/internal/language/value"
)

// Shape is what a picture of a workflow shows of a step.
type Shape struct {
	ID       string   `json:"id"`
	Kind     StepKind `json:"kind"`
	Detail   string   `json:"detail,omitempty"`
	If       string   `json:"if,omitempty"`
	Writes   bool     `json:"writes,omitempty"`
	Branches []Branch `json:"branches,omitempty"`
}

// Branch is a block inside a step.
type Branch struct {
	Label string `json:"label,omitempty"`
	// Path is what the branch adds to the paths of its steps.
	Path  string  `json:"path,omitempty"`
	Steps []Shape `json:"steps,omitempty"`
}

// Outline returns the shapes of a workflow's steps.
func (p *Plan) Outline(workflow string) []Shape { return p.shapes(p.Workflows[workflow].Steps) }

func (p *Plan) shapes(steps []*Step) (shapes []Shape) {
	for _, step := range steps {
		s := Shape{ID: step.ID, Kind: step.Kind, If: string(step.If)}
		branch := func(label, path string, block Block) {
			s.Branches = append(s.Branches, Branch{label, path, p.shapes(block.Steps)})
		}
		fallback := func(c *Case) {
			if c != nil && len(c.Steps) > 0 {
				branch("on error", OnError, c.Block)
			}
		}
		switch step.Kind {
		case CallStep:
			s.Detail, s.Writes = step.Call, p.Tools[step.Call].Effect == Write
		case SwitchStep:
			for _, c := range step.Switch {
				branch(cmp.Or(string(c.When), "otherwise"), "", c.Block)
			}
		case ParallelStep:
			if step.WaitFor == FirstBranch {
				s.Detail = "the first to end"
			}
			for _, name := range value.Keys(step.Parallel) {
				branch(name, name, *step.Parallel[name])
			}
		case ForEachStep:
			branch("each of "+string(step.ForEach.Over), "", step.ForEach.Block)
			fallback(step.ForEach.OnError)
		case RepeatStep:
			branch("until "+string(step.Repeat.Until), "", step.Repeat.Block)
		case SleepStep:
			s.Detail = string(step.Sleep.For + step.Sleep.Until)
		case WaitStep:
			s.Detail = step.Wait.Event
		case SendStep:
			s.Detail = step.Send.Event
		case WorkflowStep:
			s.Detail = step.Workflow.Name
		case AskStep:
			s.Detail = step.Ask.By.String()
		case AgentStep:
			s.Detail = fmt.Sprintf("tools: %d", len(step.Agent.Tools))
		}
		if shortcut := step.Shortcut(); shortcut != nil {
			for _, block := range shortcut.blocks() {
				branch(string(shortcut.Mode)+" "+block.path, block.path, *block.Block)
			}
		}
		fallback(step.OnError)
		shapes = append(shapes, s)
	}
	return shapes
}

// Doer says who does a step: a model, a person, or fixed code.
func (s Shape) Doer() string {
	switch s.Kind {
	case AgentStep, ModelStep:
		return "model"
	case AskStep:
		return "person"
	default:
		return "fixed"
	}
}
