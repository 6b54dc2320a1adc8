workflow: books-import

cases:
  - name: the header tells what a file holds
    input: {file: imports/1-suppliers.csv}
    decisions: [{action: approve, roles: [accounting]}]
    expect:
      - result.kind == 'suppliers'
      - tasks.map(t, t.tool) == ['books.set_accounts']

  - name: receipts for an unknown order import nothing
    input: {file: imports/3-receipts.csv}
    expect:
      - error != null && error.message.contains('nothing of 3-receipts.csv was imported')
      - size(effects) == 0

  - name: a person says what the columns hold, and that is remembered
    input: {file: imports/1-suppliers.csv, remap: true}
    decisions:
      - {action: answer, input: {kind: suppliers, columns: [{column: Aufwandskonto, holds: nothing}]}}
      - {action: approve}
      - {action: approve}
    expect:
      - result.unused_columns == ['Aufwandskonto']
      - size(effects) == 3
