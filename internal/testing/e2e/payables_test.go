package e2e_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// newPayables is the built-in project with its mailbox switched on.
func newPayables(t *testing.T) office {
	o := office{builtInSite(t), testkit.NewSMTP(t), testkit.NewDovecot(t)}
	o.env = []string{
		"MAIL_FROM=" + testkit.MailUser, "MAIL_USER=" + testkit.MailUser, "MAIL_PASSWORD=" + testkit.MailPassword, "MAIL_SMTP=" + o.smtp.Address, "MAIL_IMAP=" + o.imap.Address,
	}
	o.edit("bridle.yaml", "# triggers:\n#   - {mailbox: mail,", "triggers:\n  - {mailbox: {connection: mail, every: 1s},")
	o.edit("bridle.yaml", "send: false", "send: true ")
	return o
}

func (o office) sample(name string) string {
	content, err := os.ReadFile(o.path("samples/" + name))
	require.NoError(o.tb, err)
	return string(content)
}

// mailWith has files, given as a name and its content in turn.
func mailWith(from string, files ...string) string {
	mail := fmt.Sprintf("From: %s\nSubject: Your invoice\nContent-Type: multipart/mixed; boundary=part\n\n--part\nContent-Type: text/plain\n\nSee attached.\n", from)
	for file := range slices.Chunk(files, 2) {
		mail += fmt.Sprintf("--part\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=%q\nContent-Transfer-Encoding: base64\n\n", file[0])
		for line := range slices.Chunk([]byte(file[1]), 57) {
			mail += base64.StdEncoding.EncodeToString(line) + "\n"
		}
	}
	return mail + "--part--\n"
}

