package books

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/bank"
	"github.com/bridle/bridle/internal/apps/payables/field"
)

func TestWhatACustomerTakesBackIsOwedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		// Each line has a reference and an amount. A negative one returns the line with its reference.
		lines [][2]string
		owed  string
	}{
		"the rest and then the part":         {[][2]string{{"A", "40"}, {"B", "60"}, {"B", "-60"}, {"A", "-40"}}, "100"},
		"the part and then the rest":         {[][2]string{{"A", "40"}, {"B", "60"}, {"A", "-40"}, {"B", "-60"}}, "100"},
		"the rest, after the part came anew": {[][2]string{{"A", "40"}, {"B", "60"}, {"A", "-40"}, {"C", "40"}, {"B", "-60"}}, "60"},
		"the whole, after a part went back":  {[][2]string{{"A", "40"}, {"A", "-40"}, {"B", "100"}, {"B", "-100"}}, "100"},
	} {
		t.Run(name, func(t *testing.T) {
			b, ctx := emptyBooks(t), t.Context()
			require.NoError(t, b.exec(ctx, "insert into open_items (number, customer, amount, due) values ('AR-1', 'Planwerk', '100', '2026-11-01')"))
			for n, given := range c.lines {
				l := bank.Line{ID: fmt.Sprint(n), Account: "ours", Day: "2026-12-01", Currency: "EUR", Reference: field.Text(given[0]), Amount: field.Number(given[1])}
				if l.Amount.Decimal().IsNegative() {
					l.Returned = "return"
				}
				imported, err := b.ImportStatement(ctx, NewStatement{Run: l.ID, Lines: []bank.Line{l}, Currency: "EUR"})
				require.NoError(t, err)
				if l.Returned != "" {
					require.Equal(t, 1, imported.Matched)
					continue
				}
				assignment := Assignment{Line: l.ID, For: "our_invoices", Numbers: []string{"AR-1"}, Difference: "still_open"}
				review, err := b.ReviewAssignment(ctx, assignment)
				require.NoError(t, err)
				_, err = b.AssignBankLine(ctx, ApprovedAssignment{Assignment: assignment, DiffersBy: review.Difference, Run: "assign"})
				require.NoError(t, err)
			}
			item, err := b.OpenItem(ctx, OfItem{"AR-1"})
			require.NoError(t, err)
			assert.False(t, item.Paid)
			assert.Equal(t, c.owed, item.Amount.Decimal().String())
		})
	}
}

func TestALineInAnotherCurrencyIsNotComparedWithOurInvoices(t *testing.T) {
	b, ctx := emptyBooks(t), t.Context()
	require.NoError(t, b.exec(ctx, "insert into open_items (number, customer, amount, due) values ('AR-1', 'Planwerk', '100', '2026-11-01')"))
	_, err := b.ImportStatement(ctx, NewStatement{Run: "import", Currency: "EUR", Lines: []bank.Line{{ID: "1", Account: "ours", Day: "2026-12-01", Currency: "CZK", Amount: "100"}}})
	require.NoError(t, err)

	for difference, faults := range map[string]int{"": 1, "discount": 1, "still_open": 1, "other": 0} {
		review, err := b.ReviewAssignment(ctx, Assignment{Line: "1", For: "our_invoices", Numbers: []string{"AR-1"}, Difference: difference, Currency: "EUR"})
		require.NoError(t, err)
		assert.Len(t, review.Faults, faults, difference)
	}
}
