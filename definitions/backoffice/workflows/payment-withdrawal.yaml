name: payment-withdrawal
description: Withdraw a payment file that the bank has never got. The next payment run proposes its invoices again.
title: Withdrawal of payment file ${input.payment_file}
outcomes: {withdrawn: good}

input:
  payment_file: {type: string, description: "Its number, or that of the run which has made it."}
  reason: {type: string, minLength: 1}

steps:
  - id: file
    call: books.payment_file
    with: {file: "${input.payment_file}"}
  - id: too_late
    if: steps.file.booked > 0
    fail: The bank has carried out payment file ${steps.file.id}, so it cannot be withdrawn.

  - id: withdraw
    if: steps.file.withdrawn == null
    title: Approve the withdrawal of payment file ${steps.file.id}
    show:
      pay_on: ${steps.file.day}
      total: {amount: "${steps.file.total}", currency: EUR}
      transfers: ${steps.file.transfers}
    editable: []
    call: books.withdraw_payment_file
    with: {file: "${steps.file.id}", reason: "${input.reason}"}

result:
  outcome: withdrawn
  summary: Payment file ${steps.file.id} is withdrawn. Delete every copy of it.
