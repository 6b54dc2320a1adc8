workflow: dunning-item

cases:
  - name: three reminders in three weeks, the last with approval
    input: {number: AR-2041}
    decisions: [approve]
    expect:
      - result.outcome == 'unpaid'
      - effects.map(e, e.args.level) == [1, 2, 3]
      - elapsed >= duration('21d')

  - name: a payment ends the reminders
    input: {number: AR-2041}
    events: [{event: payment-received, key: AR-2041, after: 10d}]
    expect:
      - result.outcome == 'paid'
      - size(effects) == 2
