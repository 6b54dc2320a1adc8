workflow: invoice-intake

cases:
  - name: an invoice is passed on, and posted
    now: 2026-11-20
    input: {file: samples/1-clean.xml}
    expect:
      - result.outcome == 'passed_on' && size(result.runs) == 1
      - size(tasks) == 0

  - name: accounting sets aside what holds no invoice
    input: {file: lists/accounts.csv}
    decisions: [{action: answer, roles: [accounting], input: {approved: false, reason: It is a list.}}]
    expect:
      - result.outcome == 'no_invoice' && size(effects) == 0
