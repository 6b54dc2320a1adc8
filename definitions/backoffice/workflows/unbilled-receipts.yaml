name: unbilled-receipts
description: List what was received by a day and not billed by then, for the accruals.
title: Received and not billed on ${input.day}

input:
  day: {type: date, description: Usually the last of a month.}

steps:
  - id: lines
    call: books.unbilled
    with: {day: "${input.day}", accounting: "${vars.datev}"}
  - id: list
    call: sheet.write
    with:
      name: unbilled-${input.day}.xlsx
      rows: ${steps.lines}
      columns: [supplier, order, line, item, received, billed, net, currency, in_our_currency, account, cost_centre, billed_without_line]

result:
  summary: "Order lines that were received and not billed: ${size(steps.lines)}."
  net:
    amount: ${steps.lines.map(l, l.?in_our_currency.orValue(0)).sum()}
    currency: ${dyn(vars.datev).?currency.orValue('EUR')}
  warnings: >-
    ${steps.lines.filter(l, l.in_our_currency == null).map(l, 'The sum leaves out ' + l.currency + ', for which the settings have no rate in that month.').distinct()}
  files: ["${steps.list}"]
