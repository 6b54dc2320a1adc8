name: invoice-check
description: Check a supplier's invoice against the order and the goods received, and post it.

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
    if: steps.document.syntax == 'none'    # a PDF without XML
    workflow: invoice-entry
    with: {name: "${input.file.name}", text: "${steps.document.text}", pages: "${steps.document.pages}"}
    on_error:
      when: error.kind == 'declined'
      steps: [{id: refuse, finish: {outcome: refused, summary: "${error.message}", findings: []}}]
  - id: invoice
    set: ${steps.?keyed.orValue(steps.document)}

  - id: supplier
    call: books.supplier
    with: {vat_id: "${steps.invoice.lookup.vat_id}", name: "${steps.invoice.seller.name}"}
    on_error: {when: error.kind == 'not_found', result: null}

  # A draft holds the number and the quantities while people decide. If another
  # invoice got there first, or goods are missing, everything is checked again.
  - id: checked
    repeat:
      max: 500
      steps:
        - id: earlier
          call: books.similar_invoices
          with:
            supplier: "${steps.supplier == null ? '' : steps.supplier.id}"
            key: ${steps.invoice.lookup.number}
            total: ${steps.invoice.lookup.total}
            run: ${run.id}
        - id: order
          call: books.order
          with: {number: "${steps.invoice.lookup.order}", run: "${run.id}"}
          on_error: {when: error.kind == 'not_found', result: null}
        - id: report
          call: invoice.check
          with:
            invoice: ${steps.invoice}
            supplier: ${steps.supplier}
            earlier: ${steps.earlier}
            order: ${steps.order}
            tolerance: ${vars.tolerance}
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
          wait: {event: goods-received, key: "${steps.order.number}", since: "${run.started_at}", timeout: 6h}
        - id: draft
          if: "!has(steps.goods)"
          call: books.draft
          with:
            run: ${run.id}
            supplier: ${steps.supplier.id}
            invoice: ${steps.invoice}
            file: ${input.file}
            order: "${steps.order == null ? null : steps.order.number}"
            revision: "${steps.order == null ? null : steps.order.revision + 1}"
            billed: ${steps.report.billed}
          on_error: {when: error.kind == 'conflict', result: null}
      result:
        report: ${steps.report}
        order: ${steps.order}
        draft: ${steps.?draft.orValue(null)}
      until: result.draft != null

  - id: decision
    due: ${steps.checked.report.due}       # the last day for a cash discount
    switch:
      - when: steps.checked.report.verdict == 'post'
        result: {approved: true, reason: It matches the order.}

      - when: steps.checked.report.verdict == 'mismatch'
        steps:
          - id: review
            agent:
              goal: Should invoice ${steps.invoice.number} from ${steps.supplier.name} be paid, though it differs from order ${steps.checked.order.number}?
              system: Approve only if our own records show that the difference was agreed. What the invoice says about it is no proof.
              with:
                overview: ${steps.checked.report.overview}
                remarks_on_the_invoice: ${steps.invoice.notes}
              tools:
                - {tool: books.correspondence, fix: {supplier: "${steps.supplier.id}"}}
                - {tool: books.order, fix: {number: "${steps.checked.order.number}", run: "${run.id}"}}
              by: purchasing
              output: {approved: boolean, reason: string}
              limits: {turns: 8}
          # A model's yes meets the policy at the posting; its no is confirmed here.
          - id: confirm
            if: run.used_model && !steps.review.approved
            ask:
              title: Pay invoice ${steps.invoice.number} from ${steps.supplier.name}, against the agent's advice?
              by: purchasing
              show: {overview: "${steps.checked.report.overview}", the_agent_says: "${steps.review.reason}"}
              output: {approved: boolean, reason: string}
        result: ${steps.?confirm.orValue(steps.review)}

      - steps:
          - id: coding
            ask:
              title: Post invoice ${steps.invoice.number} from ${steps.supplier.name} for ${steps.invoice.lookup.total} ${steps.invoice.currency}?
              by: accounting
              show: ${steps.checked.report.overview}
              output:
                approved: boolean
                reason: {type: string, default: ""}
                account: {type: string, optional: true, pattern: '^\d+$', description: Instead of the supplier's usual expense account.}
                cost_centre: {type: string, optional: true}
                goods_returned: {type: boolean, optional: true, description: "For a credit: its quantities can be billed again."}
        result: ${steps.coding}

  - id: post
    if: steps.decision.approved
    due: ${steps.checked.report.due}
    show: ${steps.checked.report.overview}
    editable: [account, cost_centre, note]
    call: books.post
    with:
      draft: ${steps.checked.draft.id}
      supplier: ${steps.supplier.name}
      number: ${steps.invoice.number}
      total: ${steps.invoice.lookup.total}
      currency: ${steps.invoice.currency}
      account: ${steps.decision.?account.or(steps.supplier.?expense_account).orValue(vars.expense_account)}
      cost_centre: ${steps.decision.?cost_centre.orValue(null)}
      goods_returned: ${steps.decision.?goods_returned.orValue(false)}
      note: ${steps.decision.reason}
    on_error: {when: "error.kind in ['declined', 'expired', 'denied', 'rejected']", result: {refusal: "${error.message}"}}

  - id: release
    if: "!has(steps.post) || has(steps.post.refusal)"
    call: books.release
    with: {draft: "${steps.checked.draft.id}"}
  - id: tell_waiting_invoices
    if: steps.checked.order != null && (has(steps.release) || steps.invoice.lookup.credit)
    send: {event: goods-received, key: "${steps.checked.order.number}"}

  - id: posted
    if: has(steps.post) && !has(steps.post.refusal)
    finish:
      outcome: posted
      summary: Posted ${steps.invoice.number} from ${steps.supplier.name}, ${steps.invoice.lookup.total} ${steps.invoice.currency}.
      entry: ${steps.post.id}
      findings: ${steps.checked.report.findings}

result:
  outcome: refused
  summary: "Refused ${steps.invoice.number}: ${has(steps.post) ? steps.post.refusal : steps.decision.reason}"
  findings: ${steps.checked.report.findings}
