name: period-closing
description: Close a month, and all before it. What is posted for it later is booked in the next open month.
title: Closing of ${input.period}
outcomes: {closed: good, unchanged: bad}

input:
  period: {type: string, pattern: '^\d{4}-(0[1-9]|1[0-2])$', description: "The month, such as 2026-11."}

steps:
  - id: review
    call: books.review_closing
    with: {period: "${input.period}", day: "${run.today}"}
  - id: closed_before
    if: steps.review.closed
    finish: {outcome: closed, summary: "The month ${input.period} was closed before.", findings: []}
  - id: too_early
    if: size(steps.review.obstacles) > 0
    finish: {outcome: unchanged, summary: "The month ${input.period} cannot be closed yet.", findings: "${steps.review.obstacles}"}

  - id: close
    title: Approve the closing of ${input.period}
    show:
      later_postings_go_to: ${steps.review.open_from}
      still_being_checked: ${steps.review.undecided}
    editable: []
    call: books.close_period
    with: {period: "${input.period}", day: "${run.today}", run: "${run.id}"}
    on_error:
      when: error.kind in ['stale', 'declined', 'expired']
      steps:
        - id: overtaken
          if: error.kind == 'stale'
          finish: {outcome: unchanged, summary: "More was posted for ${input.period} meanwhile. Export that, and close the month again.", findings: []}
        - id: rejected
          finish: {outcome: unchanged, summary: "The month ${input.period} stays open.", findings: []}

result:
  outcome: closed
  summary: The month ${input.period} is closed.
  findings: []
