package wire

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Start is the input of a run.
type Start struct {
	Run    RunFacts     `json:"run"`
	Round  int          `json:"round,omitempty"` // how often the run was retried
	Parent string       `json:"parent,omitempty"`
	Input  value.Object `json:"input"`
	Plan   *plan.Plan   `json:"plan"`
	// Leg counts how often the run was resumed, migrated or retried. Each leg is a workflow execution of its own.
	Leg     int     `json:"leg,omitempty"`
	Carried Carried `json:"carried,omitzero"`
	// GoesOn is set if the leg belongs to an attempt that had begun.
	GoesOn bool `json:"goes_on,omitempty"`
	// Watched is set if the workers have AwaitClose. A run that completes then leaves it to them to tell the store.
	Watched bool `json:"watched,omitempty"`
}

// Split implements codec.Sharer.
func (s Start) Split() (rest, part any) {
	part, s.Plan = s.Plan, nil
	return s, part
}

// Join undoes Split.
func (s *Start) Join(load func(field any) error) error { return load(&s.Plan) }

// Record returns the row of a run that has just begun.
func (s Start) Record() Run {
	return Run{
		ID: s.Run.ID, Workflow: s.Run.Workflow, Status: Running, Input: s.Input, Round: s.Round, Leg: s.Leg, Version: s.Plan.Version(),
		Parent: s.Parent, StartedBy: s.Run.StartedBy, StartedAt: s.Run.StartedAt, FromModel: s.Run.UsedModel,
	}
}

// Detaching is a step's wish to start a run of its own.
type Detaching struct {
	ID       string       `json:"id"`
	Workflow string       `json:"workflow"`
	Input    value.Object `json:"input"`
}

// Detached is what such a run starts with. It has no plan if the id is taken, or if there is a failure.
type Detached struct {
	Input   value.Object `json:"input"`
	Plan    *plan.Plan   `json:"plan,omitempty"`
	Failure *Failure     `json:"failure,omitempty"`
}

var runID = regexp.MustCompile(`^[^\p{C}\s.-][^\p{C}]{0,199}$`)

// CheckRunID refuses an id that could not be typed after a command.
func CheckRunID(id string) *Failure {
	if !runID.MatchString(id) {
		return Fail(Invalid, "bad_run_id", "{id:q} cannot be a run's id: use 1 to 200 printable characters, not starting with a space, dot or dash", value.Shorten(id, 60))
	}
	return nil
}

// Status is where a run stands.
type Status string

// The statuses.
const (
	Running      Status = "running"
	Waiting      Status = "waiting"
	Completed    Status = "completed"
	RunFailed    Status = "failed"
	RunCancelled Status = "cancelled"
)

// Statuses lists every status.
var Statuses = []Status{Running, Waiting, Completed, RunFailed, RunCancelled}

// StatusAfter returns the status of a run that has ended with the failure, or with none.
func StatusAfter(failure *Failure) Status {
	switch {
	case failure == nil:
		return Completed
	case failure.Kind == Cancelled:
		return RunCancelled
	default:
		return RunFailed
	}
}

// Ended reports whether the run is over.
func (s Status) Ended() bool { return s == Completed || s == RunFailed || s == RunCancelled }

