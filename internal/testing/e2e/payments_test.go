package e2e_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// withPostedSamples has a worker, and three invoices that are due.
func withPostedSamples(t *testing.T) *site {
	s := builtInSite(t)
	s.startWorker()
	s.succeeds("run", "invoice-check", s.path("samples/1-clean.xml"), s.path("samples/2-clean-part-delivery.xml"), s.path("samples/3-within-tolerance.xml"))
	return s
}

const untilAllIsDue = `{"until": "2999-01-01"}`

func TestPaymentRunsAtOnceMakeOneFileThroughAKill(t *testing.T) {
	s := withPostedSamples(t)
	tasks := map[string]string{}
	for range 4 {
		id := s.start("payment-run", untilAllIsDue)
		tasks[id] = s.task(id).ID
	}
	var approvals sync.WaitGroup
	for _, task := range tasks {
		approvals.Go(func() {
			_, err := s.api.Decide(t.Context(), wire.Decision{Task: task, Action: wire.Approve})
			assert.NoError(t, err)
		})
	}
	approvals.Wait()
	s.kill()
	s.startWorker()

	var outcomes []any
	saved := t.TempDir()
	for id := range tasks {
		outcomes = append(outcomes, field(s.end(id), "outcome"))
		s.execute("starter", "fetch", id, "--to", saved)
	}
	assert.ElementsMatch(t, []any{"file_made", "nothing_due", "nothing_due", "nothing_due"}, outcomes)
	files, err := filepath.Glob(filepath.Join(saved, "*.xml"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	content, err := os.ReadFile(files[0])
	require.NoError(t, err)
	assert.Equal(t, "8443.05", testkit.ReadSEPA(t, content).Total)
}

func TestAControllerApprovesAndWithdrawsAPaymentFileInABrowser(t *testing.T) {
	s, b := withPostedSamples(t), newBrowser(t)
	s.addUser("anna", "controller")
	today := time.Now().Format(time.DateOnly)
	discounted := testkit.Invoice{
		Number: "NR-9", Order: "PO-1004", Date: today, Terms: "#SKONTO#TAGE=14#PROZENT=2.00#", Lines: []testkit.Line{{Article: "TG-E2", Quantity: "10", Price: "142"}},
	}
	require.NoError(t, os.WriteFile(s.path("discounted.xml"), []byte(discounted.UBL()), 0o600))
	s.succeeds("run", "invoice-check", s.path("discounted.xml"))
	s.succeeds("run", "invoice-payment", "--input", `{"invoice": "88231", "mark": "blocked", "reason": "The fabric is torn."}`)
	task := s.task(s.start("payment-run", untilAllIsDue))

	b.do(chromedp.Navigate(s.api.URL + "/tasks/" + task.ID))
	b.signIn("anna")
	assert.Regexp(t, `(?s)Approve payments of 7,909.45.EUR.*33.80.EUR.*The invoice is blocked.*The fabric is torn.*DE46999900010000004100\s+5,583.00`, b.text())
	b.inspect("payment-approval")
	german := newBrowserIn(t, "de-DE")
	german.do(chromedp.Navigate(s.api.URL + "/tasks/" + task.ID))
	german.signIn("anna")
	assert.Regexp(t, `(?s)Freigabe von Zahlungen über 7.909,45.EUR.*Die Rechnung ist gesperrt.*Verwendungszweck`, german.text())
	german.inspect("payment-approval")

	b.click("[value=approve]")
	b.await(`#status.completed.good`)
	b.inspect("payment-run")
	b.press("Payment files")
	b.inspect("payment-files")
	b.press("Withdraw")
	b.enter("f.reason", "It was never uploaded.")
	b.press("Start")
	b.await(`#status.waiting`)
	b.press("Approve the withdrawal")
	b.inspect("payment-withdrawal")
	b.click("[value=approve]")
	b.await(`#status.completed.good`)
	assert.Contains(t, b.text(), "is withdrawn")
}

func TestAnAccountantAssignsABankLineInABrowser(t *testing.T) {
	s, b := builtInSite(t), newBrowser(t)
	s.startWorker()
	s.addUser("anna", "accounting")
	short := testkit.Booking{Amount: "874.65", Name: "Planwerk Objektmöbel KG", IBAN: "DE34999900060000009600", Purpose: "AR-2057 abzgl. Skonto"}
	require.NoError(t, os.WriteFile(s.path("statement.xml"), []byte(testkit.Statement("DE97999900000000001000", "2026-12-18", short)), 0o600))
	s.succeeds("run", "dunning-item", "--id", "reminders", "--detach", "--input", `{"number": "AR-2057"}`)
	s.succeeds("run", "bank-import", s.path("statement.xml"))

	b.do(chromedp.Navigate(s.api.URL + "/views/open-bank-lines"))
	b.signIn("anna")
	b.inspect("open-bank-lines")
	b.press("18")
	b.await(`#status.waiting`)
	b.press("What does the bank line")
	b.inspect("bank-line")
	b.enter("f.is_for", "our_invoices", "f.numbers", "AR-2057", "f.difference", "discount", "f.explanation", "Two percent off.")
	b.press("Answer")
	b.await(`#status.waiting`)
	b.press("Approve the booking")
	b.inspect("bank-line-approval")
	b.click("[value=approve]")
	b.await(`#status.completed.good`)
	assert.Equal(t, "paid", field(s.end("reminders"), "outcome"))
}
