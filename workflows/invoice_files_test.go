package workflows_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAPDFWithoutXML(t *testing.T) {
	const text = "Nordrohr Stahl GmbH, Kiel\nInvoice R-7 of 3 November 2026 for order PO-1001\n10 m SR-30 48,00\nVAT 19% 9,12\nTotal 57,12 EUR"
	printed := string(testkit.PDF{Text: text}.Bytes())
	const entry = `{"number": "R-7", "issue_date": "2026-11-03", "seller_name": "Nordrohr Stahl GmbH", "seller_address": "Kiel", "currency": "EUR",
		"order_reference": "PO-1001", "net_total": 48, "tax_total": 9.12, "gross_total": 57.12,
		"taxes": [{"rate": 19, "base": 48, "amount": 9.12}], "lines": [{"name": "Tube", "article": "SR-30", "quantity": 10, "net": 48}]}`

	t.Run("a model reads its text once, and the posting needs approval", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Say(entry))
		r.will(wire.Approve, "")
		assert.Equal(t, "posted", r.check(printed))
		assert.Equal(t, "books.post", r.tasks[0].Tool)
		require.Len(t, r.model.Requests(), 1)
		assert.Contains(t, r.model.Requests()[0].Last(), "Total 57,12 EUR")
	})
	t.Run("what it makes up goes to a person", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Say(strings.Replace(entry, "R-7", "R-8", 1)))
		r.will(wire.Answer, entry)
		r.will(wire.Approve, "")
		assert.Equal(t, "posted", r.check(printed))
		assert.Contains(t, value.JSON(r.tasks[0].Show), "R-8 is not in the PDF's text")
		assert.Equal(t, []string{"R-7"}, r.books("select number from invoices"))
	})
	t.Run("a scan is shown as an image", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Say(entry))
		r.will(wire.Approve, "")
		assert.Equal(t, "posted", r.check(string(testkit.PDF{}.Bytes())))
		assert.Contains(t, r.model.Requests()[0].Last(), `"url":"data:image/jpeg;base64,/9j/`)
	})
	t.Run("a model that takes no images leaves it to a person", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Reply{Status: http.StatusBadRequest})
		r.will(wire.Answer, entry)
		assert.Equal(t, "posted", r.check(string(testkit.PDF{}.Bytes())))
	})
	t.Run("a slip in the sums leaves the task open", func(t *testing.T) {
		r := builtIn(t)
		r.withoutModel()
		r.onTask(func(task wire.Task) {
			r.decide(task, wire.Answer, strings.Replace(entry, "57.12", "75.12", 1))
			r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Reject, "") }, time.Minute)
		})
		assert.Equal(t, "refused", r.check(printed))
		assert.Contains(t, r.refusals[0], "stays open")
	})
	t.Run("a model is not asked to make sums fit, but the person after it is", func(t *testing.T) {
		r := builtIn(t)
		slip := strings.Replace(entry, "57.12", "75.12", 1)
		r.model.Will(testkit.Say(slip))
		r.onTask(func(task wire.Task) {
			r.decide(task, wire.Answer, slip)
			r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Reject, "") }, time.Minute)
		})
		assert.Equal(t, "refused", r.check(printed))
		assert.Len(t, r.model.Requests(), 1)
		assert.Contains(t, r.refusals[0], "stays open")
	})
	t.Run("an IBAN on the page counts though it is not keyed in", func(t *testing.T) {
		r := builtIn(t)
		r.withoutModel()
		r.will(wire.Answer, entry)
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(string(testkit.PDF{Text: text + "\nNew bank: DE63 9999 0002 0000 0052 00"}.Bytes())))
		assert.Contains(t, value.JSON(r.tasks[1].Show), "DE63999900020000005200 is not in the master data")
	})
	t.Run("the page is keyed in too if its XML is of no use, or no invoice in law", func(t *testing.T) {
		r := builtIn(t)
		r.withoutModel()
		minimum := strings.Replace(testkit.Invoice{Number: "R-7"}.UBL(), "urn:cen.eu:en16931:2017", "urn:factur-x.eu:1p0:minimum", 1)
		r.will(wire.Answer, entry)
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(string(testkit.PDF{Text: text, Attachments: [][2]string{{"factur-x.xml", minimum}}}.Bytes())))
		assert.Contains(t, value.JSON(r.tasks[1].Show), "Its page shows 57.12, but its XML states 0.00")
		r.will(wire.Answer, entry)
		assert.Equal(t, "posted", r.check(string(testkit.PDF{Text: text, Attachments: [][2]string{{"factur-x.xml", minimum[:900]}}}.Bytes())))
	})
	t.Run("with no model a person keys it in", func(t *testing.T) {
		r := builtIn(t)
		r.withoutModel()
		r.will(wire.Answer, entry)
		assert.Equal(t, "posted", r.check(printed))
	})
}

