workflow: bank-line

mocks:
  - tool: books.bank_line
    result: {id: a, state: open, account: DE1, day: "2026-12-18", amount: 874.65, currency: EUR, name: Planwerk, iban: null, purpose: Danke, reference: null, returned: null}
  - {tool: books.candidates, result: {findings: [], supplier_invoices: [], our_invoices: [], payment_files: []}}
  - {tool: books.review_assignment, result: {faults: [], supplier_invoices: [], our_invoices: [], difference: 17.85}}
  - {tool: books.assign_bank_line, result: {note: Two percent off., settles: [AR-2057]}}

cases:
  - name: an agent's answer needs approval
    input: {line: a}
    model: [{answer: {is_for: our_invoices, numbers: [AR-2057], difference: discount, explanation: Two percent off.}}]
    decisions: [{action: approve, roles: [accounting]}]
    expect:
      - result.outcome == 'assigned'
      - tasks.map(t, t.kind) == ['approval']

  - name: without it the line stays open
    input: {line: a}
    model: [{answer: {is_for: other, explanation: No idea.}}]
    decisions: [{action: reject, reason: Look again.}]
    expect:
      - result.outcome == 'unassigned' && size(effects) == 0
