package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// Each of these files needs the last one, and the first needs the second.
const filesInTheWrongOrder = `-- exports/a.csv --
receipt,order,line,quantity
GR-1,N-1,1,5
-- exports/b.csv --
order,line,supplier,quantity,price
N-1,1,79000,5,1
-- exports/c.csv --
LIFNR,IBAN
79000,DE34999900060000009600
-- exports/d.csv --
id,name,vat
79000,Neu,DE999000909`

func TestFilesGivenTogetherGoByTheirRank(t *testing.T) {
	s := builtInSite(t)
	testkit.Write(t, s.dir, filesInTheWrongOrder)
	var order []string
	for _, run := range lines[wire.Run](t, s.execute("starter", "run", "books-import", "exports", "--parallel", "4", "--json").out) {
		order = append(order, run.Title)
		assertImported(t, run)
	}
	assert.Equal(t, []string{"Import of d.csv", "Import of c.csv", "Import of b.csv", "Import of a.csv"}, order)
}

// assertImported lets the bank account wait for its second person.
func assertImported(t *testing.T, run wire.Run) {
	t.Helper()
	if run.Title != "Import of c.csv" {
		assert.Equal(t, wire.Completed, run.Status, run.Title)
	} else if assert.Len(t, run.Tasks, 1) {
		assert.Equal(t, "books.set_accounts", run.Tasks[0].Tool)
	}
}

func TestFilesDroppedTogetherGoByTheirRank(t *testing.T) {
	s := builtInSite(t)
	s.edit("bridle.yaml", "# While a worker is up:", "triggers: [{folder: exports, workflow: books-import, quiet: 10ms}]")
	testkit.Write(t, s.dir, filesInTheWrongOrder)
	s.startWorker()
	var runs []wire.Run
	s.until("each file has a run", func() bool {
		runs = lines[wire.Run](t, s.succeeds("list", "--json"))
		return len(runs) == 4
	})
	for _, run := range runs {
		assertImported(t, s.await(run.ID, func(run wire.Run) bool { return run.Status != wire.Running }))
	}
}