func zipOf(t *testing.T, files ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for file := range slices.Chunk(files, 2) {
		entry, err := w.Create(file[0])
		require.NoError(t, err)
		_, err = entry.Write([]byte(file[1]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return archive.String()
}

// register returns the supplier's first word and the state of each invoice.
func (o office) register() (rows []string) {
	for _, row := range lines[[]struct{ Supplier, State string }](o.tb, o.succeeds("call", "books.register", "--json"))[0] {
		rows = append(rows, strings.Fields(row.Supplier)[0]+" "+row.State)
	}
	return rows
}

func (o office) taskTitled(beginning string) (found wire.Task) {
	o.until("the task "+beginning, func() bool {
		tasks, err := o.api.Inbox(o.tb.Context())
		require.NoError(o.tb, err)
		at := slices.IndexFunc(tasks, func(task wire.Task) bool { return strings.HasPrefix(task.Title, beginning) })
		if at >= 0 {
			found = tasks[at]
		}
		return at >= 0
	})
	return found
}

// bankPays fetches a run's payment file, and leaves the statement that books it in statement.xml.
func (o office) bankPays(run string) testkit.SEPAFile {
	o.succeeds("fetch", run, "--to", "fetched")
	names, _ := filepath.Glob(o.path("fetched/*.xml"))
	require.Len(o.tb, names, 1)
	content, err := os.ReadFile(names[0])
	require.NoError(o.tb, err)
	file := testkit.ReadSEPA(o.tb, content)
	require.NoError(o.tb, os.WriteFile(o.path("statement.xml"), []byte(testkit.Statement(file.From, file.Day, file.Debits()...)), 0o600))
	return file
}

func TestFromMailsToAStatementThroughTwoKills(t *testing.T) {
	o := newPayables(t)
	terms := string(testkit.PDF{Text: "Terms and conditions"}.Bytes())
	o.imap.Deliver(mailWith("billing@nordrohr.test", "AGB.pdf", terms, "invoice.xml", o.sample("1-clean.xml")))
	o.imap.Deliver(mailWith("reminders@nordrohr.test", "again.xml", o.sample("4-duplicate.xml")))
	o.imap.Deliver(mailWith("scanner@example.test", "march.zip", zipOf(t, "a/2.xml", o.sample("2-clean-part-delivery.xml"), "3.eml", mailWith("a@rollen.test", "3.xml", o.sample("3-within-tolerance.xml")))))
	o.imap.Deliver(mailWith("sales@holzwerk.test", "6.xml", strings.ReplaceAll(o.sample("6-large.xml"), "DE97999900040000007400", "DE34999900060000009600")))
	o.imap.Deliver(mailWith("news@example.test", "AGB.pdf", terms))

	o.startWorker()
	o.until("a check to begin", func() bool { return len(o.runs("")) > 5 })
	o.kill()
	o.startWorker()
	o.succeeds("reject", o.taskTitled("No invoice was found").ID, "--reason", "An advertisement.")
	o.succeeds("reject", o.taskTitled("Invoice HT-90877").ID, "--reason", "This is not your account.")
	letter := o.taskTitled("Tell the supplier")
	o.succeeds("answer", letter.ID, "--input", value.JSON(letter.Prefill))
	assert.Equal(t, "sales@holzwerk.test", o.sent(1).To[0].Address)
	assert.Contains(t, o.sent(1).Text, "This is not your account.")
	o.until("every run to end", func() bool { return len(o.runs(wire.Completed)) == 5+5 })

	paying := o.start("payment-run", `{"until": "2099-01-01"}`)
	_, err := o.api.Decide(t.Context(), wire.Decision{Task: o.task(paying).ID, Action: wire.Approve})
	require.NoError(t, err)
	o.kill()
	o.startWorker()
	require.Equal(t, "file_made", field(o.end(paying), "outcome"))
	file := o.bankPays(paying)
	assert.Equal(t, "8443.05", file.Total)
	assert.Len(t, file.Transfers, 3)

	assert.Equal(t, "all_booked", field(o.starter("run", "bank-import", "statement.xml"), "outcome"))
	assert.ElementsMatch(t, []string{"Nordrohr paid", "Nordrohr duplicate", "Polsterstoffe paid", "Rollen paid", "Holzwerk rejected"}, o.register())
	assert.Equal(t, "nothing_due", field(o.starter("run", "payment-run", "--input", `{"until": "2099-01-01"}`), "outcome"))
	assert.Regexp(t, `written,.*books.note_arrival.*duplicate`, o.succeeds("audit"))
	assert.Len(t, o.smtp.Mails(), 1)
}

func TestFromANewSuppliersMailToItsPaymentInABrowser(t *testing.T) {
	o, b := newPayables(t), newBrowser(t)
	stranger := strings.NewReplacer("Nordrohr Stahl GmbH", "Lackwerk GmbH", "DE999000101", "DE999000606", "DE46999900010000004100", "DE34999900060000009600")
	o.imap.Deliver(mailWith("billing@lackwerk.test", "L-1.xml", stranger.Replace(testkit.Invoice{Number: "L-1", Lines: []testkit.Line{{Article: "Paint", Quantity: "10", Price: "5"}}}.UBL())))
	o.startWorker()
	o.addUser("anna", "accounting")
	o.addUser("ben", "controller")
	open := func(name, title string) {
		o.taskTitled(title)
		b.do(chromedp.Navigate(o.api.URL + "/sign-in"))
		b.signIn(name)
		b.press(title)
	}

	open("anna", "Invoice L-1 from Lackwerk GmbH cannot be posted")
	assert.Contains(t, b.text(), "billing@lackwerk.test", "the mail stands beside it")
	b.inspect("mending")
	b.enter("f.action", "add_supplier")
	b.press("Answer")
	open("ben", "Confirm the bank account of Lackwerk GmbH")
	b.inspect("account")
	b.press("Approve")
	open("anna", "Post invoice L-1")
	b.enter("f.split.0.net", "20,00", "f.split.0.account", "4930", "f.split.1.net", "30", "f.split.1.account", "4980")
	b.press("Approve")
	b.await("#status.good")

	b.do(chromedp.Navigate(o.api.URL + "/start/payment-run"))
	b.do(chromedp.Focus("[name='f.until']", chromedp.ByQuery))
	b.press("Start")
	open("ben", "Approve payments of 59.50")
	b.inspect("payments")
	paying := o.taskTitled("Approve payments").Run
	b.press("Approve")
	b.await("#status.good")
	b.inspect("payment-file")
	assert.Equal(t, "DE34999900060000009600", o.bankPays(paying).Transfers[0].IBAN)

	b.do(chromedp.Navigate(o.api.URL + "/start/bank-import"))
	b.upload(o.path("statement.xml"))
	b.press("Start")
	b.await("#status.good")
	b.do(chromedp.Navigate(o.api.URL + "/views/invoices?f.number=l-1"))
	assert.Regexp(t, `Lackwerk GmbH\s+L-1.*59.50.EUR.*Paid`, b.text())
}
