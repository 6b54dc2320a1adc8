name: invoice-export
description: Hand the invoices that were posted since the last export to accounting, as a DATEV batch and as plain CSV.
title:
  - "${input.preview ? 'Preview of the export' : 'Export'} for ${input.period}"
  - "${input.preview ? 'Preview of the export' : 'Export'} of ${run.today}"

input:
  period: {type: string, optional: true, pattern: '^\d{4}-(0[1-9]|1[0-2])$', description: "Only this month, such as 2026-11."}
  preview: {type: boolean, default: false, description: "Show what would be exported, and take nothing."}
  datev: {type: boolean, default: true}
  originals: {type: boolean, default: false, description: "Add the invoices' files, linked to their bookings."}
  supply_dates: {type: boolean, default: false, description: Give DATEV the days of supply. Ask your tax adviser first.}
  discounts: {type: boolean, default: false, description: "Book the cash discounts that were taken, unless your accountant books them with the bank statement."}

on_failure: pause
undo_on_failure: true          # leaves the invoices to the next export

steps:
  - id: waiting
    if: input.preview
    call: books.preview_export
    with: {period: "${input.?period.orValue(null)}", discounts: "${input.discounts}"}
  - id: take
    if: "!input.preview"
    call: books.begin_export
    with: {batch: "${run.id}", period: "${input.?period.orValue(null)}", discounts: "${input.discounts ? true : null}"}
  - id: invoices
    if: "!input.preview"
    call: books.exported
    with: {batch: "${run.id}", originals: "${input.originals ? true : null}"}
  - id: entries
    set: ${steps.?invoices.or(steps.?waiting).orValue([])}

  - id: nothing
    if: size(steps.entries) == 0
    finish: {invoices: 0, files: [], warnings: [], summary: No invoice is waiting to be exported.}

  - id: files
    call: invoice.export
    with:
      invoices: ${steps.entries}
      batch: "${input.preview ? 'preview' : run.id}"
      created: ${run.started_at}
      datev: "${input.datev ? vars.datev : null}"
      supply_dates: ${input.supply_dates}
      preview: ${input.preview}
    on_failure: fail           # so that the batch holds no invoice back
  - id: count
    set: ${size(steps.entries.filter(e, !has(e.discount)))}

result:
  invoices: ${steps.count}
  files: ${steps.files.files}
  warnings: ${steps.files.warnings}
  totals: ${steps.files.totals}
  summary: >-
    ${input.preview ? 'Invoices that would be exported' : 'Exported invoices'}: ${steps.count}.${
      input.discounts ? ' Cash discounts: ' + string(size(steps.entries) - steps.count) + '.' : ''}
