package workflows

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// shadowed lets the step be done in the usual way, and records whether the shortcut would have done the same.
// The shortcut reads first, so that it sees the world as the agent found it.
func (f frame) shadowed(m *match, failure *wire.Failure, usual func() outcome) outcome {
	if m != nil {
		var read outcome
		m.inside, read = m.inside.steps(m.Steps[m.Deciding:m.Reading])
		failure = read.Failure
	}
	out := usual()
	switch {
	case m == nil || failure != nil:
		f.tried(wire.Passed, m, failure)
	case out.Failure == nil || out.Failure.Kind == wire.Declined && !f.onEngine1():
		f.compare(m, out)
	}
	return out
}

func (f frame) compare(m *match, usual outcome) {
	p := m.inside.proxy
	p.Seen = f.effectsWithin(f.path)
	own := m.answer(m.Reading)
	entry := m.entry(wire.Agreed)
	entry.Result = own.Value
	difference := m.difference(own, usual)
	if difference != "" {
		entry.Trial = wire.Disagreed
		entry = entry.Saying(message.New("shortcut_disagreed", "disagreed: {difference}", difference))
	}
	f.log(entry)
	if difference != "" && p.Checked {
		f.standDown(m)
	}
}

func (m *match) difference(own, usual outcome) string {
	p := m.inside.proxy
	switch {
	case usual.Failure != nil:
		return usual.Failure.Message
	case own.Failure != nil:
		return own.Failure.Message
	case len(p.Seen) > 0:
		return fmt.Sprintf("only the agent made the write %s %s", p.Seen[0].Tool, value.JSON(p.Seen[0].Args))
	}
	ours, _ := own.Value.(value.Object)
	theirs, _ := usual.Value.(value.Object)
	whose := "agent's"
	if p.Brief.Model == "" {
		whose = "person's"
	}
	ignored := slices.Concat(p.Brief.Spec.Shortcut.Ignore, m.Ignore)
	for _, field := range p.Brief.Spec.Output.Names() {
		if !slices.Contains(ignored, field) && !value.Equal(ours[field], theirs[field]) {
			return value.Shorten(fmt.Sprintf("%s is %s, and the %s is %s", field, value.JSON(ours[field]), whose, value.JSON(theirs[field])), 1000)
		}
	}
	return ""
}

// isToCheck reports whether a live branch is a shadow this time: it has stood down, or the run is in its sample.
func (f frame) isToCheck(m *match) bool {
	share := wire.Amount(m.inside.proxy.Brief.Spec.Shortcut.Sample)
	if share.IsZero() {
		return false
	}
	if local(f, wire.HasNotes, f.standDownKey(m)) {
		f.logStandDown(m)
		return true
	}
	// The lot follows from the run's id, so that a replay and a later leg draw the same.
	lot, _ := strconv.ParseInt(value.Hash(f.Run.ID, f.path)[:8], 16, 64)
	return decimal.NewFromInt(lot).LessThan(share.Mul(decimal.NewFromInt(1 << 32)))
}

// standDownKey changes with the branch, so that one which was mended is live again.
func (f frame) standDownKey(m *match) string {
	id := f.path[strings.LastIndex(f.path, ".")+1:]
	return "shortcut/" + id + "/" + value.Hash(m.inside.proxy.Brief.Spec.Shortcut.ShortcutBranch, m.ShortcutBranch)[:8]
}

// standDown leaves a note, by which all later runs know.
func (f frame) standDown(m *match) {
	key := f.standDownKey(m)
	text := fmt.Sprintf("The shortcut of step %s has stood down, since it disagreed in this run.", f.path)
	f.pending.Notes = append(f.pending.Notes, wire.Note{ID: value.Hash(key), Key: key, Text: text, Run: f.Run.ID, At: f.now()})
	f.logStandDown(m)
	f.sync()
}

func (f frame) logStandDown(m *match) {
	f.log(m.entry(wire.StoodDown).Saying(message.New("shortcut_stood_down",
		"stood down, since it has disagreed; mend it, or trust it again with: starter notes --forget {key}", f.standDownKey(m))))
}

// simulateWrite writes nothing. It ticks off the same write of the agent, and takes that one's result.
func (f frame) simulateWrite(c *call) outcome {
	p := f.proxy
	i := slices.IndexFunc(p.Seen, func(effect wire.Effect) bool { return effect.Tool == c.tool.Name && value.Equal(effect.Args, c.args) })
	if i < 0 {
		return failed(wire.Fail(wire.Conflict, "write_only_in_shortcut", "only the shortcut would make the write {tool} {args}", c.tool.Name, value.JSON(c.args)))
	}
	id := p.Seen[i].RowID
	p.Seen = slices.Delete(p.Seen, i, i+1)
	row := local(f, wire.ReadRow, wire.Wish{RowID: id})
	c.origin = origin{own: ledger.Maker(row) == f.Run.ID, run: ledger.Maker(row)}
	return outcome{Value: row.Result}
}
