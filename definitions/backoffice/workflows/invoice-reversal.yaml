name: invoice-reversal
description: Take a posted invoice back, before or after its export. Its goods can then be billed again.
title:
  - Reversal of invoice ${steps.posting.invoice} from ${steps.posting.supplier}
  - Reversal of an invoice
outcomes: {reversed: good, unchanged: bad}

input:
  invoice: {type: string, optional: true, description: Its number.}
  reason: {type: string, minLength: 1}
  check_again: {type: boolean, default: false, description: "Check its original again afterwards, to post it anew."}
  supplier: {type: string, optional: true, description: Needed only if several have used that number.}
  entry: {type: integer, optional: true, description: In place of the number.}

steps:
  - id: posting
    call: books.review_reversal
    with:
      invoice: ${input.?invoice.orValue(null)}
      supplier: ${input.?supplier.orValue(null)}
      entry: ${input.?entry.orValue(null)}
      accounting: ${vars.datev}

  # If it is recoded or paid before the approval, the controller is asked again.
  - id: reversed
    repeat:
      max: 50
      steps:
        - id: now
          call: books.review_reversal
          with: {entry: "${steps.posting.entry}", accounting: "${vars.datev}"}
        - id: impossible
          if: size(steps.now.obstacles) > 0
          finish: {outcome: unchanged, summary: "Invoice ${steps.posting.invoice} cannot be reversed.", findings: "${steps.now.obstacles}"}

        - id: reverse
          title: Approve the reversal of invoice ${steps.posting.invoice} from ${steps.posting.supplier}
          show:
            findings: ${steps.now.consequences}
            date: ${steps.now.date}
            total: {amount: "${steps.now.total}", currency: "${steps.now.currency}"}
            exported: ${steps.now.export != null}
            original: ${steps.now.file}
          editable: []
          call: books.reverse
          with:
            reason: ${input.reason}
            payment: ${steps.now.payment}
            bookings: ${steps.now.bookings}
            entry: ${steps.posting.entry}
            run: ${run.id}
          on_error:
            when: error.kind in ['stale', 'declined', 'expired']
            steps:
              - id: rejected
                if: error.kind != 'stale'
                finish: {outcome: unchanged, summary: "Invoice ${steps.posting.invoice} stays as it is.", findings: []}
            result: null
      result:
        reversal: ${steps.reverse}
        consequences: ${steps.now.consequences}
      until: result.reversal != null

  - id: tell_waiting_invoices
    for_each:
      over: steps.posting.orders
      steps:
        - {id: tell, send: {event: goods-received, key: "${item}"}}
  - id: check
    if: input.check_again
    workflow: {name: invoice-check, id: "${run.id}-again", detach: true}
    with: {file: "${steps.posting.file}"}

result:
  outcome: reversed
  summary: "Invoice ${steps.posting.invoice} is reversed: ${input.reason}"
  findings: ${steps.reversed.consequences}
  entry: ${steps.reversed.reversal.id}
