package workflows_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// excuses are the choices of people, and the limits of a restore, that allow what would otherwise be a fault.
type excuses struct {
	readsAnew  map[string]bool // runs that were retried anew
	leftByHand map[string]bool // references whose undo a person has given up
	restored   bool            // from the backup on; the bank's quote then stays as it is
	lostWork   map[string]bool // runs that were retried or migrated in the gap, which only the review of the gap covers
	turned     map[string]bool // runs in which a person has said no, or skipped a step, since the restore
}

func newExcuses() excuses {
	return excuses{readsAnew: map[string]bool{}, leftByHand: map[string]bool{}, lostWork: map[string]bool{}, turned: map[string]bool{}}
}

func (h *history) violated(words ...any) {
	h.tell(append([]any{"VIOLATION:"}, words...)...)
	h.t.Error(words...)
}

// auditTransfer holds each key to one standing effect, and each purpose too unless a person has had it read anew.
func (h *history) auditTransfer(made *transfer) {
	for _, other := range h.bank.transfers {
		switch {
		case other.void:
		case other.Reference == made.Reference:
			h.violated("paid twice:", made.Reference)
		case other.purpose == made.purpose && !h.readsAnew[made.run] && !other.inGap:
			h.violated("paid again under a new key:", other.Reference, made.Reference)
		}
	}
}

// A question is what a person is asked at a step, by the workflow or by the policy.
type question struct{ run, step, subject string }

// observe holds each question to one task.
func (h *history) observe() {
	for _, task := range h.site.inbox() {
		if task.Kind != wire.QuestionTask && (task.Kind != wire.ApprovalTask || byOperator(task)) {
			continue
		}
		q := question{task.Run, task.Step, task.Title + value.JSON(task.Args)}
		if earlier, asked := h.site.asked[q]; asked && earlier != task.ID {
			h.violated("asked twice:", q)
		}
		h.site.asked[q] = task.ID
	}
}

// forgetQuestions leaves those whose answers a retry has to keep.
func (h *history) forgetQuestions(run wire.Run, anew bool) {
	maps.DeleteFunc(h.site.asked, func(q question, id string) bool {
		task, err := h.site.store.Task(h.t.Context(), id)
		require.NoError(h.t, err)
		return q.run == run.ID && (anew || task.Kind != wire.QuestionTask || task.Decision == nil)
	})
}

// claims is what the result of a completed run says.
type claims struct {
	paid   []string // references
	undone []string // the places of sub-workflows that have failed and were to undo their writes
}

func (c *claims) read(result any) {
	switch result := result.(type) {
	case []any:
		for _, item := range result {
			c.read(item)
		}
	case value.Object:
		if reference, _ := result["reference"].(string); reference != "" {
			c.paid = append(c.paid, reference)
		}
		if place, failed := result["undone"].(string); failed {
			c.undone = append(c.undone, place)
		}
		for _, field := range result {
			c.read(field)
		}
	}
}

// An account is what a run that has ended says of its writes.
type account struct {
	wire.Run
	claims
	reached     []string // the references that its last attempt has written or used
	keepsWrites bool
}

func (h *history) accountOf(id string) account {
	a := account{Run: h.site.run(id)}
	a.read(a.Result)
	timeline, err := h.site.store.Timeline(h.t.Context(), id)
	require.NoError(h.t, err)
	for _, entry := range timeline {
		switch {
		case entry.Kind == wire.EntryStarted:
			a.reached = nil
		case entry.Kind.IsWrite():
			a.reached = append(a.reached, value.Text(entry.Args["reference"]))
		}
	}
	a.keepsWrites, err = h.site.store.KeepsWrites(h.t.Context(), id)
	require.NoError(h.t, err)
	return a
}

// auditBank holds the runs, which have all ended, to what the bank has.
func (h *history) auditBank() {
	accounts, reviews := map[string]account{}, h.site.inbox()
	for _, task := range reviews {
		h.happened(happening(task.Code), task.Run, value.JSON(task.Args))
	}
	for id := range h.site.legs {
		accounts[id] = h.accountOf(id)
		for _, reference := range accounts[id].paid {
			if len(h.bank.standing(reference)) == 0 {
				h.violated("claimed, but not in the bank:", reference, "of", id)
			}
		}
	}
	for _, made := range h.bank.transfers {
		inReview := slices.ContainsFunc(reviews, func(task wire.Task) bool {
			return task.Args["reference"] == made.Reference || made.inGap && task.Run == made.run && task.Code == "review_unreached"
		})
		told := slices.ContainsFunc(slices.Collect(maps.Values(accounts)), func(a account) bool { return h.tellsOf(a, made) })
		if !made.void && !inReview && !told && !h.leftByHand[made.Reference] && !h.hiddenByGap(accounts[made.run], made) {
			h.violated("in the bank, and nobody knows:", made.ID, made.Reference)
		}
	}
}

// tellsOf reports whether a run's result, or its journal and its definition, say that a payment stands.
func (h *history) tellsOf(a account, made *transfer) bool {
	if slices.Contains(a.paid, made.Reference) {
		return true
	}
	undoes := a.Status != wire.Completed && h.draft.undoes || slices.ContainsFunc(a.undone, func(place string) bool { return strings.HasPrefix(made.purpose, place) })
	return slices.Contains(a.reached, made.Reference) && (!undoes || !h.draft.undoable || a.keepsWrites)
}

// hiddenByGap reports whether a payment is among what the manual says that Bridle cannot find out.
func (h *history) hiddenByGap(a account, made *transfer) bool {
	return made.inGap && (h.lostWork[a.ID] || a.Status == wire.Completed && !h.turned[a.ID])
}
