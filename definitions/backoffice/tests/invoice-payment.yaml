workflow: invoice-payment

mocks:
  - {tool: books.payable, result: {supplier: Nordrohr, invoice: NR-1, due: "2026-12-03", owed: 100, currency: EUR, payment: open, blocked: null, entry: 1}}
  - {tool: books.mark_payment, result: []}

cases:
  - name: a block needs no approval
    input: {invoice: NR-1, mark: blocked, reason: The tubes are rusty.}
    expect:
      - size(tasks) == 0 && size(effects) == 1

  - name: lifting it does
    input: {invoice: NR-1, mark: unblocked, reason: They were replaced.}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - size(tasks) == 1 && size(effects) == 1
