workflow: reconcile
mocks:
  - {tool: provider.statement, result: tests/statement.csv}
  - {tool: mail.send, result: {id: 1@example.com}}
cases:
  - name: a double, a missing and an unknown payment are reported
    now: 2027-03-02T05:00:00+01:00
    mocks: [{tool: shop.payments, result: [{ref: "0001", amount: 1250}, {ref: "0002", amount: 19.90}, {ref: "0003", amount: 7}]}]
    expect:
      - calls.filter(c, c.tool == 'sheet.write')[0].args.rows.map(r, [r.ref, r.shop, r.provider]) == [['0002', 19.9, 39.8], ['0003', 7, 0], ['0004', 0, 5]]
      - effects.map(e, e.args.attachments[0].name) == ['differences-2027-03-01.xlsx']

  - name: a day without differences sends no mail
    mocks: [{tool: shop.payments, result: [{ref: "0001", amount: 1250}, {ref: "0002", amount: 39.80}, {ref: "0004", amount: 5}]}]
    expect: [size(effects) == 0]
