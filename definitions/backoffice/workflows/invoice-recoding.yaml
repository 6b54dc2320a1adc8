name: invoice-recoding
description: Change the account, the cost centre or the tax key of a posted invoice, or split it, before it is exported.
title:
  - Recoding of invoice ${steps.posting.invoice} from ${steps.posting.supplier}
  - Recoding of an invoice
outcomes: {recoded: good, unchanged: bad}

input:
  invoice: {type: string, optional: true, description: Its number.}
  reason: {type: string, minLength: 1}
  supplier: {type: string, optional: true, description: Needed only if several have used that number.}
  entry: {type: integer, optional: true, description: In place of the number.}

steps:
  - id: posting
    call: books.review_recoding
    with:
      invoice: ${input.?invoice.orValue(null)}
      supplier: ${input.?supplier.orValue(null)}
      entry: ${input.?entry.orValue(null)}
      accounting: ${vars.datev}

  # A change that cannot be booked is handed back with the reason. So is one that another has overtaken.
  - id: recoded
    repeat:
      max: 50
      steps:
        - id: now
          call: books.review_recoding
          with: {entry: "${steps.posting.entry}", accounting: "${vars.datev}"}
        - id: too_late
          if: size(steps.now.obstacles) > 0
          finish: {outcome: unchanged, summary: "Invoice ${steps.posting.invoice} cannot be recoded.", findings: "${steps.now.obstacles}"}

        - id: change
          choices:
            account: {call: books.list, with: {list: accounts}, value: code, label: name}
            cost_centre: {call: books.list, with: {list: cost_centres}, value: code, label: name}
            tax_key: {call: books.list, with: {list: tax_keys}, value: code, label: name}
          ask:
            title: How should invoice ${steps.posting.invoice} from ${steps.posting.supplier} be booked?
            by: accounting
            show:
              findings: ${previous.?faults.orValue([])}
              reason: ${input.reason}
              net: {amount: "${steps.now.net}", currency: "${steps.now.currency}"}
              total: {amount: "${steps.now.total}", currency: "${steps.now.currency}"}
              booked_so_far: ${steps.now.before}
              original: ${steps.now.file}
            prefill: ${previous.?change.orValue({})}
            output:
              account: {type: string, optional: true, pattern: '^\d+$', description: What you leave empty stays as it is.}
              cost_centre: {type: string, optional: true}
              tax_key: {type: string, optional: true, pattern: &key '^(none|\d{1,4}(/\d{1,3})?)$', description: "DATEV's key, such as 9, 511 or 94/4; or none."}
              exchange_rate: {type: number, optional: true, exclusiveMinimum: 0, exclusiveMaximum: 10000, description: What one of our currency buys of the invoice's.}
              split:
                type: array
                optional: true
                description: To book it in parts. The rate is needed only if the invoice has several.
                items:
                  type: object
                  required: [net]
                  additionalProperties: false
                  properties: {net: number, account: {type: string, pattern: '^\d+$'}, cost_centre: string, tax_key: {type: string, pattern: *key}, rate: number}
          on_error:
            when: error.kind in ['declined', 'expired']
            steps:
              - {id: given_up, finish: &unchanged {outcome: unchanged, summary: "Invoice ${steps.posting.invoice} stays as it is.", findings: []}}

        - id: review
          call: books.review_recoding
          with: {entry: "${steps.posting.entry}", change: "${steps.change}", accounting: "${vars.datev}"}
        - id: recode
          if: size(steps.review.faults) + size(steps.review.obstacles) == 0
          title: Approve the recoding of invoice ${steps.posting.invoice} from ${steps.posting.supplier}
          show:
            date: ${steps.review.date}
            total: {amount: "${steps.review.total}", currency: "${steps.review.currency}"}
            original: ${steps.review.file}
          editable: []
          call: books.recode
          with:
            reason: ${input.reason}
            booked_so_far: ${steps.review.before}
            booked_anew: ${steps.review.after}
            entry: ${steps.posting.entry}
            run: ${run.id}
          on_error:
            when: error.kind in ['stale', 'declined', 'expired']
            steps:
              - {id: rejected, if: "error.kind != 'stale'", finish: *unchanged}
            result: null
      result:
        change: ${steps.change}
        faults: ${steps.review.faults}
        done: ${steps.?recode.hasValue()}
        bookings: ${steps.review.after}
      until: result.done

result:
  outcome: recoded
  summary: "Invoice ${steps.posting.invoice} is recoded: ${input.reason}"
  findings: []
  bookings: ${steps.recoded.bookings}
