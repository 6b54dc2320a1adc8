package wire

import (
	"slices"
	"strings"
)

// A Move is the wish to end a run's present leg and begin the next. It is stored
// before the leg is ended, so that any worker can see it through.
type Move struct {
	Run string `json:"run"`
	// Leg is the one that ends, and Incarnation the run id of its root in Temporal.
	Leg         int    `json:"leg"`
	Incarnation string `json:"incarnation"`
	// Resume is nil for a migration, and for a run that is parked.
	Resume *Resumption `json:"resume,omitempty"`
	By     Decider     `json:"by"`
	// Parks is set if the next leg may begin on another Temporal. Next then names the blob with its Start, once this leg has ended.
	Parks bool   `json:"parks,omitempty"`
	Next  string `json:"next,omitempty"`
}

// A Resumption says what becomes of a paused run's incidents.
type Resumption struct {
	// Step chooses the incident at that path. Without it, all are meant.
	Step string `json:"step,omitempty"`
	// Skip goes past the step, with Result in place of its value.
	Skip   bool `json:"skip,omitempty"`
	Result any  `json:"result,omitempty"`
	// KeepVersion stays with the definitions that the run is on.
	KeepVersion bool   `json:"keep_version,omitempty"`
	Reason      string `json:"reason,omitempty"`
}

// Among returns the incidents that are meant, of a run's open tasks.
func (r Resumption) Among(run string, tasks []Task) ([]Task, *Failure) {
	incidents := slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool { return task.Kind != IncidentTask })
	var steps []string
	for _, incident := range incidents {
		steps = append(steps, incident.Step)
	}
	const listed = 10
	some := strings.Join(steps[:min(len(steps), listed)], ", ")
	meant := slices.DeleteFunc(incidents, func(task Task) bool { return r.Step != "" && task.Step != r.Step })
	switch {
	case r.Result != nil && !r.Skip:
		return nil, Fail(Invalid, "result_without_skip", "a result stands in for a step that is skipped; skip it, or give none")
	case len(steps) == 0:
		return nil, Fail(Conflict, "run_not_paused", "run {run} has no incident, so there is nothing to resume", run).WithHint("`starter show " + run + "` says where it stands")
	case len(meant) == 0:
		return nil, Fail(Conflict, "no_incident_at_step", "run {run} has no incident at {step}; it is paused at {steps}", run, r.Step, some)
	case len(meant) > 1 && r.Skip:
		return nil, Fail(Invalid, "skip_needs_step", "run {run} is paused at {steps}; say which step to skip", run, some)
	default:
		return meant, nil
	}
}

// Decision returns the resumption as a person's word on an incident.
func (r Resumption) Decision(incident Task, by Decider) Decision {
	decision := Decision{Task: incident.ID, Action: Approve, Reason: r.Reason}
	if r.Skip {
		decision.Action, decision.Input = Answer, r.Result
	}
	return decision.MadeBy(by)
}
