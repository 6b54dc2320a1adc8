workflow: books-import

cases:
  - name: the header tells what a file holds
    input: {file: imports/1-suppliers.csv}
    expect:
      - result.kind == 'suppliers'
      - size(effects) == 1

  - name: receipts for an unknown order import nothing
    input: {file: imports/3-receipts.csv}
    expect:
      - error != null && error.message.contains('nothing of 3-receipts.csv was imported')
      - size(effects) == 0
