package e2e_test

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// whileEdited starts runs on an edited bridle.yaml, and leaves the file as it was.
func (s *site) whileEdited(old, replacement string, start func()) {
	s.edit("bridle.yaml", old, replacement)
	start()
	s.edit("bridle.yaml", replacement, old)
}

func (s *site) checkInvoice(id, file string) wire.Run {
	s.tb.Helper()
	return s.starter("run", "invoice-check", file, "--id", id)
}

func beginBackOffice(s *site) {
	s.succeeds("init")
	s.startWorker()
	anna := s.as("anna", "controller", "accounting")
	s.addUser("ben", "controller")
	approve := func(run wire.Run) {
		_, err := anna.Decide(s.tb.Context(), wire.Decision{Task: run.Tasks[0].ID, Action: wire.Approve})
		require.NoError(s.tb, err)
	}

	require.Equal(s.tb, "posted", field(s.checkInvoice("exported", "samples/1-clean.xml"), "outcome"))
	s.succeeds("run", "invoice-export", "--id", "first-export")
	require.Equal(s.tb, "posted", field(s.checkInvoice("posted", "samples/2-clean-part-delivery.xml"), "outcome"))
	require.Len(s.tb, s.checkInvoice("mismatch", "samples/5-over-tolerance.xml").Tasks, 1)
	require.Len(s.tb, s.checkInvoice("approval", "samples/6-large.xml").Tasks, 1)

	withoutOrder := func(number, price string) string {
		invoice := testkit.Invoice{Number: number, Lines: []testkit.Line{{Article: "Advice", Quantity: "1", Price: price}}}
		testkit.Write(s.tb, s.dir, fmt.Sprintf("-- inbox/%s.xml --\n%s", number, invoice.UBL()))
		return "inbox/" + number + ".xml"
	}
	require.Equal(s.tb, "decision.coding", s.checkInvoice("coding", withoutOrder("C-1", "100")).Tasks[0].Step)

	// The words "approved by anna" are now among the arguments that wait for a second controller.
	approve(s.checkInvoice("four-eyes", withoutOrder("C-2", "60000")))
	approve(s.await("four-eyes", func(run wire.Run) bool { return len(run.Tasks) > 0 && run.Tasks[0].Kind == wire.ApprovalTask }))

	s.orders(1)
	s.bill(1, 0, 800)
	s.bill(2, 0, 300)
	require.Equal(s.tb, "posted", field(s.checkInvoice("delivered", "inbox/1.xml"), "outcome"))
	s.whileEdited("wait_for_goods: 10d", "wait_for_goods: 36500d", func() {
		require.Equal(s.tb, "goods-received", s.checkInvoice("goods", "inbox/2.xml").Waits[0].Event)
	})

	s.whileEdited("reminder_interval: 7d", "reminder_interval: 10ms", func() {
		s.starter("run", "dunning-item", "--id", "dunning-AR-2041", "--input", `{"number": "AR-2041"}`)
		s.task("dunning-AR-2041")
	})
	s.whileEdited("reminder_interval: 7d", "reminder_interval: 36500d", func() {
		s.succeeds("run", "dunning", "--id", "dunning")
		s.await("dunning-AR-2057", func(run wire.Run) bool { return len(run.Waits) == 2 })
	})
}

// inBooks returns the one column of a query's rows.
func (s *site) inBooks(query string) []string { return s.column("books.db", query) }

func finishBackOffice(s *site) {
	s.startWorker()
	duplicate := s.checkInvoice("duplicate", "samples/6-large.xml")
	assert.Equal(s.tb, "refused", field(duplicate, "outcome"), "a draft of the earlier release holds the number")

	fourEyes := wire.Decision{Task: s.task("four-eyes").ID, Action: wire.Approve}
	_, err := s.clientOf("anna").Decide(s.tb.Context(), fourEyes)
	require.ErrorContains(s.tb, err, "it needs another person's")
	_, err = s.clientOf("ben").Decide(s.tb.Context(), fourEyes)
	require.NoError(s.tb, err)
	for _, id := range []string{"approval", "coding", "mismatch"} {
		s.succeeds("approve", s.task(id).ID)
	}
	testkit.Write(s.tb, s.dir, "-- more.csv --\nreceipt,order,line,quantity\nGR-2,PO-0,1,100")
	s.succeeds("run", "books-import", "more.csv")

	for _, id := range []string{"approval", "coding", "mismatch", "four-eyes", "goods"} {
		assert.Equal(s.tb, "posted", field(s.end(id), "outcome"), id)
	}
	assert.Equal(s.tb, []string{"approval", "coding", "delivered", "exported", "four-eyes", "goods", "mismatch", "posted"},
		s.inBooks(`select run from invoices where status = 'posted' order by run`))
	assert.Equal(s.tb, []string{"71400.00 approved by anna"}, s.inBooks(`select printf('%.2f', total) || ' ' || note from invoices where run = 'four-eyes'`))
	s.succeeds("run", "invoice-export", "--id", "second-export")
	assert.Equal(s.tb, []string{"first-export 1", "second-export 7"}, s.inBooks(`select export || ' ' || count(*) from invoices group by export order by export`))

	s.succeeds("approve", s.task("dunning-AR-2041").ID)
	assert.Equal(s.tb, "unpaid", field(s.end("dunning-AR-2041"), "outcome"))
	s.succeeds("send", "payment-received", "--key", "AR-2057")
	assert.Equal(s.tb, "paid", field(s.end("dunning-AR-2057"), "outcome"))
	assert.Equal(s.tb, []string{"AR-2041 1", "AR-2041 2", "AR-2041 3", "AR-2057 1"}, s.inBooks(`select item || ' ' || level from reminders order by item, level`))
}
