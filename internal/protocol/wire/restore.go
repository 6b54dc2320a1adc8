package wire

import (
	"cmp"
	"time"
)

// Restore is how a row stands to the last restoring of the ledger from a backup. The gap is the time between the two, of which the ledger knows nothing.
type Restore struct {
	// LastRestore counts like a part of the row's version, so that nothing read before a backup is acted on after it is restored.
	LastRestore time.Time `json:"last_restore,omitzero"`
	// Unconfirmed is set if the row may have changed in the gap, and the target has not been asked since.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// GapReviewed is set once an operator has said that the work of the runs which were lost in the gap will not come in again.
	GapReviewed bool `json:"gap_reviewed,omitempty"`
}

// DoubtsQuery asks what a run must find out before it goes on.
type DoubtsQuery struct {
	Run string `json:"run"`
	// Tools are those of its plan that have an undo.
	Tools []string `json:"tools"`
	Limit int      `json:"limit"`
}

// Doubts is what stands between a restored run and its next effect.
type Doubts struct {
	// Gone are writes of the run that were undone in the gap.
	Gone []RowID `json:"gone,omitempty"`
	// Unconfirmed are those that may have been.
	Unconfirmed []RowID `json:"unconfirmed,omitempty"`
}

// Began is the time since which the run may have been under way in a life that a restore has lost. A restored parent starts the same runs again.
func (r RunFacts) Began() time.Time { return cmp.Or(r.ParentBegan, r.StartedAt) }