func TestAnInvoiceOfFiveThousandLines(t *testing.T) {
	r := builtIn(t)
	large, order := testkit.Invoice{Number: "1", Order: "PO-9"}, strings.Builder{}
	for i := range 5000 {
		large.Lines = append(large.Lines, testkit.Line{Article: fmt.Sprint("A", i), Quantity: "1", Price: "1.50"})
		fmt.Fprintf(&order, "PO-9,%d,70001,A%[1]d,1,1.50,x\n", i)
	}
	r.imports("order,line,supplier,article,quantity,price,service\n" + order.String())
	assert.Equal(t, "posted", r.check(large.UBL()))
	assert.Equal(t, []string{"5000"}, r.books("select count(*) from invoice_lines"))
}

func TestEveryPublicInvoiceComesToAnEnd(t *testing.T) {
	dir := testkit.Shared(t, "data/invoices")
	expected, err := os.ReadFile(filepath.Join(dir, "expected.jsonl"))
	require.NoError(t, err)
	for line := range strings.Lines(string(expected)) {
		var want struct {
			File, IBAN string
			Seller     string `json:"seller_name"`
			VATID      string `json:"seller_vat_id"`
			SumsOK     *bool  `json:"sums_ok"`
		}
		require.NoError(t, value.Unmarshal([]byte(line), &want))
		t.Run(want.File, func(t *testing.T) {
			r := builtIn(t)
			r.withoutModel()
			content, err := os.ReadFile(filepath.Join(dir, want.File))
			require.NoError(t, err)
			if !identifier.CheckDigitsHold(want.IBAN) { // An import refuses those that the examples have made up.
				want.IBAN = ""
			}
			r.imports(fmt.Sprintf("id;name;vat_id;iban\n70009;%q;%s;%s\n70010;Other;DE1", cmp.Or(want.Seller, "Unnamed"), want.VATID, want.IBAN))
			r.approveAll()
			approve, keyed := r.otherwise, false
			r.otherwise = func(task wire.Task) {
				switch {
				case strings.HasPrefix(task.Step, "keyed"):
					keyed = true
					r.decide(task, wire.Reject, "")
				case strings.HasSuffix(task.Step, "remedy"):
					r.decide(task, wire.Reject, "")
				case strings.Contains(value.JSON(task.Show), "To post it, fill in"):
					r.decide(task, wire.Answer, `{"approved": true, "tax_key": "none", "exchange_rate": 7.5, "replaces": "none"}`)
				default:
					approve(task)
				}
			}
			run := r.runFile("invoice-check", string(content))
			if keyed {
				assert.Regexp(t, `(?i)minimum|basic.?wl|zugferd_(1|2)p0|i2d_`, want.File, "only such a page governs")
				return
			}

			var findings []check.Finding
			require.NoError(t, value.Convert(field(t, run, "findings"), &findings))
			var refusedBy []string
			for _, finding := range findings {
				if finding.Verdict == check.Refuse {
					refusedBy = append(refusedBy, finding.Check)
				}
			}
			if want.SumsOK == nil || *want.SumsOK {
				assert.NotContains(t, strings.Join(refusedBy, " "), "BR-CO-")
			}
			if field(t, run, "outcome") == "refused" {
				t.Log(field(t, run, "summary"))
				assert.Regexp(t, `\b(iban|UStG_14|BR-CO-\d+|known_supplier)\b`, strings.Join(refusedBy, " "))
			} else {
				assert.NotEmpty(t, r.tasks, "none has an order in the books, so a person codes it")
			}
		})
	}
}
