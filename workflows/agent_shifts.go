package workflows

import (
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxChecklist = 200

// A checklist is the state of work in shifts. The model writes its items once;
// after that only their check changes them.
type checklist struct {
	Items  []checkItem `json:"items,omitempty"`
	Worked int         `json:"worked,omitempty"` // shifts
}

type checkItem struct {
	ID     string `json:"id"`
	Task   string `json:"task"`
	Passes bool   `json:"passes"`
	// Failing is why its check last failed.
	Failing string `json:"failing,omitempty"`
}

func (i checkItem) value() value.Object { return value.Object{"id": i.ID, "task": i.Task} }

// open returns the most important item that does not pass, if there is one.
func (c checklist) open() *checkItem {
	if i := slices.IndexFunc(c.Items, func(item checkItem) bool { return !item.Passes }); i >= 0 {
		return &c.Items[i]
	}
	return nil
}

// shift returns the role and the orders for the shift that is due.
func (a agent) shift() (role, string) {
	r := a.lead()
	r.turns, r.final = a.Spec.Shifts.Turns, false
	switch item := a.Shifts.open(); {
	case len(a.Shifts.Items) == 0:
		entry := schema.Object(value.Object{"id": text("Short and unique."), "task": text("What is to be done.")}, "id", "task")
		r.label, r.answer = " planning", schema.Object(value.Object{
			"items": value.Object{"type": "array", "items": value.Object(entry), "minItems": value.Whole(1), "maxItems": value.Whole(maxChecklist)},
		}, "items")
		return r, "This work is done in shifts, and you are the first. Change nothing. Look around, then answer with a checklist " +
			"of all that is to be done, the most important first. Each item will get a shift of its own, which knows only the checklist and the notes."
	case item != nil:
		r.label, r.answer = fmt.Sprintf(" in shift %d", a.Shifts.Worked+1), schema.Object(value.Object{"progress": text("What you did, and what the next shift should know.")}, "progress")
		return r, "This work is done in shifts. Do only the item under \"your_item\" in the data. A check decides whether it passes."
	default:
		r.label, r.final = " concluding", true
		return r, "This work was done in shifts, and every item has passed its check. Change nothing more, and give the answer."
	}
}

// workShift takes one turn of whichever shift is due.
func (a agent) workShift() *ending {
	r, orders := a.shift()
	if a.Talk == nil {
		if end := a.beginShift(r, orders); end != nil {
			return end
		}
	}
	end := a.turn(r, a.Talk)
	item := a.Shifts.open()
	switch {
	case end == nil || end.Failure != nil || r.final || end.givesUp != nil && (item == nil || !end.stuck):
		return end
	case item == nil:
		a.adoptChecklist(end.Value)
	default:
		if failure := a.endShift(item, end); failure != nil {
			return endIn(failure)
		}
	}
	a.Talk = nil
	return nil
}

func (a agent) beginShift(r role, orders string) *ending {
	shifts, data := a.Spec.Shifts, value.Object{}
	if a.Data != nil {
		data["data"] = a.Data
	}
	if len(a.Shifts.Items) > 0 {
		var overview []any
		for _, item := range a.Shifts.Items {
			overview = append(overview, value.Object{"id": item.ID, "passes": item.Passes})
		}
		data["checklist"] = overview
	}
	if item := a.Shifts.open(); item != nil {
		if a.Shifts.Worked >= shifts.Max {
			return giveUp("shifts_used_up", "After {shifts} shifts, item {item:q} still does not pass.", shifts.Max, item.ID)
		}
		data["your_item"] = *item
		a.note(wire.EntryShift, "shift_began", "shift {shift} takes {item}: {task}", a.Shifts.Worked+1, item.ID, item.Task)
	}
	if shifts.Start != nil && !r.final {
		started := a.invoke("start", a.Shifts.Worked+min(len(a.Shifts.Items), 1), *shifts.Start)
		if started.Failure != nil {
			return endIn(started.Failure)
		}
		data["start"] = started.Value
	}
	a.Talk = a.beginConversation(r, a.Goal+"\n\n"+orders, data)
	return nil
}

func (a agent) adoptChecklist(answer any) {
	var planned checklist
	must(value.Convert(answer, &planned))
	for _, item := range planned.Items {
		if !slices.ContainsFunc(a.Shifts.Items, func(earlier checkItem) bool { return earlier.ID == item.ID }) {
			a.Shifts.Items = append(a.Shifts.Items, item)
		}
	}
	a.log(wire.Entry{Kind: wire.EntryShift, Result: a.Shifts.Items}.Saying(message.New("checklist", "the checklist")))
}

func (a agent) endShift(item *checkItem, end *ending) *wire.Failure {
	a.Shifts.Worked++
	report, _ := end.Value.(value.Object)
	progress, _ := report["progress"].(string)
	if end.givesUp != nil {
		progress = "Not finished. " + end.givesUp.Text + " " + a.Talk.LastWords
	}
	a.keepNote(a.stepNotes(), fmt.Sprintf("Shift %d, %s: %s", a.Shifts.Worked, item.ID, progress))
	if !a.examine(item) {
		return a.stopped()
	}
	if done := a.Spec.Shifts.Done; done != nil {
		a := a
		a.frame = a.with("item", item.value())
		if failure := a.invoke("done", a.Shifts.Worked, *done).Failure; failure != nil {
			return failure
		}
	}
	if a.Shifts.open() == nil { // a later item may have broken an earlier one
		for i := range a.Shifts.Items {
			if earlier := &a.Shifts.Items[i]; earlier != item {
				a.examine(earlier)
			}
		}
	}
	return a.stopped()
}

func (a agent) examine(item *checkItem) bool {
	passes := a.Spec.Shifts.Passes
	examined, _ := a.partForModel("examine", func(a agent) outcome {
		return failed(a.with("item", item.value()).checkCondition(passes.Invocation, passes.Holds, wire.VerifyFailed))
	})
	miss := examined.Failure
	item.Passes, item.Failing = miss == nil, ""
	if miss != nil {
		item.Failing = miss.Message
		a.log(wire.Entry{Kind: wire.EntryShift, Error: miss}.Saying(message.New("item_failed", "{item} does not pass", item.ID)))
	} else {
		a.note(wire.EntryShift, "item_passed", "{item} passes", item.ID)
	}
	return item.Passes
}

// invoke makes a call that the definition spells out for a shift.
func (a agent) invoke(name string, shift int, call plan.Invocation) outcome {
	return a.part(name, func(a agent) outcome {
		return a.at(name).index(shift).callStep(&plan.Step{Invocation: call, Retry: a.retryOf(call.Call)})
	})
}
