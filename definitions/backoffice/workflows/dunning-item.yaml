name: dunning-item
description: Three reminders over three weeks for one item, until its payment arrives.

input:
  number: string

steps:
  - id: item
    call: books.open_item
    with: {number: "${input.number}"}

  # The branch that finishes first ends the other, even while a letter waits for approval.
  - id: race
    parallel:
      payment:
        steps:
          - id: arrives
            wait: {event: payment-received, key: "${input.number}"}
          - id: paid
            finish: {outcome: paid, summary: "${input.number} is paid."}

      reminders:
        steps:
          - id: letters
            for_each:
              over: "['Perhaps you have overlooked', 'We ask you again to pay', 'We will hand over for collection']"
              as: opening
              steps:
                - id: remind
                  call: books.remind
                  with:
                    item: ${input.number}
                    level: ${index + 1}
                    customer: ${steps.item.customer}
                    letter: ${opening} invoice ${input.number} of ${steps.item.amount.fixed(2)} EUR, due on ${steps.item.due}.
                  guard: {call: books.open_item, with: {number: "${input.number}"}, holds: "!result.paid"}
                  on_error:
                    when: error.kind in ['stale', 'declined']
                    steps:
                      - id: paid_meanwhile
                        if: error.kind == 'stale'
                        finish: {outcome: paid, summary: "${input.number} is paid."}
                - id: pause
                  sleep: ${vars.reminder_interval}
          - id: last_look
            call: books.open_item
            with: {number: "${input.number}"}
          - id: over
            finish:
              outcome: "${steps.last_look.paid ? 'paid' : 'unpaid'}"
              summary: "${input.number} is ${steps.last_look.paid ? 'paid' : 'still unpaid after the reminders'}."