// Run is a run as the API shows it.
type Run struct {
	ID       string `json:"id"`
	Workflow string `json:"workflow"`
	About
	Status Status `json:"status"`
	// Outcome repeats that field of the result.
	Outcome string       `json:"outcome,omitempty"`
	Result  any          `json:"result"`
	Error   *Failure     `json:"error"`
	Tasks   []Task       `json:"tasks"`
	Waits   []Wait       `json:"waits,omitempty"`
	Input   value.Object `json:"input"`
	Round   int          `json:"retries,omitempty"`
	Leg     int          `json:"leg,omitempty"`
	// Version names the definitions that it is on. A run that release 1 began has none until it moves or ends.
	Version string `json:"version,omitempty"`
	// At has the steps at which it stands, while it has not ended.
	At        []string  `json:"at,omitempty"`
	Parent    string    `json:"parent,omitempty"`
	FromModel bool      `json:"from_model,omitempty"` // a model had a hand in its input
	StartedBy string    `json:"started_by"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Timeline  []Entry   `json:"timeline,omitempty"`
	// Shortened is set if a brief list has left out large values, and Erased if the retention has taken them for good.
	Shortened bool `json:"shortened,omitempty"`
	Erased    bool `json:"erased,omitempty"`
}

// Brief returns the run without the values that are over MaxLogged. Of a result it keeps the summary and the outcome.
func (r Run) Brief() Run {
	leaves := func(v any) bool {
		isLarge := len(value.JSON(v)) > MaxLogged
		r.Shortened = r.Shortened || isLarge
		return isLarge
	}
	if leaves(r.Input) {
		r.Input = value.Object{}
	}
	if leaves(r.Result) {
		result, _ := r.Result.(value.Object)
		kept := value.Object{}
		for _, name := range []string{"summary", "outcome"} {
			if result[name] != nil && !leaves(result[name]) {
				kept[name] = result[name]
			}
		}
		r.Result = kept
	}
	r.Tasks = slices.Clone(r.Tasks)
	for i, task := range r.Tasks {
		if leaves([]any{task.Args, task.Show, task.Prefill}) {
			r.Tasks[i].Args, r.Tasks[i].Show, r.Tasks[i].Prefill = nil, nil, nil
		}
	}
	return r
}

// LastEntry returns the line with which the journal of a run ends.
func (r Run) LastEntry() Entry {
	return Entry{Kind: EntryEnded, Code: message.Code(EntryEnded), At: r.EndedAt, Text: string(r.Status), Result: r.Result, Error: r.Error}
}

// Place says in a few words at which steps a run stands.
func (r Run) Place() string {
	const named = 2
	if more := len(r.At) - named; more > 0 {
		return fmt.Sprintf("%s +%d", strings.Join(r.At[:named], ", "), more)
	}
	return strings.Join(r.At, ", ")
}

// Summary says in a line where a run stands. A result's field "summary" speaks for it.
func (r Run) Summary(zone *time.Location) string {
	const width = 140
	result, _ := r.Result.(value.Object)
	switch {
	case r.Erased:
		return "erased"
	case r.Error != nil:
		return r.Error.Message
	case len(r.Tasks) > 0 && r.Tasks[0].Error != nil:
		return value.Shorten("paused: "+r.Tasks[0].Error.Message, width)
	case len(r.Tasks) > 0:
		return value.Shorten(r.Tasks[0].Title, width)
	case len(r.Waits) > 0:
		return r.Waits[0].Describe(zone).Text
	case result["summary"] != nil:
		return value.Shorten(value.Text(result["summary"]), width)
	case r.Result != nil:
		return value.Shorten(value.JSON(r.Result), width)
	default:
		return ""
	}
}

// Wait is a step that waits for an event, or with none, just for its time.
type Wait struct {
	Run   string    `json:"run"`
	Step  string    `json:"step"`
	Event string    `json:"event,omitempty"`
	Key   string    `json:"key,omitempty"`
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Title is the step's, and stands in place of the event and the time.
	Title string `json:"title,omitempty"`
}

// Describe says what is waited for.
func (w Wait) Describe(zone *time.Location) message.Message {
	until := w.Until.In(zone).Format("2006-01-02 15:04:05 MST")
	switch {
	case w.Title != "":
		return message.New("titled_wait", "{title}", w.Title)
	case w.Event == "":
		return message.New("sleeps", "sleeps until {until}", until)
	case w.Until.IsZero():
		return message.New("waits_for_event", "waits for event {event} with key {key:q}", w.Event, w.Key)
	default:
		return message.New("waits_for_event_until", "waits for event {event} with key {key:q} until {until}", w.Event, w.Key, until)
	}
}

// Arrival is the value of a wait step.
type Arrival struct {
	Received bool `json:"received"`
	Data     any  `json:"data"`
}

// Event is an event from outside.
type Event struct {
	// ID lets a sender repeat itself without making a second event.
	ID   string `json:"id,omitempty"`
	Name string `json:"event"`
	Key  string `json:"key"`
	Data any    `json:"data,omitempty"`
}

// Waiter is an execution that has an event to take.
type Waiter struct {
	Run       string `json:"run"`
	Part      string `json:"part"`
	Execution string `json:"execution"`
}

// A GoStep is one call of a hand-written workflow, which becomes a run of one step.
type GoStep struct {
	Run RunFacts `json:"run"`
	// Step is the step's YAML, which sees Input.
	Step  string       `json:"step"`
	Input value.Object `json:"input"`
	// Exact is a json.Number, and stays one only under Bridle's converter.
	Exact any `json:"exact"`
}

// The workflows of such runs.
const (
	GoCall  = "go-call"
	GoAgent = "go-agent"
)
