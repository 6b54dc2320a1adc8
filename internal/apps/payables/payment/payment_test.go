package payment_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/apps/payables/payment"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const first, second, strangers = "DE46999900010000004100", "DE63999900020000005200", "DE80999900030000006300"

// item is dated 1 November and due on 1 December, with 3 percent off for 7 days and 2 percent for 14.
func item(entry int, owed string, changes ...func(*payment.Item)) payment.Item {
	i := payment.Item{
		Entry: entry, Payee: payment.Payee{ID: "1", Name: "Nordrohr", IBANs: []string{first, second}}, Due: "2026-12-01", Owed: decimal.RequireFromString(owed),
		Stated: invoice.Invoice{Number: field.Text(fmt.Sprint("R-", entry)), IssueDate: "2026-11-01", Currency: "EUR", GrossTotal: field.Number(owed)},
	}
	i.Stated.CashDiscounts = []invoice.CashDiscount{{Days: "14", Percent: "2"}, {Days: "7", Percent: "3"}, {Days: "30", Percent: "0"}}
	for _, change := range changes {
		change(&i)
	}
	return i
}

func reversing(entry int) func(*payment.Item) { return func(i *payment.Item) { i.Reverses = entry } }

func TestACashDiscountIsTakenWhileItLasts(t *testing.T) {
	for _, c := range []struct{ day, until, total field.Text }{
		{"2026-11-02", "2026-11-07", "0.00"},
		{"2026-11-02", "2026-11-08", "97.24"},
		{"2026-11-08", "2026-11-08", "97.24"},
		{"2026-11-09", "2026-11-15", "98.24"},
		{"2026-11-16", "2026-11-30", "0.00"},
		{"2026-11-16", "2026-12-01", "100.25"},
	} {
		assert.EqualValues(t, c.total, payment.Propose([]payment.Item{item(1, "100.25")}, c.day, c.until).Total, c)
	}
}

func TestWhatIsPaidOnSeveralEntries(t *testing.T) {
	granted := func(i *payment.Item) { i.Granted = "2" }
	corrects := func(i *payment.Item) { i.Stated.GrossTotal = "90" }
	for name, c := range map[string]struct {
		items []payment.Item
		total field.Number
	}{
		"a credit is netted in full":                      {[]payment.Item{item(1, "100"), item(2, "-30")}, "68.00"},
		"a correction has one discount with its original": {[]payment.Item{item(1, "100.25"), item(2, "-10.25", reversing(1), corrects)}, "88.20"},
		"a cancellation gives the discount back":          {[]payment.Item{item(2, "-100", reversing(1), granted), item(3, "200")}, "98.00"},
		"credits that exceed the invoices stop all":       {[]payment.Item{item(1, "100"), item(2, "-99")}, "0.00"},
	} {
		p := payment.Propose(c.items, "2026-11-10", "2026-12-01")
		assert.Equal(t, c.total, p.Total, name)
		assert.Equal(t, len(c.items), len(p.Invoices)+len(p.LeftOut), name)
	}
}

func TestWhatIsLeftOutSaysWhy(t *testing.T) {
	for reason, change := range map[payment.Reason]func(*payment.Item){
		payment.Blocked:         func(i *payment.Item) { i.Held = payment.Blocked },
		payment.SupplierBlocked: func(i *payment.Item) { i.Payee.Blocked = "insolvent" },
		payment.Cancelled:       func(i *payment.Item) { i.Owed = decimal.New(-100, 0) },
		payment.Collected:       func(i *payment.Item) { i.Stated.DirectDebit = true },
		payment.OtherMeans:      func(i *payment.Item) { i.Stated.Means = []invoice.Means{"10"} },
		payment.OtherPayee:      func(i *payment.Item) { i.Stated.Payee = "Factoring AG" },
		payment.OtherCurrency:   func(i *payment.Item) { i.Stated.Currency = "USD" },
		payment.NoAccount:       func(i *payment.Item) { i.Payee.IBANs = []string{"DE00", "TR330006100519786457841326"} },
	} {
		p := payment.Propose([]payment.Item{item(1, "100"), item(2, "5", reversing(1), change)}, "2026-12-01", "2026-12-01")
		assert.Empty(t, p.Transfers, reason)
		require.Len(t, p.LeftOut, 2, "an original stays with its correction")
		assert.Equal(t, reason, p.LeftOut[0].Reason)
	}
	assert.Equal(t, []int{1, 2, 4}, payment.Settles([]payment.Item{item(1, "0"), item(2, "5"), item(3, "5"), item(4, "-5", reversing(2))}))
}

func TestAnInvoiceOnlyChoosesAmongTheAccountsOfTheMasterData(t *testing.T) {
	for stated, paid := range map[string]string{second: second, strangers: first} {
		p := payment.Propose([]payment.Item{item(1, "100", func(i *payment.Item) { i.Stated.IBANs = []string{stated} })}, "2026-12-01", "2026-12-01")
		assert.Equal(t, paid, p.Transfers[0].IBAN)
	}
}

func TestAFileIsValidWhateverItsTexts(t *testing.T) {
	var items []payment.Item
	for n, name := range []string{"Süd & Söhne <Łódź> S.à r.l.", "株式会社", strings.Repeat("Lang ", 30)} {
		for range 1 + 30*n {
			items = append(items, item(len(items)+1, "0.01", func(i *payment.Item) {
				i.Payee.ID, i.Payee.Name = fmt.Sprint(n), name
				i.Stated.PaymentReference = []field.Text{"№", "", field.Text(strings.Repeat("7", 200))}[n]
			}))
		}
	}
	f := payment.File{ID: "PAY-1", Made: time.Now(), Day: "2026-12-01", From: payment.Account{Name: "Büro", IBAN: "de46 9999 0001 0000 0041 00"}}
	require.NoError(t, f.From.Check())
	for n, transfer := range payment.Propose(items, f.Day, f.Day).Transfers {
		f.Transfers = append(f.Transfers, payment.Ordered{Transfer: transfer, Reference: fmt.Sprint("PAY-1-", n)})
	}
	for _, bic := range []field.Text{"", "cobadeffxxx"} {
		f.From.BIC = bic
		content, err := f.XML()
		require.NoError(t, err)
		read := testkit.ReadSEPA(t, content)
		assert.Equal(t, "0.93", read.Total)
		assert.Equal(t, "Sued + Soehne Lodz S.a r.l.", read.Transfers[1].Name)
		assert.Regexp(t, `^R-2, R-3, .* \+\d+$`, read.Transfers[2].Purpose)
		testkit.ValidateSEPA(t, content)
	}
}
