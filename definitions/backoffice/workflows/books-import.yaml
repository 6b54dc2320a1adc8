name: books-import
description: Import suppliers, bank accounts, order lines or goods receipts from a CSV or xlsx file. Importing it again changes nothing.
title: Import of ${input.file.name}

input:
  file: file
  kind: {type: string, optional: true, enum: &kinds [suppliers, bank_accounts, orders, receipts], description: By default the header tells.}
  sheet: {type: string, optional: true}
  encoding: &encoding {type: string, optional: true, description: For text that is not UTF-8. Excel's own CSV is windows-1252. It is remembered.}
  decimal: &decimal {type: string, optional: true, enum: [comma, point], description: Needed only if no number in the file shows it.}
  dates: &dates {type: string, optional: true, enum: [day-first, month-first], description: Needed only if no date in the file shows it.}
  remap: {type: boolean, optional: true, description: Ask again what the columns hold.}

order_files_by: books.rank_table
on_failure: pause

steps:
  - id: first
    call: books.read_table
    with:
      file: ${input.file}
      file_over: &long 1000
      kind: ${input.?kind.orValue('')}
      sheet: ${input.?sheet.orValue('')}
      remap: ${input.?remap.orValue(false)}
      encoding: ${input.?encoding.orValue('')}
      decimal: ${input.?decimal.orValue('')}
      dates: ${input.?dates.orValue('')}

  - id: mapping
    if: steps.first.unclear || input.?remap.orValue(false) && size(steps.first.columns) > 0
    on_failure: fail           # a person has given up
    repeat:
      max: 20
      until: result.accepted
      steps:
        - id: so_far
          set:
            reading: "${round == 1 ? steps.first : previous.reading}"
            columns: "${round == 1 ? [] : previous.columns}"
        - id: answer
          ask:
            title: Say what ${input.file.name} holds. The answer is kept for all files with its header.
            by: accounting
            show:
              about: "${steps.so_far.reading.faults.map(f, f.text) + ['Orders need order, line, supplier, quantity and price. Receipts need receipt, order, line and quantity. Suppliers need id and name.']}"
              columns: ${steps.so_far.reading.columns}
            output:
              kind: {type: string, enum: *kinds}
              columns:
                type: array
                default: []
                description: Name each column that is not yet read as it should be, by its letter or its header.
                items:
                  type: object
                  required: [column, holds]
                  additionalProperties: false
                  properties:
                    column: string
                    holds:
                      type: string
                      enum: [order, line, supplier, receipt, quantity, price, id, name, vat_id, iban, country,
                        article, description, unit, per, currency, discount, second_discount, discount_amount, amount, billed, to_bill,
                        base_unit, base_units, price_per_unit, account, cost_centre, requester, two_way, date, movement,
                        blocked, posting_block, blocked_until, final_invoice, closed, deleted, active, status, e_invoice_exempt, nothing]
              encoding: *encoding
              decimal: *decimal
              dates: *dates
        - id: told
          set:
            columns: ${steps.so_far.columns + steps.answer.columns}
            encoding: "${steps.answer.?encoding.orValue(round == 1 ? input.?encoding.orValue('') : previous.encoding)}"
        - id: reading
          call: books.read_table
          with:
            file: ${input.file}
            file_over: *long
            sheet: ${input.?sheet.orValue('')}
            remap: ${input.?remap.orValue(false)}
            kind: ${steps.answer.kind}
            columns: ${steps.told.columns}
            encoding: ${steps.told.encoding}
            decimal: ${steps.answer.?decimal.or(input.?decimal).orValue('')}
            dates: ${steps.answer.?dates.or(input.?dates).orValue('')}
        - id: preview
          if: size(steps.reading.faults) == 0
          ask:
            title: Is ${input.file.name} read as it should be? If not, you can map it again.
            by: accounting
            show:
              columns: ${steps.reading.columns}
              warnings: ${steps.reading.warnings.map(w, w.text)}
            output: {approved: boolean, reason: {type: string, optional: true}}
      result:
        accepted: ${has(steps.preview) && steps.preview.approved}
        reading: ${steps.reading}
        columns: ${steps.told.columns}
        encoding: ${steps.told.encoding}

  - id: table
    set: {reading: "${has(steps.mapping) ? steps.mapping.reading : steps.first}"}

  # Before the review, so that a file that has come too early need not be explained again.
  - id: remember
    if: has(steps.table.reading.layout)
    call: books.remember_layout
    with: {layout: "${steps.table.reading.layout}"}

  - id: review
    call: books.review_import
    with: {rows: "${steps.table.reading.rows}"}
  - id: refuse
    if: size(steps.table.reading.faults) + size(steps.review.faults) > 0
    fail: "nothing of ${input.file.name} was imported: ${(steps.table.reading.faults + steps.review.faults).map(f, f.text).join('; ')}"

  - id: write
    title: Approve the import of ${input.file.name}
    call: books.import
    with: {rows: "${steps.table.reading.rows}", currency: "${vars.currency}", keep_accounts: true}
    show: {changed_accounts: "${steps.review.changed_accounts}", changed_blocks: "${steps.review.changed_blocks}"}

  - id: tell_waiting_invoices
    for_each:
      over: steps.write.map(receipt, receipt.order_number).distinct()
      steps:
        - {id: tell, send: {event: goods-received, key: "${item}"}}

  # Until this is approved, a supplier keeps the accounts that it had.
  - id: accounts
    if: size(steps.review.changed_accounts) + size(steps.review.new_accounts) > 0
    title: Confirm the bank accounts in ${input.file.name}
    editable: []
    call: books.set_accounts
    with: {changes: "${steps.review.changed_accounts + steps.review.new_accounts}"}
    on_error:
      when: error.kind in ['declined', 'stale']
      steps: [{id: kept, fail: "${input.file.name} was imported without its bank accounts: ${error.message}"}]
    on_failure: fail

  - id: done
    set:
      warnings: ${steps.table.reading.warnings + steps.review.warnings}

result:
  kind: ${steps.table.reading.rows.kind}
  changed_accounts: ${steps.review.changed_accounts}
  changed_blocks: ${steps.review.changed_blocks}
  warnings: ${steps.done.warnings}
  unused_columns: ${steps.table.reading.rows.unused_columns}
  summary: >-
    Imported ${steps.table.reading.rows.kind.replace('_', ' ')}: ${steps.table.reading.count}.${
    size(steps.review.changed_accounts) > 0 ? ' Changed accounts: ' + string(size(steps.review.changed_accounts)) + '.' : ''}${
    size(steps.review.changed_blocks) > 0 ? ' Changed blocks: ' + string(size(steps.review.changed_blocks)) + '.' : ''}${
    size(steps.done.warnings) > 0 ? ' Warnings: ' + string(size(steps.done.warnings)) + '.' : ''}
