package workflows

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxKeyLength = 1000

func (f frame) write(c *call) gateResult {
	key, failure := f.keyOf(c)
	if failure != nil {
		return gateResult{outcome: failed(failure)}
	}
	w := f.world(c, key)
	applied := ledger.Apply(w, w.write())
	if obstacle := applied.Obstacle; obstacle.Stands() {
		return gateResult{outcome: failed(obstacle.Failure), barred: obstacle.NeedsApproval}
	}
	row := applied.Row
	c.origin = origin{own: applied.Own, run: ledger.Maker(row)}
	entry := wire.Entry{Kind: wire.EntryReused, Tool: row.Tool, Args: row.Args, Result: row.Result, Caller: c.caller}
	if applied.Made {
		entry.Kind = wire.EntryWritten
	}
	f.log(entry.Saying(message.New("write_key", "key {key}", row.Key)))
	if c.caller != wire.ByUndo {
		f.relyOn(wire.Effect{RowID: row.RowID, Generation: row.Generation, Args: c.args, Step: f.path, Caller: c.caller, Borrowed: f.borrows(applied)})
	}
	return gateResult{outcome: outcome{Value: row.Result}}
}

func (f frame) wish(c *call, key string) wire.Wish {
	wish := wire.Wish{RowID: wire.RowID{Tool: c.tool.Name, Key: key}, Sender: wire.Sender{Step: f.path, Round: f.Round}, Run: f.Run.ID, Args: c.args}
	if c.tool.Effect == plan.Write && c.caller != wire.ByUndo && key != "" {
		wish.Rule = f.request(c.tool, c.args).KeyRule()
	}
	return wish
}

// borrows reports whether another step of the run has made the write.
func (f frame) borrows(applied ledger.Outcome) bool {
	ofThisRun := !applied.Made && applied.Row.Owner == f.Run.ID && !applied.Row.Shared
	if f.onEngine1() {
		return ofThisRun && f.Round == 0
	}
	return ofThisRun && applied.Row.Step != f.path
}

func (f frame) keyOf(c *call) (string, *wire.Failure) {
	if c.caller == wire.ByUndo || c.tool.Key == "" {
		return cmp.Or(c.key, wire.DefaultKey(f.Run.ID, f.path, c.args)), nil
	}
	key, err := f.request(c.tool, c.args).KeyRule().KeyOf(c.args)
	switch {
	case err != nil:
		return "", invalid(err)
	case strings.TrimSpace(key) == "" || len(key) > maxKeyLength:
		return "", wire.Fail(wire.Invalid, "bad_key", "the key of {tool} must be 1 to {limit} bytes, but these arguments make it {key:q}", c.tool.Name, maxKeyLength, value.Shorten(key, 60))
	}
	return key, nil
}
