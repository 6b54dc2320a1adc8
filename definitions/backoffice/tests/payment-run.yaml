workflow: payment-run

mocks:
  - tool: books.propose_payments
    result:
      total: 98.00
      discounts: 2.00
      good_until: "2026-12-21"
      transfers: [{supplier: Nordrohr Stahl GmbH, supplier_id: "70001", iban: DE46999900010000004100, amount: 98.00, purpose: NR-1}]
      invoices: [{supplier: Nordrohr Stahl GmbH, invoice: NR-1, due: "2027-01-06", owed: 100.00, discount_percent: 2, discount_until: "2026-12-21", discount: 2.00, amount: 98.00, entry: 1}]
      left_out: []
      unowed: 0
      unconfirmed: 0
  - {tool: books.make_payment_file, result: {id: PAY-1, total: 98.00}}
  - {tool: books.payment_file, result: {id: PAY-1, total: "${effects.map(e, e.args.total).sum()}"}}
  - {tool: books.sepa_file, result: samples/1-clean.xml}

cases:
  - name: a controller approves, and there is a file
    now: 2026-12-18T09:00:00Z
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.outcome == 'file_made'
      - tasks.map(t, t.roles) == [['controller']]
      - effects.map(e, e.args.total) == [98]

  - name: without approval nothing is paid
    now: 2026-12-18T09:00:00Z
    decisions: [{action: reject, reason: Not this week.}]
    expect:
      - result.outcome == 'rejected' && size(effects) == 0

  - name: an approval that comes after the cash discount is asked for again
    now: 2026-12-18T09:00:00Z
    decisions: [{action: approve, after: 5d}, {action: reject, reason: Too late.}]
    expect:
      - size(tasks) == 2 && size(effects) == 0
