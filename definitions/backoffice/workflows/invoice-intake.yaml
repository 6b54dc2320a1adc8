name: invoice-intake
description: Take the invoices out of a mail (.eml) or a ZIP archive, and start a check of each.
title:
  - Mail from ${steps.mail.from.address}, ${steps.mail.subject}
  - ${input.file.name}
outcomes: {passed_on: good}

input:
  file: file

on_failure: pause

steps:
  - id: mail
    if: input.file.name.lowerAscii().endsWith('.eml')
    call: eml.unpack
    with: {file: "${input.file}"}
    on_error: {when: "error.kind in ['invalid', 'limit']", result: null}

  # Archives and forwarded mails are opened, three deep. One that cannot be opened stays as it is.
  - id: unpacked
    repeat:
      max: 3
      until: round == 3 || !result.exists(f, f.name.matches('(?i)[.](zip|eml)$'))
      steps:
        - id: opened
          for_each:
            over: "round > 1 ? previous : steps.?mail.?attachments.orValue([input.file])"
            steps:
              - {id: zip, if: "item.name.matches('(?i)[.]zip$')", call: zip.unpack, with: {file: "${item}"}}
              - {id: eml, if: "item.name.matches('(?i)[.]eml$')", call: eml.unpack, with: {file: "${item}"}}
            result: "${has(steps.zip) ? steps.zip.map(entry, entry.file) : has(steps.eml) ? steps.eml.attachments : [item]}"
            on_error: {when: "error.kind in ['invalid', 'limit']", result: ["${item}"]}
      result: ${steps.opened.flatten()}

  - id: invoices
    call: invoice.sort
    with: {files: "${steps.unpacked}"}

  - id: nothing
    if: size(steps.invoices) == 0
    ask:
      title: No invoice was found in ${input.file.name}. Check it as one all the same?
      by: accounting
      output: {approved: boolean, reason: {type: string, default: ""}}
  - id: set_aside
    if: has(steps.nothing) && !steps.nothing.approved
    finish: {outcome: no_invoice, summary: "It holds no invoice: ${steps.nothing.reason}", runs: []}

  - id: checks
    for_each:
      over: "size(steps.invoices) > 0 ? steps.invoices : [{'file': input.file, 'attachments': []}]"
      steps:
        - id: start
          workflow: {name: invoice-check, id: "${run.id}-${index + 1}", detach: true}
          with:
            file: ${item.file}
            attachments: "${item.attachments + (item.file == input.file ? [] : [input.file])}"
            sender: ${steps.?mail.?reply_to.?address.orValue(null)}
      result: ${steps.start.id}

result:
  outcome: passed_on
  summary: "Invoices passed on to be checked: ${size(steps.checks)}."
  runs: ${steps.checks}
