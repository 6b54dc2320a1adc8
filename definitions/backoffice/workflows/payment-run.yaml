name: payment-run
description: Propose the payments that are due, and make a SEPA file of them once a controller has approved.
title: Payment run of ${run.today}
labels:
  total: ${steps.round.proposal.total.fixed(2)} EUR
  payment_file: ${steps.round.file.id}
outcomes: {file_made: good, nothing_due: neutral, rejected: bad}

input:
  until: {type: date, optional: true, description: "Pay what falls due, or loses its cash discount, by this day. By default a week from today."}

on_failure: pause

steps:
  # If anything changes before the approval, be it an invoice, an account or a discount, all is proposed and approved anew.
  - id: round
    repeat:
      max: 100
      steps:
        - id: day
          set: "${run.today.isWorkday() ? run.today : run.today.addWorkdays(1)}"
        - id: proposal
          call: books.propose_payments
          with:
            our_account: ${vars.bank_account}
            day: ${steps.day}
            until: ${input.?until.orValue(run.today.addDays(7))}
        - id: warnings
          set: >-
            ${steps.proposal.unconfirmed == 0 ? [] :
              ['Older invoices are left out until you say which of them are paid, with the workflow payment-cutover: ' + string(steps.proposal.unconfirmed) + '.']}
        - id: list
          if: size(steps.proposal.transfers) > 0
          call: sheet.write
          with:
            name: payments.xlsx
            rows: ${steps.proposal.invoices}
            columns: [supplier, invoice, due, owed, discount_percent, discount_until, discount, amount, entry]

        - id: file
          if: size(steps.proposal.transfers) > 0
          title: Approve payments of ${steps.proposal.total.fixed(2)} EUR
          best_by: {date: "${steps.proposal.good_until}", for: the cash discount}
          show:
            cash_discounts: {amount: "${steps.proposal.discounts}", currency: EUR}
            left_out: ${steps.proposal.left_out}
            warnings: ${steps.warnings}
            full_list: "${size(steps.proposal.invoices) > 200 ? steps.?list.orValue(null) : null}"   # more than a page shows
          editable: []
          call: books.make_payment_file
          with:
            total: ${steps.proposal.total}
            currency: EUR
            pay_on: ${steps.day}
            our_account: ${vars.bank_account}
            transfers: ${steps.proposal.transfers}
            invoices: ${steps.proposal.invoices}
            run: ${run.id}
          guard: {holds: "steps.proposal.good_until == null || steps.proposal.good_until >= (run.today.isWorkday() ? run.today : run.today.addWorkdays(1))"}
          on_error:
            when: error.kind in ['stale', 'declined', 'expired']
            steps:
              - id: rejected
                if: error.kind != 'stale'
                finish: {outcome: rejected, summary: "The payments were not approved, and nothing is paid.", left_out: [], warnings: [], files: []}
            result: null
      result:
        proposal: ${steps.proposal}
        warnings: ${steps.warnings}
        list: ${steps.?list.orValue(null)}
        file: ${steps.?file.orValue(null)}
      until: result.file != null || size(result.proposal.transfers) == 0

  - id: settle
    if: steps.round.proposal.unowed > 0
    call: books.settle_unowed

  - id: nothing
    if: steps.round.file == null
    finish:
      outcome: nothing_due
      summary: "There is nothing to pay. Left out: ${size(steps.round.proposal.left_out) + steps.round.proposal.unconfirmed}."
      left_out: ${steps.round.proposal.left_out}
      warnings: ${steps.round.warnings}
      files: []

  - id: sepa
    call: books.sepa_file
    with: {file: "${steps.round.file.id}", not_before: "${run.today}"}

result:
  outcome: file_made
  summary: "Give ${steps.sepa.name} to the bank. It pays ${steps.round.proposal.total.fixed(2)} EUR. Left out: ${size(steps.round.proposal.left_out) + steps.round.proposal.unconfirmed}."
  payment_file: ${steps.round.file.id}
  files: ["${steps.sepa}", "${steps.round.list}"]
  transfers: ${steps.round.proposal.transfers}
  left_out: ${steps.round.proposal.left_out}
  warnings: ${steps.round.warnings}
