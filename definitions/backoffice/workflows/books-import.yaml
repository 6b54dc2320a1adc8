name: books-import
description: Import suppliers, order lines or goods receipts from a CSV or xlsx file. Importing it again changes nothing.

input:
  file: file
  kind: {type: string, optional: true, enum: [suppliers, orders, receipts], description: By default the header tells.}
  sheet: {type: string, optional: true}
  encoding: {type: string, default: utf-8, description: Excel's own CSV is windows-1252.}
  decimal: {type: string, optional: true, enum: [comma, point], description: Needed only if no number in the file shows it.}
  dates: {type: string, optional: true, enum: [day-first, month-first], description: Needed only if no date in the file shows it.}

on_failure: pause

steps:
  - id: rows
    call: table.read
    with: ${input}
    on_failure: fail           # it is the file that has to change

  - id: faults
    call: books.import_faults
    with: {rows: "${steps.rows}"}
  - id: refuse
    if: size(steps.faults) > 0
    fail: "nothing of ${input.file.name} was imported: ${steps.faults.map(f, f.fault).join('; ')}"

  - id: accounts
    call: books.changing_accounts
    with: {rows: "${steps.rows}"}
  - id: write
    call: books.import
    with: {rows: "${steps.rows}", currency: "${vars.currency}"}

  - id: tell_waiting_invoices
    for_each:
      over: steps.write.map(receipt, receipt.order_number).distinct()
      steps:
        - {id: tell, send: {event: goods-received, key: "${item}"}}

result:
  kind: ${steps.rows.kind}
  changed_accounts: ${steps.accounts}
  unused_columns: ${steps.rows.unused_columns}
  summary: "Imported ${steps.rows.kind}: ${size(steps.rows.suppliers) + size(steps.rows.orders) + size(steps.rows.receipts)}."
