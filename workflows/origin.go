package workflows

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An origin says who made a write.
type origin struct {
	own bool   // the step did
	run string // empty if the write was found in the target
}

// reported gives a call's result the form that its step has asked for.
func (c *call) reported(out outcome) outcome {
	if c.ifExists != plan.ReportIfExists || out.Failure != nil {
		return out
	}
	report := value.Object{"made": c.origin.own, "run": nil, "result": out.Value}
	if c.origin.run != "" {
		report["run"] = c.origin.run
	}
	return outcome{Value: report}
}

func (w *world) UsedElsewhere(row wire.Row) bool {
	return slices.ContainsFunc(w.step.Effects, func(effect wire.Effect) bool {
		return effect.RowID == row.RowID && effect.Generation == row.Generation && effect.Step != w.step.path
	})
}

func (w *world) IsOtherStep(path string) bool {
	path = plan.WithoutIndexes(path)
	for known := range w.step.Plan.Paths(w.step.Run.Workflow) {
		if known == path {
			return path != plan.WithoutIndexes(w.step.path)
		}
	}
	return false
}
