name: payment-cutover
description: Before the first payment run, say up to which due date the posted invoices were paid in another way.
title: Invoices paid until ${input.paid_until}

input:
  paid_until: {type: date, description: All that was due by this day counts as paid. The rest can then be proposed.}

steps:
  - id: review
    call: books.review_cutover
    with: {paid_until: "${input.paid_until}"}
  - id: cut
    if: steps.review.paid_invoices + size(steps.review.unpaid_invoices) > 0
    title: Approve that all invoices due by ${input.paid_until} are paid
    editable: []
    call: books.cut_over
    with:
      paid_until: ${input.paid_until}
      paid_invoices: ${steps.review.paid_invoices}
      unpaid_invoices: ${steps.review.unpaid_invoices}

result:
  summary: "Marked as paid: ${steps.review.paid_invoices}. Left to pay: ${size(steps.review.unpaid_invoices)}."
