package rehearsal

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A Recording is a past run as a file of tests.
type Recording struct {
	YAML string
	// Files are the input's, by the paths that YAML gives them.
	Files map[string]value.File
}

// An answer is what a tool gave for some arguments, once or several times in a row.
type answer struct {
	wire.Entry
	times int
	// first and last count the run's writes up to its first and its last time.
	first, last int
}

type recorder struct {
	project                  *plan.Project
	answers                  []*answer
	turns, decisions, events []string
	writes                   map[string]int // by tool
	written                  int
	opened                   map[string]time.Time
}

// Record turns a run into a case, with shadow as that key of it unless it is empty. The function transcript returns the messages up to a turn.
func Record(project *plan.Project, run wire.Run, shadow string, transcript func(hash string) ([]wire.Message, error)) (Recording, error) {
	if !run.Status.Ended() || run.Status == wire.RunCancelled || run.Round > 0 {
		return Recording{}, fmt.Errorf("run %s is %s, with %d retries; only one that has completed or failed at its first try can become a case", run.ID, run.Status, run.Round)
	}
	if run.Error != nil && run.Error.Kind == wire.Conflict && run.Error.Status == 0 {
		return Recording{}, fmt.Errorf("run %s failed on a write of another run, and a case has only its own; mock that write with error: conflict", run.ID)
	}
	r := recorder{project: project, opened: map[string]time.Time{}, writes: map[string]int{}}
	for i := range run.Timeline {
		if err := r.take(run, i, transcript); err != nil {
			return Recording{}, fmt.Errorf("run %s cannot become a case: step %s: %w", run.ID, run.Timeline[i].Step, err)
		}
	}

	recording := Recording{Files: map[string]value.File{}}
	input := value.MapFiles(run.Input, func(file value.File) any {
		saved := path.Join("tests", "files", file.SHA256[:8], path.Base(file.Name))
		recording.Files[saved] = file
		return saved
	})
	var text strings.Builder
	fmt.Fprintf(&text, "workflow: %s\ncases:\n  - name: %s\n    id: %s\n    started_by: %s\n    now: %s\n    input: %s\n",
		run.Workflow, value.JSON("as run "+run.ID), value.JSON(run.ID), value.JSON(run.StartedBy), value.JSON(run.StartedAt.Truncate(time.Second)), value.YAML(input))
	if shadow != "" {
		fmt.Fprintf(&text, "    only: test\n    shadow: %s\n", value.JSON(shadow))
	}
	list := func(key string, entries []string) {
		if len(entries) > 0 {
			fmt.Fprintf(&text, "    %s:\n      - %s\n", key, strings.Join(entries, "\n      - "))
		}
	}
	list("mocks", r.mocks())
	list("model", r.turns)
	list("decisions", r.decisions)
	list("events", r.events)
	list("expect", r.expectations(run))
	recording.YAML = text.String()
	return recording, nil
}

func (r *recorder) take(run wire.Run, i int, transcript func(string) ([]wire.Message, error)) error {
	switch e := run.Timeline[i]; e.Kind {
	case wire.EntryRead:
		// A write's check is left to the rehearsal, so that it can also answer under faults.
		isCheck := slices.ContainsFunc(run.Timeline[i+1:min(i+2, len(run.Timeline))], func(next wire.Entry) bool { return next.Kind == wire.EntryCheck })
		if tool := r.project.Tools[e.Tool]; !isCheck && (tool == nil || tool.Go || tool.Connection != "") {
			return r.answered(e)
		}
	case wire.EntrySend:
		if e.Error != nil && !e.Error.Unsure {
			return r.answered(e)
		}
	case wire.EntryWritten, wire.EntryReused:
		err := r.answered(e)
		r.writes[e.Tool]++
		r.written++
		return err
	case wire.EntryTurn:
		return r.turn(e, transcript)
	case wire.EntryTask:
		r.opened[e.Task] = e.At
	case wire.EntryDecision:
		r.decision(e)
	case wire.EntryArrival:
		r.events = append(r.events, value.YAML(value.Merge(e.Args, value.Object{"data": e.Result, "after": after(run.StartedAt, e.At)})))
	default:
	}
	return nil
}

func after(from, to time.Time) string {
	return value.Duration(to.Sub(from).Truncate(time.Second)).String()
}

