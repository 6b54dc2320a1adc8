package rehearsal

import (
	"fmt"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// settleShortcuts leaves nothing to a lot, and makes a shadow of the shortcut that the case is about.
func settleShortcuts(project *plan.Project, test *plan.TestCase) {
	for _, workflow := range project.Workflows {
		for step := range plan.AllSteps(workflow.Steps) {
			if shortcut := step.Shortcut(); shortcut != nil {
				shortcut.Sample = ""
				if step.ID == test.Shadow {
					shortcut.Mode = plan.Shadow
				}
			}
		}
	}
}

// shadowProblems says where the shortcut that the case is about has not agreed.
func (cr *caseRun) shadowProblems() (problems []string, _ error) {
	if cr.test.Shadow == "" {
		return nil, nil
	}
	timeline, err := cr.store.Timeline(cr.ctx, cr.runID())
	agreed := false
	for _, e := range timeline {
		if e.Kind != wire.EntryShortcut || !strings.HasSuffix("."+e.Step, "."+cr.test.Shadow) {
			continue
		}
		switch e.Trial {
		case wire.Agreed:
			agreed = true
		case wire.Disagreed:
			problems = append(problems, fmt.Sprintf("the shortcut of step %s %s", e.Step, e.Text))
		case wire.Missed:
			problems = append(problems, fmt.Sprintf("the shortcut of step %s failed: %s", e.Step, e.Error.Message))
		default:
		}
	}
	if !agreed && problems == nil {
		problems = []string{fmt.Sprintf("the shortcut of step %s did not apply", cr.test.Shadow)}
	}
	return problems, err
}
