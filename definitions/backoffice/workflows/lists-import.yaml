name: lists-import
description: Import the accounts, cost centres, tax keys or standing orders from a CSV or xlsx file. It replaces the list that was there.
title: Import of ${input.file.name}

input:
  file: file
  list: {type: string, optional: true, enum: [accounts, cost_centres, tax_keys, standing_orders], description: By default the header tells.}
  sheet: {type: string, optional: true}
  encoding: {type: string, optional: true, description: For text that is not UTF-8. Excel's own CSV is windows-1252.}
  decimal: {type: string, optional: true, enum: [comma, point], description: Needed only if no number in the file shows it.}
  dates: {type: string, optional: true, enum: [day-first, month-first], description: Needed only if no date in the file shows it.}

steps:
  - id: read
    call: table.read_list
    with:
      file: ${input.file}
      list: ${input.?list.orValue(null)}
      sheet: ${input.?sheet.orValue(null)}
      encoding: ${input.?encoding.orValue(null)}
      decimal: ${input.?decimal.orValue(null)}
      dates: ${input.?dates.orValue(null)}
      currency: ${vars.currency}
  - id: refuse
    if: size(steps.read.faults) > 0
    fail: "nothing of ${input.file.name} was imported: ${steps.read.faults.map(f, f.text).join('; ')}"

  - id: write
    title: Approve the import of ${input.file.name}
    editable: []
    call: books.set_list
    with:
      list: ${steps.read.list}
      items: ${steps.read.?items.orValue(null)}
      standing_orders: ${steps.read.?standing_orders.orValue(null)}

result:
  list: ${steps.read.list}
  unused_columns: ${steps.read.unused_columns}
  summary: "Rows in the list now: ${size(steps.read.?items.orValue([])) + size(steps.read.?standing_orders.orValue([]))}."
