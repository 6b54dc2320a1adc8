package workflows_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

var simulatedAdmin = people.Named("clerk", wire.Admin)

// A history is what one seed makes happen to one project.
type history struct {
	dice
	t    *testing.T
	seed uint64
	seen *coverage

	draft   *draft
	dir     string
	edits   int
	texts   map[string]string // of the files, as the story has them
	project *definitions.Project

	bank    *bank
	site    *site
	backup  *site  // during a gap
	working string // the run whose leg has its turn

	stopping map[string]bool // runs that were cancelled in this attempt
	excuses

	telling sync.Mutex
	story   []string
}

func newHistory(t *testing.T, seed uint64, emptyStore []byte, seen *coverage) *history {
	h := &history{
		dice: diceFor(seed, "events"), t: t, seed: seed, seen: seen, draft: newDraft(diceFor(seed, "project")), dir: t.TempDir(),
		texts: map[string]string{}, stopping: map[string]bool{}, excuses: newExcuses(),
	}
	h.bank = &bank{h: h, remembered: map[string]any{}, requests: map[string]int{}, faultRate: oneOf(h.dice, 10, 25, 40)}
	h.save()
	h.site = h.firstSite(emptyStore)
	return h
}

func (h *history) now() time.Time { return h.site.clock }

func (h *history) tell(words ...any) {
	h.telling.Lock()
	defer h.telling.Unlock()
	h.story = append(h.story, h.now().Format("15:04:05.000 ")+strings.TrimSpace(fmt.Sprintln(words...)))
}

func (h *history) happened(what happening, details ...any) {
	h.seen.count(what)
	h.tell(append([]any{what}, details...)...)
}

// save compiles the draft, and touches the file by which the engine notices an edit.
func (h *history) save() {
	files := h.draft.files()
	for _, name := range value.Keys(files) {
		if text := strings.TrimPrefix(string(files[name].Data), simulatedTools); text != h.texts[name] {
			h.story, h.texts[name] = append(h.story, "-- "+name+" --\n"+text), text
		}
	}
	var tools []definitions.GoTool
	for _, tool := range h.bank.tools() {
		tools = append(tools, tool.GoTool)
	}
	project, err := definitions.Load(files, tools...)
	require.NoError(h.t, err, h.story)
	h.project, h.edits = project, h.edits+1
	file, longAgo := filepath.Join(h.dir, definitions.ProjectFile), time.Unix(int64(h.edits), 0)
	require.NoError(h.t, errors.Join(os.WriteFile(file, nil, 0o600), os.Chtimes(file, longAgo, longAgo)))
	if h.site != nil {
		h.site.project.Refresh()
	}
}

func (h *history) play() {
	events, backUpAt := 2+h.IntN(5), -1
	if h.chance(35) {
		backUpAt = h.IntN(2)
	}
	h.start()
	for i := range events {
		if i == backUpAt {
			h.loseAGap()
		}
		h.event()
	}
	h.calmDown()
	if len(h.site.legs) < 2 && h.draft.sharesKeys() && (h.restored || h.edits > 1) {
		h.start()
		h.calmDown()
	}
	h.auditBank()
}

// event does one of the things that make sense for a run as it stands.
func (h *history) event() {
	run := h.site.run(oneOf(h.dice, value.Keys(h.site.legs)...))
	h.site.inHand = run.ID
	switch roll := h.IntN(100); {
	case roll < 6 && !h.restored:
		h.bank.quote++
	case roll < 12:
		h.bank.downUntil = h.now().Add(oneOf(h.dice, 3*time.Second, 90*time.Second))
		h.tell("the bank goes down")
	case roll < 20 || run.Status == wire.Completed:
		if h.backup == nil && len(h.site.legs) < 2 && h.draft.sharesKeys() {
			h.maybeEdit()
			h.start()
		}
	case run.Status.Ended():
		h.maybeEdit()
		h.retry(run)
	case roll < 32:
		h.cancel(run)
	case roll < 50:
		h.edit()
		h.migrate(run)
	case len(run.Tasks) > 0:
		h.attend(oneOf(h.dice, run.Tasks...), false)
	default:
		h.site.pass(time.Minute)
	}
	h.site.pass(oneOf(h.dice, moment, 3*time.Second, 3*time.Second))
}

