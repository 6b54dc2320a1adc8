name: reconcile
description: Compare a day's payments at the provider with those in the shop, and mail the differences.
input: {day: {type: date, optional: true}}
steps:
  - id: day
    set: ${input.?day.orValue(run.today.addDays(-1))}
  - id: statement
    call: provider.statement
    with: {day: "${steps.day}"}
  - id: theirs
    call: sheet.read
    with: {file: "${steps.statement}", columns: {ref: {type: string, header: Reference}, amount: number}}
  - id: ours
    call: shop.payments
    with: {day: "${steps.day}"}

  - id: gaps
    set: |-
      ${cel.bind(paid, steps.theirs.rows.groupBy(r, r.ref), cel.bind(booked, steps.ours.indexBy(r, r.ref),
        steps.ours.map(r, {'ref': r.ref, 'shop': r.amount, 'provider': paid[?r.ref].orValue([]).map(p, p.amount).sum()}).filter(r, r.shop != r.provider)
        + steps.theirs.rows.filter(r, !(r.ref in booked)).map(r, {'ref': r.ref, 'shop': 0, 'provider': r.amount})))}
  - {id: clean, if: size(steps.gaps) == 0, finish: {summary: no differences}}

  - id: report
    call: sheet.write
    with: {name: "differences-${steps.day}.xlsx", rows: "${steps.gaps}", columns: [ref, shop, provider]}
  - id: tell
    call: mail.send
    with:
      to: ${vars.report_to}
      subject: ${size(steps.gaps)} differences on ${steps.day}
      text: The shop and the provider disagree on the payments in the attachment.
      attachments: ["${steps.report}"]
result: {summary: "${size(steps.gaps)} differences", report: "${steps.report}"}
