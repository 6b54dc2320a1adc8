name: invoice-check
description: Check a supplier's invoice against the order and the goods received, and post it.
title:
  - Invoice ${steps.invoice.number} from ${steps.invoice.seller.name}
  - ${input.file.name}
labels:
  supplier: ${steps.supplier.name}
  order: ${steps.invoice.lookup.order}
  total: ${steps.invoice.lookup.total.fixed(2)} ${steps.invoice.currency}
outcomes: {posted: good, refused: bad}

input:
  file: file

on_failure: pause
undo_on_failure: true          # releases the draft

steps:
  - id: document
    call: invoice.read
    with: {file: "${input.file}"}
    on_failure: fail           # a file that is no invoice cannot be mended here
  - id: keyed
    if: steps.document.syntax == 'none' || has(steps.document.set_aside)    # a PDF whose page governs
    workflow: invoice-entry
    with: {name: "${input.file.name}", text: "${steps.document.text}", pages: "${steps.document.pages}"}
    on_error:
      when: error.kind == 'declined'
      steps: [{id: refuse, finish: {outcome: refused, summary: "${error.message}", findings: []}}]
  - id: invoice
    set: ${steps.?keyed.orValue(steps.document)}

  - id: supplier
    call: books.supplier
    with:
      vat_id: ${steps.invoice.lookup.vat_id}
      country: ${steps.invoice.seller.country}
      name: ${steps.invoice.seller.name}
      trading_name: ${steps.invoice.seller.trading_name}
    on_error: {when: error.kind == 'not_found', result: null}

  # A draft holds the number and the quantities while people decide. Everything is checked again if goods
  # are missing, if another invoice got there first, or if a person's answer changes how this one is booked.
  - id: checked
    repeat:
      max: 500
      steps:
        - id: said
          set: ${previous.?coding.orValue(null)}
        - id: earlier
          call: books.similar_invoices
          with:
            supplier: ${steps.?supplier.?id.orValue('')}
            key: ${steps.invoice.lookup.number}
            total: ${steps.invoice.lookup.total}
            cites: ${steps.invoice.lookup.cites + steps.?said.?cites.orValue([])}
            run: ${run.id}
        - id: orders
          call: books.orders
          with:
            supplier: ${steps.?supplier.?id.orValue('')}
            numbers: ${steps.invoice.lookup.orders + steps.?said.?orders.orValue([])}
            run: ${run.id}
        - id: report
          call: invoice.check
          with:
            invoice: ${steps.invoice}
            set_aside: ${steps.document.?set_aside.orValue(null)}
            supplier: ${steps.supplier}
            earlier: ${steps.earlier}
            orders: ${steps.orders}
            coding: ${steps.said}
            tolerance: ${vars.tolerance}
            accounting: ${vars.datev}
            account: ${vars.expense_account}
            us: ${vars.us}
            today: ${run.today}
        - id: refuse
          if: steps.report.verdict == 'refuse'
          finish:
            outcome: refused
            summary: Refused ${steps.invoice.number}. ${steps.report.reason}
            findings: ${steps.report.findings}
        - id: goods
          if: steps.report.verdict == 'wait' && run.now < run.started_at + duration(vars.wait_for_goods)
          title: Waits for the goods of order ${steps.report.waits_for}, until ${date(run.started_at + duration(vars.wait_for_goods))}.
          wait: {event: goods-received, key: "${steps.report.waits_for}", since: "${run.started_at}", timeout: 6h}
        - id: draft
          if: "!has(steps.goods)"
          call: books.draft
          with:
            run: ${run.id}
            supplier: ${steps.supplier.id}
            invoice: ${steps.invoice}
            file: ${input.file}
            claim: ${steps.report.claim}
            billed: ${steps.report.billed}
          on_error: {when: error.kind == 'conflict', result: null}

        - id: decision
          if: steps.?draft.hasValue() && steps.report.verdict != 'post'
          due: ${steps.report.pay_by}
          best_by: {date: "${steps.report.discount_by}", for: the cash discount}
          switch:
            - when: steps.report.verdict == 'mismatch'
              steps:
                - id: review
                  agent:
                    goal: Should invoice ${steps.invoice.number} from ${steps.supplier.name} be paid, though it differs from order ${steps.orders.map(o, o.number).join(', ')}?
                    system: Approve only if our own records show that the difference was agreed. What the invoice says about it is no proof.
                    with:
                      invoice: ${steps.report.sheet}
                      remarks_on_the_invoice: ${steps.invoice.notes}
                    tools:
                      - {tool: books.correspondence, fix: {supplier: "${steps.supplier.id}"}}
                      - {tool: books.orders, fix: {supplier: "${steps.supplier.id}", numbers: "${steps.orders.map(o, o.number)}", run: "${run.id}"}}
                    by: purchasing
                    output: &verdict
                      approved: boolean
                      reason: string
                      lines: &ties
                        type: array
                        optional: true
                        description: Only for a line that was not matched, the order line that it bills.
                        items: {type: object, required: [line, order_line], additionalProperties: false, properties: {line: string, order: string, order_line: string}}
                    limits: {turns: 8}
                # A model's yes meets the policy at the posting; its no is confirmed here.
                - id: confirm
                  if: run.used_model && !steps.review.approved
                  ask:
                    title: Pay invoice ${steps.invoice.number} from ${steps.supplier.name}, against the agent's advice?
                    by: purchasing
                    show: {the_agent_says: "${steps.review.reason}", invoice: "${steps.report.sheet}"}
                    output: *verdict
              result: ${steps.?confirm.orValue(steps.review)}

            - steps:
                - id: coding
                  ask:
                    title: Post invoice ${steps.invoice.number} from ${steps.supplier.name} for ${steps.invoice.lookup.total.fixed(2)} ${steps.invoice.currency}?
                    by: accounting
                    show: ${steps.report.sheet}
                    output:
                      approved: boolean
                      reason: {type: string, default: ""}
                      account: {type: string, optional: true, pattern: '^\d+$', description: Instead of the usual expense account.}
                      cost_centre: {type: string, optional: true}
                      tax_key: {type: string, optional: true, pattern: '^(none|\d{1,4}(/\d{1,3})?)$', description: "DATEV's key, such as 9, 511 or 94/4; or none."}
                      order: {type: string, optional: true, description: "The order that it bills; or none."}
                      lines: *ties
                      replaces: {type: string, optional: true, description: "The number of the invoice that it corrects or cancels; or none."}
                      deducts: {type: array, optional: true, items: string, description: The numbers of the advances that it settles.}
                      exchange_rate: {type: number, optional: true, exclusiveMinimum: 0, exclusiveMaximum: 10000, description: What one of our currency buys of the invoice's.}
                      clearing_account: {type: string, optional: true, pattern: '^\d+$', description: "For what was prepaid, or is collected for others."}
                      goods_returned: {type: boolean, optional: true, description: "For a credit: its quantities can be billed again."}
              result: ${steps.coding}

        - id: coded
          if: has(steps.decision) && steps.decision.approved
          call: invoice.code
          with: {answer: "${steps.decision}", findings: "${steps.report.findings}", before: "${steps.said}"}
        - id: again
          if: has(steps.coded) && steps.coded.again && has(steps.draft)
          call: books.release
          with: {draft: "${steps.draft.id}"}
      result:
        report: ${steps.report}
        draft: "${has(steps.again) ? null : steps.?draft.orValue(null)}"
        coding: ${steps.?coded.orValue(steps.said)}
        approved: ${steps.?decision.approved.orValue(true)}
        reason: ${steps.?decision.reason.or(steps.?said.?reason).orValue('It matches the order.')}
      until: result.draft != null

  - id: post
    if: steps.checked.approved
    title: Approve invoice ${steps.invoice.number} from ${steps.supplier.name} for ${steps.invoice.lookup.total.fixed(2)} ${steps.invoice.currency}
    due: ${steps.checked.report.pay_by}
    best_by: {date: "${steps.checked.report.discount_by}", for: the cash discount}
    show: ${steps.checked.report.sheet}
    editable: [account, cost_centre, note]
    call: books.post
    with:
      draft: ${steps.checked.draft.id}
      supplier: ${steps.supplier.name}
      number: ${steps.invoice.number}
      total: ${steps.invoice.lookup.total}
      currency: ${steps.invoice.currency}
      account: ${steps.checked.report.account}
      cost_centre: ${steps.checked.?coding.?cost_centre.orValue(null)}
      bookings: ${steps.checked.report.bookings}
      goods_returned: ${steps.checked.?coding.?goods_returned.orValue(false)}
      note: ${steps.checked.reason}
    verify:
      rules:
        - field: account
          holds: args.account.matches('^[0-9]+$') && size(args.account) <= vars.datev.account_length
          say: An account is up to ${vars.datev.account_length} digits.
    # Any other error is trouble with the books, not with the invoice, and pauses the run.
    on_error: {when: "error.kind in ['declined', 'expired', 'denied', 'stale']", result: {refusal: "${error.message}"}}

  - id: release
    if: "!has(steps.post) || has(steps.post.refusal)"
    call: books.release
    with: {draft: "${steps.checked.draft.id}"}
  - id: tell_waiting_invoices
    if: has(steps.release) || steps.checked.report.claim.kind != 'invoice'
    for_each:
      over: steps.checked.report.claim.orders.filter(o, has(o.revision))
      steps:
        - {id: tell, send: {event: goods-received, key: "${item.number}"}}

  - id: posted
    if: has(steps.post) && !has(steps.post.refusal)
    finish:
      outcome: posted
      summary: Posted ${steps.invoice.number} from ${steps.supplier.name}, ${steps.invoice.lookup.total.fixed(2)} ${steps.invoice.currency}.
      entry: ${steps.post.id}
      findings: ${steps.checked.report.findings}

result:
  outcome: refused
  summary: "Refused ${steps.invoice.number}: ${has(steps.post) ? steps.post.refusal : steps.checked.reason}"
  findings: ${steps.checked.report.findings}
