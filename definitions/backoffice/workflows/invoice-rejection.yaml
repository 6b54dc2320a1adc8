name: invoice-rejection
description: The part of invoice-check that records a rejection, and prepares the mail to the supplier.

input:
  file: file
  decision: string
  sender: {type: string, optional: true}
  supplier: {type: string, optional: true}
  invoice: {type: object, optional: true}

steps:
  - id: register
    call: books.note_arrival
    with:
      run: ${run.id}
      state: rejected
      day: ${run.today}
      file: ${input.file}
      supplier: ${input.?supplier.orValue(null)}
      seller: ${input.?invoice.?seller.?name.orValue(null)}
      number: ${input.?invoice.?number.orValue(null)}
      order: ${input.?invoice.?lookup.?order.orValue(null)}
      total: ${input.?invoice.?lookup.?total.orValue(null)}
      currency: ${input.?invoice.?currency.orValue(null)}
      reason: ${input.decision.extract('(?s)(rejected by .*)').orValue(input.decision)}

  - id: letter
    set:
      to: ${input.?sender.orValue(null)}
      subject: ${vars.rejection.subject} ${input.?invoice.?number.orValue(input.file.name)}
      text: |-
        ${vars.rejection.opening}

        ${input.decision.extract('(?s)rejected by [^:]+: (.*)').orValue('')}

        ${vars.rejection.closing}

  - id: checked
    if: vars.rejection.send
    ask:
      title: Tell the supplier that ${input.?invoice.?number.orValue(input.file.name)} is rejected? Reject this to send nothing.
      by: accounting
      prefill: ${steps.letter}
      output: {to: {type: string, pattern: '^[^@ ]+@[^@ ]+$'}, subject: string, text: string}
    on_error: {when: error.kind == 'declined', result: null}
  - id: send
    if: has(steps.checked) && steps.checked != null
    call: mail.send
    with: ${steps.checked}

result: ${steps.?checked.orValue(steps.letter)}
