name: bank-import
description: Read a bank statement (camt.053), and mark what it shows as paid. Importing it again changes nothing.
title: Statement ${input.file.name}
outcomes: {all_booked: good, lines_open: neutral}

input:
  file: file

on_failure: pause

steps:
  - id: statement
    call: bank.read_statement
    with: {file: "${input.file}"}
    on_failure: fail           # a file that is no statement cannot be mended here
  - id: books
    call: books.import_statement
    with: {run: "${run.id}", lines: "${steps.statement.lines}", currency: "${vars.currency}"}

  - id: end_reminders
    for_each:
      over: steps.books.settles
      steps:
        - {id: tell, send: {event: payment-received, key: "${item}"}}

  # A line that matches nothing exactly gets a run of its own, once.
  - id: open_lines
    for_each:
      over: steps.books.open
      parallel: 8
      steps:
        - id: start
          workflow: {name: bank-line, id: "bank-${item}", detach: true}
          with: {line: "${item}"}

result:
  outcome: "${size(steps.books.open) == 0 ? 'all_booked' : 'lines_open'}"
  summary: "Lines: ${size(steps.statement.lines)}. Matched: ${steps.books.matched}. Imported before: ${steps.books.known}. To be assigned: ${size(steps.books.open)}."
  settled: ${steps.books.settles}
  came_back: "${steps.books.returned.map(l, {'day': l.day, 'name': l.name, 'amount': l.amount, 'currency': l.currency, 'purpose': l.purpose, 'reason': l.returned})}"
  warnings: ${steps.statement.warnings}
