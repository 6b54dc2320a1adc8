workflow: payment-withdrawal

cases:
  - name: a controller approves the withdrawal
    input: {payment_file: PAY-1, reason: Never sent.}
    mocks:
      - {tool: books.payment_file, result: {id: PAY-1, day: "2026-12-18", total: 98.00, transfers: 1, booked: 0, withdrawn: null}}
      - {tool: books.withdraw_payment_file, result: []}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.outcome == 'withdrawn' && size(effects) == 1

  - name: what the bank has carried out stays
    input: {payment_file: PAY-1, reason: Never sent.}
    mocks: [{tool: books.payment_file, result: {id: PAY-1, booked: 1}}]
    expect:
      - status == 'failed' && size(effects) == 0
