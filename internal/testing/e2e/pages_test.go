package e2e_test

import (
	"encoding/base64"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

func (b browser) upload(path string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(`[type=file]`, []string{path}, chromedp.ByQuery), chromedp.Focus(`[type=file]`, chromedp.ByQuery))
}

func TestTwoPeopleApproveAnInvoiceInABrowser(t *testing.T) {
	s, b := builtInSite(t), newBrowser(t)
	s.edit("bridle.yaml", "four_eyes_limit: 50000", "four_eyes_limit: 20000")
	s.edit("samples/6-large.xml", "HT-90877", "&lt;b&gt;HT-90877")
	s.startWorker()
	s.addUser("anna", "controller")
	s.addUser("ben", "controller")

	b.do(chromedp.Navigate(s.api.URL + "/start/invoice-check"))
	b.signIn("anna")
	b.upload(s.path("samples/6-large.xml"))
	b.press("Start")
	b.await(`#status.waiting`)
	b.press("Approve invoice <b>HT-90877 from Holzwerk Tannengrund AG for 20,468.00")
	b.click(".instead summary")
	b.enter("f.account", "rent", "reason", "It is for the showroom.")
	b.press("Approve with these changes")
	assert.Contains(t, b.text(), "An account is up to 4 digits.", "an edit meets the step's rules")
	b.enter("f.account", "4980")
	b.press("Approve with these changes")
	b.await(`#status.waiting`)
	b.press("Approved by anna: It is for the showroom.")
	assert.Regexp(t, `Account\s+4980`, b.text(), "the task shows what was approved")
	b.press("Inbox")
	assert.Contains(t, b.text(), "No task here")
	b.press("Sign out")

	b.signIn("ben")
	b.do(chromedp.Navigate(s.api.URL + "/?search=holzwerk"))
	b.press("Approve invoice")
	assert.Regexp(t, `(?s)Approved by anna: It is for the showroom.*Account\s+3400\s+4980`, b.text(), "the second approver sees the change")
	b.inspect("second-approval")
	b.click("[value=approve]")
	b.await(`#status.completed.good`)
	assert.Contains(t, b.text(), "Posted <b>HT-90877")
	b.press("Back to the inbox")
	assert.Equal(t, "holzwerk", b.holds("search"))

	assert.Regexp(t, `(?s)decision,anna,.*books.post,approved by anna.*20468.*decision,ben,.*written,step,.*books.post`, s.succeeds("audit"))
}

func TestAGermanScanIsKeyedInWithSlips(t *testing.T) {
	for language, says := range map[string]struct{ start, keyIn, answer, twoWays, sum, post, posted string }{
		"de-DE": {"Starten", "Die Rechnung scan.pdf erfassen", "Antworten", "Schreiben Sie 1050 oder 1,0500", "Netto und Steuer ergeben 59,50", "Buchen: Rechnung G-77", "59,50\u00a0EUR"},
		"en-GB": {"Start", "Key in the invoice scan.pdf", "Answer", "Write 1050 or 1.0500", "Net and tax make 59.50", "Post invoice G-77", "59.50\u00a0EUR"},
	} {
		t.Run(language, func(t *testing.T) {
			s, b := builtInSite(t), newBrowserIn(t, language)
			require.NoError(t, os.WriteFile(s.path("scan.pdf"), testkit.PDF{}.Bytes(), 0o600))
			s.startWorker()
			s.addUser("anna", "accounting")
			b.do(chromedp.Navigate(s.api.URL + "/start/invoice-check"))
			b.signIn("anna")
			b.inspect("start")
			b.upload(s.path("scan.pdf"))
			b.press(says.start)
			b.await(`#status.waiting`)
			b.press(says.keyIn)

			b.enter("f.number", "G-77", "f.issue_date", "2026-11-30", "f.seller_name", "Glanzklar Gebäudedienste GmbH", "f.currency", "EUR",
				"f.net_total", "1.050", "f.tax_total", "9,50", "f.gross_total", "95,50",
				"f.taxes.0.rate", "19", "f.taxes.0.base", "50,00", "f.taxes.0.amount", "9,50")
			b.press(says.answer)
			assert.Contains(t, b.text(), says.twoWays)
			b.enter("f.net_total", "50,00")
			b.press(says.answer)
			assert.Contains(t, b.text(), says.sum)
			b.inspect("keying")

			b.enter("f.gross_total", "59,50 €")
			s.succeeds("user", "revoke", "anna")
			b.press(says.answer)
			b.signIn("anna")
			assert.Equal(t, []string{"G-77", "59,50 €"}, []string{b.holds("f.number"), b.holds("f.gross_total")}, "what was typed survives the end of a sign-in")
			b.press(says.answer)

			b.await(`#live a[href^="/tasks/"]:not(.voted)`)
			b.press(says.post)
			b.inspect("coding")
			b.click("fieldset summary")
			b.click("[value=approve]") // It stays while a table's further rows are open.
			b.await(`#status.completed.good`)
			assert.Contains(t, b.text(), says.posted)
		})
	}
}

