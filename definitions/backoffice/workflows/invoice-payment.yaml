name: invoice-payment
description: Block an invoice for payment or lift the block, or say that it was paid elsewhere or is still unpaid.
title:
  - Payment of invoice ${steps.invoice.invoice} from ${steps.invoice.supplier}
  - Payment of an invoice

input:
  invoice: {type: string, optional: true, description: Its number.}
  mark: {type: string, enum: [blocked, unblocked, paid, unpaid]}
  reason: {type: string, minLength: 1}
  paid_on: {type: date, optional: true, description: By default today.}
  supplier: {type: string, optional: true, description: Needed only if several have used that number.}
  entry: {type: integer, optional: true, description: In place of the number.}

steps:
  - id: invoice
    call: books.payable
    with:
      invoice: ${input.?invoice.orValue(null)}
      supplier: ${input.?supplier.orValue(null)}
      entry: ${input.?entry.orValue(null)}

  - id: mark
    title: Approve the change to the payment of invoice ${steps.invoice.invoice} from ${steps.invoice.supplier}
    show:
      owed: {amount: "${steps.invoice.owed}", currency: "${steps.invoice.currency}"}
      due: ${steps.invoice.due}
      blocked: ${steps.invoice.blocked}
    editable: []
    call: books.mark_payment
    with:
      mark: ${input.mark}
      supplier: ${steps.invoice.supplier}
      invoice: ${steps.invoice.invoice}
      payment: ${steps.invoice.payment}
      day: ${input.?paid_on.orValue(run.today)}
      reason: ${input.reason}
      entry: ${steps.invoice.entry}
      run: ${run.id}

result:
  summary: >-
    Invoice ${steps.invoice.invoice} ${{
      'blocked': 'is blocked for payment', 'unblocked': 'is no longer blocked', 'paid': 'counts as paid', 'unpaid': 'counts as unpaid'}[input.mark]}.
