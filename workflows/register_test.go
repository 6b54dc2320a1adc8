package workflows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// listed returns some fields of each row that a tool gives.
func (r *rig) listed(tool, args string, fields ...string) (rows []string) {
	for _, row := range r.call(tool, args).([]any) {
		var cells []string
		for _, name := range fields {
			cells = append(cells, fmt.Sprint(row.(value.Object)[name]))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func TestTheRegisterHasEveryInvoiceOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "10", "4.80"))
		r.runWith("invoice-export", "{}")
		r.posts(tubes("R_2", "20", "4.80"))
		r.check(tubes("R-1", "10", "4.80").UBL())
		r.stops(service("S-3", "2026-11-04", "100"), "names no order")
		r.will(wire.Reject, "")
		r.check("no invoice")

		register := func(filter string) []string { return r.listed("books.register", filter, "number", "state") }
		assert.ElementsMatch(t, []string{"R-1 exported", "R_2 posted", "R-1 duplicate", "S-3 rejected", "<nil> rejected"}, register("{}"))
		for filter, want := range map[string][]string{
			"{number: r_}": {"R_2 posted"}, "{amount: 119}": {"S-3 rejected"}, "{supplier: NORDROHR, order: po-1001, state: exported}": {"R-1 exported"},
			"{supplier: \"o'b\"}": nil, "{due_from: 2030-01-01}": nil, "{state: posted, limit: 1, offset: 1}": {"R-1 exported"},
		} {
			assert.Equal(t, want, register(filter), filter)
		}

		r.posts(tubes("R-4", "370", "4.80"))
		assert.Equal(t, []string{"PO-1001 2 120 0 1380.00", "PO-1004 1 40 0 5680.00"}, r.listed("books.open_orders", "{supplier: nordrohr}", "order", "line", "received", "billed", "open"))
	})
}