func TestThePagesOfTheSamples(t *testing.T) {
	s := builtInSite(t)
	attachment := base64.StdEncoding.EncodeToString(testkit.PDF{Text: "Delivery note 4711"}.Bytes())
	s.edit("samples/6-large.xml", "<cac:AccountingSupplierParty>", `<cac:AdditionalDocumentReference><cbc:ID>1</cbc:ID><cac:Attachment>
		<cbc:EmbeddedDocumentBinaryObject filename="delivery-note.pdf">`+attachment+`</cbc:EmbeddedDocumentBinaryObject>
		</cac:Attachment></cac:AdditionalDocumentReference><cac:AccountingSupplierParty>`)
	s.startWorker()
	s.succeeds("run", "invoice-check", "samples")
	s.succeeds("run", "delivery-time", "--input", `{"article": "4711"}`)
	s.addUser("anna", "controller", "purchasing", "shop")

	for language, says := range map[string]struct{ large, differs, refused, total, agreed string }{
		"de-DE": {"Freigabe der Rechnung HT-90877", "Soll die Rechnung", "Abgewiesen", "20.468,00\u00a0EUR", "Notizen des Einkaufs"},
		"en-GB": {"Approve invoice HT-90877", "Should invoice", "Refused", "20,468.00\u00a0EUR", "Read what purchasing has noted"},
	} {
		b := newBrowserIn(t, language)
		visit := func(path string) { b.do(chromedp.Navigate(s.api.URL + path)) }
		visit("/")
		b.inspect("sign-in")
		b.signIn("anna")
		b.inspect("inbox")
		b.press(says.large)
		b.inspect("approval")
		for _, shown := range []string{says.total, "PO-1005 / 1", "DE97999900040000007400", "delivery-note.pdf"} {
			assert.Contains(t, b.text(), shown)
		}
		assert.NotContains(t, b.text(), "<cbc:", "the XML is one click away")
		b.click(".attachment summary")
		b.do(chromedp.ScrollIntoView(".attachment img", chromedp.ByQuery), chromedp.Poll(`document.querySelector(".attachment img").naturalWidth > 0`, nil))

		visit("/")
		b.press(says.differs)
		b.inspect("taking-over")
		assert.Contains(t, b.text(), says.agreed)
		assert.Contains(t, b.text(), "steel surcharge of up to 8 percent", "which the agent could have read")

		visit("/runs")
		b.inspect("runs")
		visit("/runs?outcome=refused")
		b.await(".rows li:only-child .tag.bad")
		b.click(".rows a")
		b.await("#status.bad")
		b.inspect("run")
		assert.Contains(t, b.text(), says.refused)
		b.click("#steps > summary")
		b.accessible("steps")

		for name, path := range map[string]string{"workflows": "/start", "suppliers": "/views/suppliers", "register": "/views/invoices", "orders": "/views/open-orders", "missing": "/nothing"} {
			visit(path)
			b.inspect(name)
		}
		visit("/report?workflow=invoice-check")
		b.accessible("report")
	}
}

func TestALivePageSaysWhenItIsNoLongerLive(t *testing.T) {
	s, b := builtInSite(t), newBrowser(t)
	s.startWorker()
	s.addUser("anna", "controller")
	run := s.starter("run", "invoice-check", "samples/6-large.xml")
	b.do(chromedp.Navigate(s.api.URL + "/runs/" + run.ID))
	b.signIn("anna")
	s.succeeds("user", "revoke", "anna")
	b.await("#signed-out")
	s.kill()
	b.await("#worker-down")
}
