workflow: invoice-owners

mocks:
  - {tool: books.list, result: [{code: "100", name: Office, owner: anna, limit: 500}]}

cases:
  - name: the owner alone approves up to the limit
    input: {sheet: {invoice: M-11, supplier: Hofmann Immobilien}, bookings: [{part: supply, cost_centre: "100", amount: 500}]}
    decisions: [{action: answer, by: anna, input: {approved: true, reason: Ours.}}]
    expect:
      - result.refusal == null && size(tasks) == 1

  - name: above it a controller can refuse
    input: {sheet: {invoice: M-11, supplier: Hofmann Immobilien}, bookings: [{part: supply, cost_centre: "100", amount: 501}]}
    decisions:
      - {action: answer, by: anna, input: {approved: true, reason: Ours.}}
      - {action: answer, by: ben, roles: [controller], input: {approved: false, reason: Too dear.}}
    expect:
      - result.refusal == 'Too dear.'
