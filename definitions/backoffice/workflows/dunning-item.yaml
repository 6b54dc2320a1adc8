name: dunning-item
description: Three reminders over three weeks for one item, until its payment arrives.
title: Reminders for ${input.number}
outcomes: {paid: good, unpaid: bad}

input:
  number: string

on_failure: pause

steps:
  # The branch that finishes first ends the other, even while a letter waits for approval.
  - id: race
    parallel:
      payment:
        steps:
          - id: arrives
            title: Waits for the payment of ${input.number}.
            wait: {event: payment-received, key: "${input.number}"}
          - id: paid
            finish: {outcome: paid, summary: "${input.number} is paid."}

      reminders:
        steps:
          - id: letters
            repeat:
              max: 3
              until: round == 3
              steps:
                - id: level
                  set: ${round}
                - id: opening
                  set: "${['Perhaps you have overlooked', 'We ask you again to pay', 'We will hand over for collection'][round - 1]}"
                # If the item changes before a letter is out, that is written anew.
                - id: letter
                  repeat:
                    max: 1000
                    steps:
                      - id: open
                        call: books.open_item
                        with: {number: "${input.number}"}
                      - id: settled
                        if: steps.open.paid || steps.open.amount <= 0
                        finish: {outcome: paid, summary: "${input.number} is paid."}
                      - id: deferred
                        if: steps.open.due >= run.today
                        sleep: {until: "${[steps.open.due.addDays(1), run.today.addDays(7)].min()}"}
                      - id: remind
                        if: "!has(steps.deferred)"
                        title: Approve reminder ${steps.level} to ${steps.open.customer}
                        call: books.remind
                        with:
                          item: ${input.number}
                          level: ${steps.level}
                          customer: ${steps.open.customer}
                          letter: ${steps.opening} invoice ${input.number} of ${steps.open.amount.fixed(2)} EUR, due on ${steps.open.due}.
                        guard: {call: books.open_item, with: {number: "${input.number}"}, holds: result == steps.open}
                        on_error: {when: "error.kind in ['stale', 'declined']", result: "${error.kind}"}
                    result: ${steps.?remind.orValue('stale')}
                    until: result != 'stale'
                - id: pause
                  sleep: ${vars.reminder_interval}
          - id: last_look
            call: books.open_item
            with: {number: "${input.number}"}
          - id: settled
            if: steps.last_look.paid || steps.last_look.amount <= 0
            finish: {outcome: paid, summary: "${input.number} is paid."}
          - id: unpaid
            finish: {outcome: unpaid, summary: "${input.number} is still unpaid after the reminders."}