func (r *recorder) answered(e wire.Entry) error {
	if e.Shortened {
		return fmt.Errorf("the journal has only the first %d KB of its call to %s; write this case by hand", wire.MaxLogged>>10, e.Tool)
	}
	for _, earlier := range slices.Backward(r.answers) {
		if !earlier.asks(e) {
			continue
		}
		if value.Equal(earlier.Result, e.Result) && value.Equal(earlier.Error, e.Error) {
			earlier.times, earlier.last = earlier.times+1, r.written
			return nil
		}
		break
	}
	r.answers = append(r.answers, &answer{e, 1, r.written, r.written})
	return nil
}

func (a *answer) asks(e wire.Entry) bool { return a.Tool == e.Tool && value.Equal(a.Args, e.Args) }

func (r *recorder) mocks() (mocks []string) {
	for i, a := range r.answers {
		when, limit := "args == "+value.JSON(value.Merge(a.Args, nil)), ""
		if n := slices.IndexFunc(r.answers[i+1:], func(later *answer) bool { return later.asks(a.Entry) }); n >= 0 {
			// What a write has changed stays tied to that write, however often it is read.
			if r.answers[i+1+n].first > a.last {
				when += fmt.Sprintf(" && size(effects) <= %d", a.last)
			} else {
				limit = fmt.Sprintf("\n        times: %d", a.times)
			}
		}
		outcome := "result: " + value.YAML(expr.Literal(a.Result))
		if a.Error != nil {
			outcome = "error: " + string(a.Error.Kind)
		}
		mocks = append(mocks, fmt.Sprintf("tool: %s\n        when: %s%s\n        %s", a.Tool, quoted(when), limit, outcome))
	}
	return mocks
}

// quoted keeps the double quotes in an expression readable.
func quoted(cel string) string { return "'" + strings.ReplaceAll(cel, "'", "''") + "'" }

func (r *recorder) turn(e wire.Entry, transcript func(string) ([]wire.Message, error)) error {
	if e.Transcript == "" {
		return nil
	}
	messages, err := transcript(e.Transcript)
	if err != nil {
		return err
	}
	reply, turn := messages[len(messages)-1], value.Object{"step": e.Step}
	var calls []any
	for _, call := range reply.Calls {
		var args value.Object
		if value.Unmarshal([]byte(call.Arguments), &args) == nil { // any other was refused
			calls = append(calls, value.Object{"tool": call.Name, "with": args})
		}
	}
	var answer value.Object
	switch {
	case calls != nil:
		turn["calls"] = calls
	case value.Unmarshal([]byte(reply.Text), &answer) == nil:
		turn["answer"] = answer
	default:
		turn["answer"] = reply.Text
	}
	r.turns = append(r.turns, value.YAML(turn))
	return nil
}

func (r *recorder) decision(e wire.Entry) {
	// A write's outcome is never in doubt in a rehearsal.
	if e.Action == "" || e.Action == wire.MarkApplied || e.Action == wire.MarkNotApplied {
		return
	}
	decision := value.Object{"action": string(e.Action), "step": e.Step, "by": e.By, "after": after(r.opened[e.Task], e.At)}
	if _, reason, given := strings.Cut(e.Text, ": "); given {
		decision["reason"] = reason
	}
	if e.Result != nil {
		decision["input"] = e.Result
	}
	r.decisions, r.opened[e.Task] = append(r.decisions, value.YAML(decision)), e.At
}

func (r *recorder) expectations(run wire.Run) []string {
	all := []string{fmt.Sprintf("status == '%s'", run.Status)}
	if result, ok := run.Result.(value.Object); run.Error != nil {
		all = append(all, fmt.Sprintf("error.kind == '%s'", run.Error.Kind))
	} else if ok {
		for _, field := range value.Keys(result) {
			all = append(all, quoted(fmt.Sprintf("%s == %s", expr.Select("result", field), value.JSON(result[field]))))
		}
	} else {
		all = append(all, quoted("result == "+value.JSON(run.Result)))
	}
	for _, tool := range value.Keys(r.writes) {
		all = append(all, fmt.Sprintf("size(effects.filter(e, e.tool == '%s')) == %d", tool, r.writes[tool]))
	}
	return append(all, fmt.Sprintf("size(effects) == %d", r.written))
}
