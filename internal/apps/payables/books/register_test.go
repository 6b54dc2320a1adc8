package books

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkRegister has 100,000 invoices of 2,000 suppliers, each with as much stated as a usual one.
func BenchmarkRegister(b *testing.B) {
	books := emptyBooks(b)
	require.NoError(b, books.exec(b.Context(), `
		create temporary table numbers as with recursive n (i) as (select 1 union all select i + 1 from n where i < 100000) select i from n;
		insert into suppliers (id, name, ibans) select 70000 + i, 'Müller ' || i || ' GmbH', '[]' from numbers where i <= 2000;
		insert into invoices (status, run, supplier, number, number_key, credit, issue_date, due, currency, total, named_order, stated, file, payment)
		select 'posted', 'run-' || i, 70001 + i % 2000, 'RE-' || i, 'RE-' || i, false, date('2022-01-01', (i / 60) || ' days'), date('2022-02-01', (i / 60) || ' days'),
			'EUR', i || '.50', 'PO-' || i, json_quote(hex(zeroblob(1200))), '{"name": "a.xml"}', iif(i > 99000, 'open', 'paid') from numbers;
		insert into arrivals (run, state, day, seller, file) select 'other-' || i, 'rejected', date('2022-01-01', i || ' days'), 'Nobody', '{}' from numbers where i <= 1500`))

	for name, filter := range map[string]RegisterFilter{
		"newest": {}, "last page": {Page: Page{Offset: 101_400}}, "supplier": {Supplier: "MÜLLER 1999 gmbh"}, "number": {Number: "re-17", DueUntil: "2022-02-01"},
		"old number": {Number: "re-100"}, "order": {Order: "PO-77777"}, "amount": {Amount: "7.5"}, "unpaid": {State: "posted"}, "due": {DueUntil: "2022-02-02"},
	} {
		filter.Limit = 51
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rows, err := books.Register(b.Context(), filter)
				require.NoError(b, err)
				require.NotEmpty(b, rows)
			}
		})
	}
}
