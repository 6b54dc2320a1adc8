package store

import (
	"encoding/json"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// WritesVar is the list over which a Total is taken.
const WritesVar = "writes"

// A Total is a sum or a count over a run's writes, as [expr.Split] has it.
type Total struct {
	Of       expr.Expr     `json:"of"`
	Vars     value.Object  `json:"vars"`
	Calendar expr.Calendar `json:"calendar"`
}

// A keptTotal spares each write of a run a look at all its others.
type keptTotal struct {
	Total
	Value decimal.Decimal `json:"value"`
	// Faulty counts the writes for which the expression fails.
	Faulty int `json:"faulty,omitempty"`
}

// AsWrite returns a row as the policy sees it.
func AsWrite(row wire.Row) value.Object { return value.Object{"tool": row.Tool, "args": row.Args} }

// count adds a row, or with a sign of -1 takes it away, if it is one of the run's writes.
func (k *keptTotal) count(run string, row wire.Row, sign int) {
	if row.Owner != run || row.State == wire.Free {
		return
	}
	share, err := k.Of.Eval(expr.Env{Vars: value.Object{WritesVar: []any{AsWrite(row)}, "vars": k.Vars}, Calendar: k.Calendar})
	number, notANumber := value.ParseNumber(value.JSON(share))
	if err != nil || notANumber != nil {
		k.Faulty += sign
	} else {
		k.Value = k.Value.Add(number.Mul(decimal.NewFromInt(int64(sign))))
	}
}

func (t *tx) Total(run wire.RunFacts, total Total, without wire.RowID) (_ json.Number, known bool) {
	kept := keptTotal{Total: total}
	switch found := each(t, docColumn[keptTotal], `select doc from totals where owner = $1 and id = $2`, run.ID, value.Hash(total)); {
	case len(found) > 0:
		kept = found[0]
	case t.readOnly || run.Host != "":
		return "", false
	default:
		for _, row := range t.Writes(run) {
			kept.count(run.ID, row, 1)
		}
		t.putTotal(run.ID, kept)
	}
	kept.count(run.ID, t.Row(without), -1)
	return json.Number(kept.Value.String()), kept.Faulty == 0
}

func (t *tx) putTotal(run string, kept keptTotal) {
	t.exec(`insert into totals (owner, id, doc) values ($1, $2, $3) on conflict (owner, id) do update set doc = $3`, run, value.Hash(kept.Total), value.JSON(kept))
}

// keepingTotals changes a row of the ledger, and with it the totals of the runs that had it and that get it.
func (t *tx) keepingTotals(row wire.Row, change func(wire.Row) bool) (changed bool) {
	type ofRun struct {
		run string
		keptTotal
	}
	totals := each(t, func(o *ofRun) []any { return []any{&o.run, doc{&o.keptTotal}} },
		`select owner, doc from totals where owner in ($1, (select owner from ledger where tool = $2 and key = $3))`, row.Owner, row.Tool, row.Key)
	if len(totals) == 0 {
		return change(row)
	}
	before := t.Row(row.RowID)
	if !change(row) {
		return false
	}
	for _, total := range totals {
		total.count(total.run, before, -1)
		total.count(total.run, row, 1)
		t.putTotal(total.run, total.keptTotal)
	}
	return true
}
