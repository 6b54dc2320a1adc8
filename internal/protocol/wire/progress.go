package wire

import (
	"time"

	"github.com/bridle/bridle/internal/language/plan"
)

// Progress brings the store's picture of a run up to date. Recording it twice
// changes nothing.
type Progress struct {
	Run         string `json:"run"`
	Round       int    `json:"round,omitempty"`
	Leg         int    `json:"leg,omitempty"`
	Part        Part   `json:"part"`        // the sender
	Execution   string `json:"execution"`   // its workflow id, which decisions and events go to
	Incarnation string `json:"incarnation"` // its run id in Temporal, which a reset changes

	State   *Run         `json:"state,omitempty"`
	About   *About       `json:"about,omitempty"`
	Outline []plan.Shape `json:"outline,omitempty"`
	Started []Run        `json:"started,omitempty"` // detached runs
	Busy    []string     `json:"busy,omitempty"`    // parts that are being started or cancelled
	Ended   []string     `json:"ended,omitempty"`   // parts that are over, with all below them
	Waits   []Wait       `json:"waits,omitempty"`
	Woken   []string     `json:"woken,omitempty"` // steps that no longer wait
	Tasks   []Task       `json:"tasks,omitempty"`
	Notes   []Note       `json:"notes,omitempty"`
	Entries []Entry      `json:"entries,omitempty"`
	// Checkpoints are those of a part that is over, which a retry of the run may need.
	Checkpoints Checkpoints `json:"checkpoints,omitempty"`
	// Closing is set if the run is about to complete, and will not say so itself.
	Closing bool `json:"closing,omitempty"`
}

// Part is one of the Temporal executions that make up a run. The run is
// waiting when none of its parts has anything to do.
type Part struct {
	Name string `json:"name"`
	Idle bool   `json:"idle,omitempty"`
	// WakeAt is when the next timer of an idle part fires, if it has one.
	WakeAt time.Time `json:"wake_at,omitzero"`
}
