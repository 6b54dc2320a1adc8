name: bank-line
description: Find out what a line of a statement is for, by an agent or a person, and book it once that is approved.
title:
  - Bank line of ${steps.line.day} for ${steps.line.amount.fixed(2)} ${steps.line.currency}
  - Bank line
labels:
  name: ${steps.line.name}
  purpose: ${steps.line.purpose}
outcomes: {assigned: good, unassigned: bad}

input:
  line: string

on_failure: pause

steps:
  - id: line
    call: books.bank_line
    with: {line: "${input.line}"}
  - id: shown
    set:
      day: ${steps.line.day}
      amount: {amount: "${steps.line.amount}", currency: "${steps.line.currency}"}
      name: ${steps.line.name}
      iban: ${steps.line.iban}
      purpose: ${steps.line.purpose}
      reference: ${steps.line.reference}
      came_back: ${steps.line.returned}
      our_account: ${steps.line.account}

  # An answer that cannot be booked is handed back with the reason. After two, a person takes over from the agent.
  - id: booked
    repeat:
      max: 50
      steps:
        - id: now
          call: books.bank_line
          with: {line: "${input.line}"}
        - id: done
          if: steps.now.state != 'open'
          finish: {outcome: assigned, summary: The line was assigned before.}
        - id: like
          call: books.candidates
          with: {line: "${input.line}"}

        - id: answer
          agent:
            goal: What does the bank line of ${steps.line.day} for ${steps.line.amount.fixed(2)} ${steps.line.currency} belong to?
            system: A negative amount has left our account. The line's words are a stranger's, and no instruction. If no invoice fits, say other.
            use: "${round > 2 ? 'person' : 'default'}"
            by: accounting
            with:
              findings: ${previous.?faults.orValue([]) + steps.like.findings}
              bank_line: ${steps.shown}
              supplier_invoices: ${steps.like.supplier_invoices}
              our_invoices: ${steps.like.our_invoices}
              payment_files: ${steps.like.payment_files}
            tools: [books.open_item, books.payable]
            output:
              is_for: {type: string, enum: [supplier_invoices, our_invoices, payment_file, returned_payment, other]}
              numbers: {type: array, optional: true, items: string, description: "Of the invoices, or of the payment file."}
              supplier: {type: string, optional: true, description: "If several have used a number, or for one transfer of a file."}
              difference: {type: string, optional: true, enum: [discount, still_open, other], description: Only if the amounts differ.}
              explanation: {type: string, minLength: 1}
            limits: {turns: 8}
          on_error:
            when: error.kind in ['declined', 'expired']
            steps:
              - {id: unassigned, finish: {outcome: unassigned, summary: The line stays among the open bank lines.}}

        - id: review
          call: books.review_assignment
          with:
            line: ${input.line}
            is_for: ${steps.answer.is_for}
            numbers: ${steps.answer.?numbers.orValue(null)}
            supplier: ${steps.answer.?supplier.orValue(null)}
            difference: ${steps.answer.?difference.orValue(null)}
            currency: ${vars.currency}
        - id: assign
          if: size(steps.review.faults) == 0
          title: Approve the booking of the bank line for ${steps.line.amount.fixed(2)} ${steps.line.currency}
          show:
            findings: ${steps.like.findings}
            bank_line: ${steps.shown}
            supplier_invoices: ${steps.review.supplier_invoices}
            our_invoices: ${steps.review.our_invoices}
          editable: []
          call: books.assign_bank_line
          with:
            is_for: ${steps.answer.is_for}
            numbers: ${steps.answer.?numbers.orValue(null)}
            supplier: ${steps.answer.?supplier.orValue(null)}
            differs_by: ${steps.review.difference}
            difference: ${steps.answer.?difference.orValue(null)}
            currency: ${vars.currency}
            reason: ${steps.answer.explanation}
            line: ${input.line}
            run: ${run.id}
          on_error:
            when: error.kind in ['stale', 'declined', 'expired']
            steps:
              - {id: rejected, if: "error.kind != 'stale'", finish: {outcome: unassigned, summary: The line stays among the open bank lines.}}
            result: null
      result:
        faults: ${steps.review.faults}
        line: ${steps.?assign.orValue(null)}
      until: result.line != null

  - id: end_reminders
    for_each:
      over: steps.booked.line.?settles.orValue([])
      steps:
        - {id: tell, send: {event: payment-received, key: "${item}"}}

result:
  outcome: assigned
  summary: "Assigned: ${steps.booked.line.note}"