func (h *history) maybeEdit() {
	if h.chance(45) {
		h.edit()
	}
}

func (h *history) edit() {
	switch roll := h.IntN(100); {
	case roll < 50:
		h.draft.editKey()
		h.happened("key edited")
	case roll < 70 && !h.restored: // nothing finds the write of a gap at a step that is gone
		h.draft.removePassage()
	default:
		h.draft.addPassage()
	}
	h.save()
}

// start does without the engine, which would date the run by the wall clock.
func (h *history) start() {
	id := fmt.Sprint("r", len(h.site.legs)+1)
	h.tell(id, "starts")
	h.site.begin(wire.Start{
		Run: wire.RunFacts{ID: id, Workflow: "main", StartedAt: h.now()}, Input: value.Object{"place": id}, Plan: h.site.project.Refresh().Plan("main"),
	})
	h.site.pass(moment)
}

// request reports whether the engine has done as it was asked. It may refuse, but not break.
func (h *history) request(what happening, run string, do func() (wire.Run, error)) bool {
	h.tell(run, "is to be", what)
	h.site.inHand = run
	_, err := do()
	if err == nil {
		h.seen.count(what)
		return true
	}
	refusal, refused := errors.AsType[*wire.Failure](err)
	require.True(h.t, refused && refusal.Kind == wire.Conflict, "%v", err)
	h.tell("which is refused:", err)
	return false
}

func (h *history) migrate(run wire.Run) {
	h.request("migrated", run.ID, func() (wire.Run, error) {
		return h.site.runner.Migrate(h.t.Context(), simulatedAdmin, run.ID, api.MigrateRequest{})
	})
}

func (h *history) cancel(run wire.Run) {
	what, request := happening("cancelled with undo"), api.CancelRequest{NoUndo: h.chance(30)}
	if request.NoUndo {
		what = "cancelled without undo"
	}
	h.stopping[run.ID] = true
	h.request(what, run.ID, func() (wire.Run, error) { return h.site.runner.Cancel(h.t.Context(), simulatedAdmin, run.ID, request) })
}

func (h *history) retry(run wire.Run) {
	what, request := happening("retried"), api.RetryRequest{Anew: h.chance(30)}
	if request.Anew {
		what, h.readsAnew[run.ID] = "retried anew", true
	}
	if !h.restored {
		h.bank.quote++
	}
	h.forgetQuestions(run, request.Anew)
	h.stopping[run.ID], h.lostWork[run.ID] = false, h.lostWork[run.ID] || h.backup != nil
	require.True(h.t, h.request(what, run.ID, func() (wire.Run, error) { return h.site.runner.Retry(h.t.Context(), simulatedAdmin, run.ID, request) }))
}

// loseAGap takes a backup, goes on for a while, and restores it. The bank keeps what was done meanwhile.
func (h *history) loseAGap() {
	fork, stopping := h.site.fork(), maps.Clone(h.stopping)
	if fork == nil {
		return
	}
	h.tell("a backup is taken")
	h.site, h.backup, h.restored = fork, h.site, true
	h.site.pass(moment)
	for range 1 + h.IntN(4) {
		h.event()
	}

	for id := range h.site.legs {
		h.lostWork[id] = h.lostWork[id] || h.site.run(id).Version != h.backup.run(id).Version
	}
	h.bank.turnBack(h.now().Sub(h.backup.clock))
	h.site, h.backup, h.stopping = h.backup, nil, stopping
	h.site.project.Refresh()
	require.NoError(h.t, h.site.store.MarkRestored(h.t.Context()))
	h.happened("restored")
}

// calmDown ends the faults, and has people see to every task until all runs have ended.
func (h *history) calmDown() {
	h.tell("the faults end")
	h.bank.faultRate, h.bank.downUntil = 0, time.Time{}
	for _, id := range value.Keys(h.site.legs) {
		run := h.site.run(id)
		for turns := 0; !run.Status.Ended(); turns++ {
			require.Less(h.t, turns, 200, "%s does not end: %s", id, value.JSON(run))
			if i := slices.IndexFunc(run.Tasks, awaited); i >= 0 {
				h.attend(run.Tasks[i], true)
			} else {
				h.site.pass(time.Minute)
			}
			run = h.site.run(id)
		}
		h.happened(happening(run.Status), id, value.JSON(run.Result), value.JSON(run.Error))
	}
}
