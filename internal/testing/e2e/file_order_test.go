package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// Each of these files needs the one after it.
const filesInTheWrongOrder = `-- lists/a.csv --
receipt,order,line,quantity
GR-1,N-1,1,5
-- lists/b.csv --
order,line,supplier,quantity,price
N-1,1,79000,5,1
-- lists/c.csv --
LIFNR,IBAN
79000,DE34999900060000009600
-- lists/d.csv --
id,name,vat
79000,Neu,DE999000909`

func TestFilesGivenTogetherGoByTheirRank(t *testing.T) {
	s := builtInSite(t)
	testkit.Write(t, s.dir, filesInTheWrongOrder)
	var kinds []any
	for _, run := range lines[wire.Run](t, s.succeeds("run", "books-import", "lists", "--parallel", "4", "--json")) {
		kinds = append(kinds, field(run, "kind"))
	}
	assert.Equal(t, []any{"suppliers", "bank_accounts", "orders", "receipts"}, kinds)
}

func TestFilesDroppedTogetherGoByTheirRank(t *testing.T) {
	s := builtInSite(t)
	s.edit("bridle.yaml", "# While a worker is up:", "triggers: [{folder: lists, workflow: books-import, quiet: 10ms}]")
	testkit.Write(t, s.dir, filesInTheWrongOrder)
	s.startWorker()
	var runs []wire.Run
	s.until("each file has a run", func() bool {
		runs = lines[wire.Run](t, s.succeeds("list", "--json"))
		return len(runs) == 4
	})
	for _, run := range runs {
		assert.Equal(t, wire.Completed, s.end(run.ID).Status, run.Input)
	}
}
