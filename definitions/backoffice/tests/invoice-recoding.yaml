workflow: invoice-recoding

mocks:
  - tool: books.review_recoding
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
      before: [{part: supply, amount: 119, account: "3400"}]
      after: [{part: supply, amount: 119, account: "4930"}]
      faults: []
  - {tool: books.recode, result: []}

cases:
  - name: accounting says how, and a controller approves
    input: {invoice: NR-1, reason: It is stationery.}
    decisions: [{action: answer, input: {account: "4930"}, roles: [accounting]}, {action: approve, roles: [controller]}]
    expect:
      - result.outcome == 'recoded'
      - effects.map(e, e.args.reason) == ['It is stationery.']

  - name: without approval it stays as it is
    input: {invoice: NR-1, reason: It is stationery.}
    decisions: [{action: answer, input: {account: "4930"}}, {action: reject, reason: It is steel.}]
    expect:
      - result.outcome == 'unchanged' && size(effects) == 0
