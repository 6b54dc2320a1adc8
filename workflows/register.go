// Package workflows is the deterministic half of Bridle: one Temporal workflow
// that interprets any plan, and the children that keep its history small.
// Call and Agent bring its gate to hand-written workflows.
//
// Runs in flight replay through this code, so the commands that it issues for a plan, and their
// order, must never change. New behaviour gets a new plan.EngineVersion; a fix that must reach
// runs in flight goes behind workflow.GetVersion. Journal lines and wording are free to change,
// within the limits of engine1.go.
package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// The child workflows.
const (
	subWorkflow     = "bridle.Workflow"
	batchWorkflow   = "bridle.Batch"
	undoWorkflow    = "bridle.Undo"
	agentWorkflow   = "bridle.Agent"
	confirmWorkflow = "bridle.Confirm"
)

// Registry is a worker, a replayer or a test environment.
type Registry interface {
	RegisterWorkflowWithOptions(w any, options workflow.RegisterOptions)
}

// Register adds Bridle's workflows.
func Register(w Registry) {
	w.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: wire.RunWorkflow})
	w.RegisterWorkflowWithOptions(tick, workflow.RegisterOptions{Name: wire.TickWorkflow})
	w.RegisterWorkflowWithOptions(runSubWorkflow, workflow.RegisterOptions{Name: subWorkflow})
	w.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
	w.RegisterWorkflowWithOptions(runUndo, workflow.RegisterOptions{Name: undoWorkflow})
	w.RegisterWorkflowWithOptions(runConfirm, workflow.RegisterOptions{Name: confirmWorkflow})
	w.RegisterWorkflowWithOptions(runAgent, workflow.RegisterOptions{Name: agentWorkflow})
}
