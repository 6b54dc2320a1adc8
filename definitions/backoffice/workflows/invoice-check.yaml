name: invoice-check
description: Check a supplier's invoice against the order and the goods received, and post it.
title:
  - Invoice ${steps.checked.invoice.number} from ${steps.checked.report.sheet.supplier}
  - Invoice ${steps.first.number} from ${steps.first.seller.name}
  - ${input.file.name}
labels:
  order: ${steps.first.lookup.order}
  total: "${steps.?checked.?invoice.orValue(steps.first).lookup.total.fixed(2)} ${steps.?checked.?invoice.orValue(steps.first).currency}"
outcomes: {posted: good, refused: bad}

input:
  file: file
  attachments: {type: array, items: file, optional: true, description: What came with it.}
  sender: {type: string, optional: true, description: The mail address that hears of a rejection.}

on_failure: pause
undo_on_failure: true          # releases the draft

steps:
  - id: document
    call: invoice.read
    with: {file: "${input.file}", lenient: true}
  - id: unread
    if: steps.document.syntax == 'none' || has(steps.document.set_aside)    # its page governs
    call: books.note_arrival
    with: {run: "${run.id}", state: received, day: "${run.today}", file: "${input.file}"}
  - id: keyed
    if: has(steps.unread)
    workflow: invoice-entry
    with: {name: "${input.file.name}", text: "${steps.document.text}", pages: "${steps.document.pages}", doubt: "${steps.document.?unreadable.orValue(null)}"}
    on_error:
      when: error.kind == 'declined'
      steps:
        - id: rejection
          workflow: invoice-rejection
          with: {file: "${input.file}", sender: "${input.?sender.orValue(null)}", decision: "${error.message}"}
        - id: refuse
          finish: {outcome: refused, summary: "${error.message}", findings: [], letter: "${steps.rejection}"}
  - id: first
    set: ${steps.?keyed.orValue(steps.document)}

  # A draft holds the number and the quantities while people decide. Everything is checked again if goods are
  # missing, if another invoice got there first, or if a person has mended something or changed how it is booked.
  - id: checked
    repeat:
      max: 500
      steps:
        - id: invoice
          set: ${previous.?invoice.orValue(steps.first)}
        - id: said
          set: ${previous.?coding.orValue(null)}
        - id: supplier
          call: books.supplier
          with:
            id: ${previous.?picked.orValue(null)}
            vat_id: ${steps.invoice.lookup.vat_id}
            country: ${steps.invoice.seller.country}
            name: ${steps.invoice.seller.name}
            trading_name: ${steps.invoice.seller.trading_name}
          on_error: {when: error.kind == 'not_found', result: null}
        - id: earlier
          call: books.similar_invoices
          with:
            supplier: &supplier ${steps.?supplier.?id.orValue('')}
            key: ${steps.invoice.lookup.number}
            total: ${steps.invoice.lookup.total}
            cites: ${steps.invoice.lookup.cites + steps.?said.?cites.orValue([])}
            run: ${run.id}
        - id: orders
          call: books.orders
          with: {supplier: *supplier, numbers: "${steps.invoice.lookup.orders + steps.?said.?orders.orValue([])}", run: "${run.id}"}
        - id: history
          call: books.history
          with: {supplier: *supplier, seller: "${steps.invoice.seller.name}", number: "${steps.invoice.number}", file: "${input.file}", run: "${run.id}"}
        - id: report
          call: invoice.check
          with:
            invoice: ${steps.invoice}
            set_aside: ${previous.?set_aside.or(steps.document.?set_aside).orValue(null)}
            supplier: ${steps.supplier}
            earlier: ${steps.earlier}
            orders: ${steps.orders}
            history: ${steps.history}
            coding: ${steps.said}
            tolerance: ${vars.tolerance}
            accounting: ${vars.datev}
            account: ${vars.expense_account}
            us: ${vars.us}
            today: ${run.today}

        - id: register
          if: steps.report.verdict in ['refuse', 'wait'] && previous.?report.?verdict.orValue('') != 'wait' || steps.report.is_copy
          call: books.note_arrival
          with:
            run: ${run.id}
            state: "${steps.report.is_copy ? 'duplicate' : 'received'}"
            day: ${run.today}
            file: ${input.file}
            supplier: *supplier
            seller: ${steps.invoice.seller.name}
            number: ${steps.invoice.number}
            order: ${steps.invoice.lookup.order}
            total: ${steps.invoice.lookup.total}
            currency: ${steps.invoice.currency}
            reason: ${steps.report.reason}
        - id: refuse
          if: steps.report.is_copy
          finish:
            outcome: refused
            summary: Refused ${steps.invoice.number}. ${steps.report.reason}
            findings: ${steps.report.findings}

        - id: mended
          if: steps.report.verdict == 'refuse'
          due: ${steps.report.pay_by}
          best_by: &discount {date: "${steps.report.discount_by}", for: the cash discount}
          workflow: invoice-mending
          with: {name: "${input.file.name}", invoice: "${steps.invoice}", sheet: "${steps.report.sheet}", supplier: "${steps.supplier}"}
          on_error: {when: error.kind == 'declined', result: {refusal: "${error.message}"}}
        - id: goods
          if: steps.report.verdict == 'wait' && run.now < run.started_at + duration(vars.wait_for_goods)
          title: Waits for the goods of order ${steps.report.waits_for}, until ${date(run.started_at + duration(vars.wait_for_goods))}.
          wait: {event: goods-received, key: "${steps.report.waits_for}", since: "${run.started_at}", timeout: 6h}
        - id: draft
          if: "!has(steps.mended) && !has(steps.goods)"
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
          best_by: *discount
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
                      lines: {$ref: ties, optional: true}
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
                - id: answer
                  workflow: invoice-coding
                  with: {sheet: "${steps.report.sheet}", without_order: "${steps.report.without_order}", before: "${steps.said}"}
              result: ${steps.answer}

        - id: coded
          if: has(steps.decision) && steps.decision.approved
          call: invoice.code
          with: {answer: "${steps.decision}", findings: "${steps.report.findings}", before: "${steps.said}"}
        - id: again
          if: has(steps.coded) && steps.coded.again && has(steps.draft)
          call: books.release
          with: {draft: "${steps.draft.id}"}
      result:
        invoice: ${steps.?mended.?invoice.orValue(steps.invoice)}
        set_aside: ${steps.?mended.?set_aside.or(previous.?set_aside).orValue(null)}
        picked: ${steps.?mended.?supplier.or(previous.?picked).orValue(null)}
        supplier: ${steps.supplier}
        report: ${steps.report}
        draft: "${has(steps.again) ? null : steps.?draft.orValue(null)}"
        coding: ${steps.?coded.orValue(steps.said)}
        refusal: "${has(steps.decision) && !steps.decision.approved ? steps.decision.reason : steps.?mended.?refusal.orValue(null)}"
      until: result.draft != null || result.refusal != null

  - id: owners
    if: steps.checked.refusal == null && steps.checked.report.without_order
    due: ${steps.checked.report.pay_by}
    best_by: &discount_after {date: "${steps.checked.report.discount_by}", for: the cash discount}
    workflow: invoice-owners
    with: {sheet: "${steps.checked.report.sheet}", bookings: "${steps.checked.report.bookings}", cost_centre: "${steps.checked.?coding.?cost_centre.orValue(null)}"}

  - id: post
    if: steps.checked.refusal == null && !steps.?owners.?refusal.hasValue()
    title: Approve invoice ${steps.checked.invoice.number} from ${steps.checked.supplier.name} for ${steps.checked.invoice.lookup.total.fixed(2)} ${steps.checked.invoice.currency}
    due: ${steps.checked.report.pay_by}
    best_by: *discount_after
    show: ${steps.checked.report.sheet}
    editable: [account, cost_centre, note]
    choices:
      account: {call: books.list, with: {list: accounts}, value: code, label: name}
      cost_centre: {call: books.list, with: {list: cost_centres}, value: code, label: name}
    call: books.post
    with:
      supplier: ${steps.checked.supplier.name}
      number: ${steps.checked.invoice.number}
      total: ${steps.checked.invoice.lookup.total}
      currency: ${steps.checked.invoice.currency}
      account: ${steps.checked.report.account}
      cost_centre: ${steps.checked.?coding.?cost_centre.orValue(null)}
      bookings: ${steps.checked.report.bookings}
      goods_returned: ${steps.checked.?coding.?goods_returned.orValue(false)}
      note: ${steps.checked.?coding.?reason.orValue('It matches the order.')}
      draft: ${steps.checked.draft.id}
    verify:
      rules:
        - field: account
          holds: args.account.matches('^[0-9]+$') && size(args.account) <= vars.datev.account_length
          say: An account is up to ${vars.datev.account_length} digits.
    # Any other error is trouble with the books, not with the invoice, and pauses the run.
    on_error: {when: "error.kind in ['declined', 'expired', 'denied', 'stale']", result: {refusal: "${error.message}"}}

  - id: refusal
    set: ${steps.checked.?refusal.or(steps.?owners.?refusal).or(steps.?post.?refusal).orValue(null)}
  - id: release
    if: steps.refusal != null && steps.checked.draft != null
    call: books.release
    with: {draft: "${steps.checked.draft.id}"}
  - id: tell_waiting_invoices
    if: has(steps.release) || steps.checked.report.claim.kind != 'invoice'
    for_each:
      over: steps.checked.report.claim.orders.filter(o, has(o.revision))
      steps:
        - {id: tell, send: {event: goods-received, key: "${item.number}"}}

  - id: posted
    if: steps.refusal == null && has(steps.post)
    finish:
      outcome: posted
      summary: Posted ${steps.checked.invoice.number} from ${steps.checked.supplier.name}, ${steps.checked.invoice.lookup.total.fixed(2)} ${steps.checked.invoice.currency}.
      entry: ${steps.post.id}
      findings: ${steps.checked.report.findings}

  - id: rejection
    workflow: invoice-rejection
    with:
      file: ${input.file}
      sender: ${input.?sender.orValue(null)}
      decision: ${steps.refusal}
      supplier: ${steps.checked.?supplier.?id.orValue(null)}
      invoice: ${steps.checked.invoice}

result:
  outcome: refused
  summary: "Refused ${steps.checked.invoice.number}: ${steps.refusal}"
  findings: ${steps.checked.report.findings}
  letter: ${steps.rejection}
