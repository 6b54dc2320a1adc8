name: invoice-export
description: Hand the invoices that were posted since the last export to accounting, as a DATEV batch and as plain CSV.
title: Export of ${run.today}

input:
  datev: {type: boolean, default: true}

on_failure: pause
undo_on_failure: true          # leaves the invoices to the next export

steps:
  - id: take
    call: books.begin_export
    with: {batch: "${run.id}"}
  - id: invoices
    call: books.exported
    with: {batch: "${run.id}"}

  - id: nothing
    if: size(steps.invoices) == 0
    finish: {invoices: 0, files: [], warnings: [], summary: No invoice is waiting to be exported.}

  - id: files
    call: invoice.export
    with:
      invoices: ${steps.invoices}
      batch: ${run.id}
      created: ${run.started_at}
      datev: "${input.datev ? vars.datev : null}"
    on_failure: fail           # so that the batch holds no invoice back

result:
  invoices: ${size(steps.invoices)}
  files: ${steps.files.files}
  warnings: ${steps.files.warnings}
  summary: "Exported invoices: ${size(steps.invoices)}."
