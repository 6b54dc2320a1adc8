# Each case has its own copy of the sample books, so nothing here needs a mock.
workflow: invoice-check

cases:
  - name: a clean invoice is posted by fixed steps alone
    now: 2026-11-20
    input: {file: samples/1-clean.xml}
    expect:
      - result.outcome == 'posted'
      - effects.map(e, e.tool) == ['books.draft', 'books.post']
      - turns == 0 && size(tasks) == 0

  - name: a large one waits for a controller
    now: 2026-11-20
    input: {file: samples/6-large.xml}
    decisions: [{action: approve, roles: [controller], after: 2d}]
    expect:
      - result.outcome == 'posted'
      - tasks.map(t, t.tool) == ['books.post']

  - name: a rejection releases the draft
    now: 2026-11-20
    input: {file: samples/6-large.xml}
    decisions: [{action: reject, reason: Not this month.}]
    expect:
      - result.outcome == 'refused'
      - effects.map(e, e.tool) == ['books.draft', 'books.release', 'books.note_arrival']

  - name: an agreed surcharge is found, and a controller still approves
    now: 2026-11-20
    input: {file: samples/5-over-tolerance.xml}
    model:
      - calls: [books.correspondence]
      - answer: {approved: true, reason: A surcharge of up to 8 percent was agreed.}
    decisions: [{action: approve, step: post}]
    expect:
      - result.outcome == 'posted'
      - calls.exists(c, c.tool == 'books.correspondence')

  - name: a surcharge that nobody agreed is not paid
    now: 2026-11-20
    input: {file: samples/5-over-tolerance.xml}
    mocks: [{tool: books.correspondence, result: []}]
    model:
      - calls: [books.correspondence]
      - answer: {approved: false, reason: Nothing was agreed.}
    decisions: [{action: reject, step: confirm, reason: Nothing was agreed.}]
    expect:
      - result.outcome == 'refused'
