workflow: invoice-reversal

mocks:
  - tool: books.review_reversal
    result:
      entry: 1
      supplier: Nordrohr
      invoice: NR-1
      date: "2026-11-03"
      net: 100
      total: 119
      currency: EUR
      export: null
      payment: open
      file: {name: NR-1.xml, size: 0, sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855}
      obstacles: []
      bookings: [{part: reversal, amount: -119, account: "3400"}]
      consequences: []
      orders: [PO-1001]
  - {tool: books.reverse, result: {id: 2}}
  - {tool: books.reversal, result: {id: 2, status: "${size(effects) > 0 ? 'posted' : 'draft'}"}}

cases:
  - name: a controller approves
    input: {invoice: NR-1, reason: It is not ours.}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.outcome == 'reversed' && result.entry == 2
      - tasks.map(t, t.roles) == [['controller']]

  - name: without approval it stays as it is
    input: {invoice: NR-1, reason: It is not ours.}
    decisions: [{action: reject, reason: It is ours.}]
    expect:
      - result.outcome == 'unchanged' && size(effects) == 0
