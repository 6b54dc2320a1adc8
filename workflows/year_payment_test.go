package workflows_test

import (
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/payment"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/company"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// A treasury pays the generated company's invoices, and has a bank that carries each file out.
type treasury struct {
	*office
	files int
	// sent is what the bank has sent, by supplier, and discounts what was taken off.
	sent, discounts sums[string]
	paidEntries     map[int]bool
	leftOut         []payment.LeftOut
}

func newTreasury(o *office) *treasury {
	return &treasury{office: o, sent: sums[string]{}, discounts: sums[string]{}, paidEntries: map[int]bool{}}
}

// pay imports every other file as a batch without details.
func (y *treasury) pay(until time.Time, holders map[string]string, fates []fate) {
	t, r := y.t, y.newRun()
	var approved books.NewPaymentFile
	r.will(wire.Approve, "")
	var run paymentRun
	y.run(r, "payment-run", value.Object{"until": until.Format(time.DateOnly)}, &run)
	y.leftOut = run.LeftOut
	if len(run.Files) == 0 {
		return
	}
	require.NoError(t, value.Convert(r.tasks[0].Args, &approved))
	content, err := y.store.Blob(t.Context(), run.Files[0].SHA256)
	require.NoError(t, err)
	file := testkit.ReadSEPA(t, content)
	for _, transfer := range file.Transfers {
		require.Contains(t, holders, transfer.IBAN)
		y.sent.add(holders[transfer.IBAN], decimal.RequireFromString(transfer.Amount))
	}
	for _, share := range approved.Invoices {
		f := fates[slices.IndexFunc(fates, func(f fate) bool { return f.Entry == share.Entry })]
		assert.False(t, y.paidEntries[share.Entry], "%s is paid twice", f.Name)
		y.paidEntries[share.Entry] = true
		y.discounts.add(f.Supplier, share.Discount.Decimal())
		f.judgeDiscount(t, share, file.Day, fates)
	}

	bookings := file.Debits()
	if y.files++; y.files%2 == 0 {
		bookings = []testkit.Booking{file.BatchDebit()}
	}
	var imported struct{ Outcome string }
	y.run(y.newRun(), "bank-import", y.upload(company.File{Name: "statement.xml", Content: []byte(testkit.Statement(file.From, file.Day, bookings...))}), &imported)
	assert.Equal(t, "all_booked", imported.Outcome)
}

// judgeDiscount lets the discount on a corrected or cancelled invoice follow the dates of its kin, and be a cent off.
func (f fate) judgeDiscount(t *testing.T, share payment.Share, day string, fates []fate) {
	full, taken := f.Owed.Total().Mul(decimal.New(int64(f.DiscountPercent), -2)).Round(2), share.Discount.Decimal()
	hasKin := f.TakesBack != "" || slices.ContainsFunc(fates, func(other fate) bool {
		return other.posted() && other.Supplier == f.Supplier && other.TakesBack == f.Number
	})
	switch {
	case hasKin:
		assert.True(t, taken.IsZero() || taken.Sub(full).Abs().LessThanOrEqual(decimal.New(1, -2)), "%s has a discount of %s", f.Name, taken)
	case full.IsPositive() && day <= f.DiscountUntil.Format(time.DateOnly):
		assert.Equal(t, full.StringFixed(2), taken.StringFixed(2), "the discount on %s", f.Name)
	default:
		assert.Zero(t, taken.Sign(), "the discount on %s", f.Name)
	}
}

// judge is for after the last run. A supplier may then be left owing us, but never the other way round.
func (y *treasury) judge(fates []fate) {
	owed, settled, unpaid := sums[string]{}, sums[string]{}, sums[string]{}
	for _, f := range fates {
		if !f.posted() || f.Collected || f.Currency != "EUR" {
			assert.False(y.t, y.paidEntries[f.Entry], "%s must not be in a file", f.Name)
			continue
		}
		owed.add(f.Supplier, f.Owed.Total())
		if slices.ContainsFunc(y.leftOut, func(l payment.LeftOut) bool { return l.Entry == f.Entry && l.Reason == payment.CoveredByCredits }) {
			unpaid.add(f.Supplier, f.Owed.Total())
		}
	}
	for _, part := range []sums[string]{y.sent, y.discounts, unpaid} {
		for supplier, amount := range part {
			settled.add(supplier, amount)
		}
	}
	for supplier, amount := range unpaid {
		assert.True(y.t, amount.IsNegative(), "%s is still owed %s", supplier, amount)
	}
	assert.Empty(y.t, owed.differences(settled), "what each supplier has got")
	assert.NotEmpty(y.t, y.discounts)
	y.t.Logf("%d payment files have paid %d entries to %d suppliers, %d of them with discounts. %d suppliers owe us.",
		y.files, len(y.paidEntries), len(y.sent), len(y.discounts), len(unpaid))
}
