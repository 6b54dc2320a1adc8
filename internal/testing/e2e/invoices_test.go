package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// orders imports orders PO-0, PO-1, … for 10,000 of article A at 10, of which 1,000 have come.
func (s *site) orders(count int) {
	var orders, receipts strings.Builder
	for i := range count {
		fmt.Fprintf(&orders, "PO-%d,1,70001,A,10000,10\n", i)
		fmt.Fprintf(&receipts, "GR-1,PO-%d,1,1000\n", i)
	}
	testkit.Write(s.tb, s.dir, "-- o.csv --\norder,line,supplier,article,quantity,price\n"+orders.String()+"-- r.csv --\nreceipt,order,line,quantity\n"+receipts.String())
	s.succeeds("run", "books-import", "o.csv", "r.csv")
}

func (s *site) bill(number, order, quantity int) {
	i := testkit.Invoice{Number: fmt.Sprint(number), Order: fmt.Sprint("PO-", order), Lines: []testkit.Line{{Article: "A", Quantity: fmt.Sprint(quantity), Price: "10"}}}
	testkit.Write(s.tb, s.dir, fmt.Sprintf("-- inbox/%d.xml --\n%s", number, i.UBL()))
}

func TestInvoicesRacingForOneReceipt(t *testing.T) {
	s := builtInSite(t)
	s.orders(1)
	s.bill(1, 0, 1000)
	s.bill(2, 0, 999)
	runs := lines[wire.Run](t, s.succeeds("run", "invoice-check", "inbox", "--parallel", "2", "--json"))
	winner, loser := runs[0], runs[1]
	if len(winner.Tasks) == 0 {
		winner, loser = loser, winner
	}
	require.Len(t, winner.Tasks, 1, "it is over the approval limit")
	require.Empty(t, loser.Tasks)
	assert.Equal(t, "goods-received", loser.Waits[0].Event)

	s.succeeds("reject", winner.Tasks[0].ID)
	assert.Equal(t, "posted", field(s.starter("approve", s.starter("show", loser.ID).Tasks[0].ID), "outcome"))
}

func TestFromAnImportToTheHandOver(t *testing.T) {
	s := builtInSite(t)
	s.orders(1)
	s.bill(1, 0, 800)
	s.bill(2, 0, 300)
	late := lines[wire.Run](t, s.succeeds("run", "invoice-check", "inbox", "--json"))[1]
	require.Equal(t, wire.Waiting, late.Status)
	testkit.Write(t, s.dir, "-- more.csv --\nLieferschein;Bestellung;Position;Menge\nGR-2;po-0;1;100")
	s.succeeds("run", "books-import", "more.csv")
	assert.Equal(t, "posted", field(s.starter("show", late.ID), "outcome"))

	s.succeeds("fetch", late.ID, "--to", "out")
	s.succeeds("run", "invoice-export", "--id", "november")
	assert.Equal(t, "out/EXTF_november_2026-11.csv\nout/november-bookings.csv\nout/november.csv\n", s.succeeds("fetch", "november", "--to", "out"))
	read := func(name string) string {
		content, err := os.ReadFile(s.path(name))
		require.NoError(t, err)
		return string(content)
	}
	assert.Equal(t, read("inbox/2.xml"), read("out/2.xml"))
	assert.Regexp(t, `\n9520,00;"S";.*\n3570,00;"S";`, read("out/EXTF_november_2026-11.csv"))
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	s := builtInSite(t)
	require.NoError(t, os.Truncate(s.path("samples/1-clean.xml"), value.MaxFileSize+1))
	assert.Contains(t, s.execute("starter", "call", "invoice.read", "samples/1-clean.xml").progress, "is over 50 MB")
}

// posted counts the runs in a command's output that have posted their invoice.
func posted(tb testing.TB, out string) int {
	return len(slices.DeleteFunc(lines[wire.Run](tb, out), func(run wire.Run) bool { return run.Outcome != "posted" }))
}
