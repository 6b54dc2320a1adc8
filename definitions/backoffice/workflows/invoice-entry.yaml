name: invoice-entry
description: The part of invoice-check that reads a PDF's page or a scan, by a model or, failing that, by a person.

input:
  name: string
  text: {type: [string, "null"]}
  pages: {type: array, items: file}
  doubt: {type: string, optional: true, description: Why the file cannot be read.}
  so_far: {type: object, optional: true, description: What the form holds at first.}

steps:
  - id: reading
    if: "!has(input.doubt) && !has(input.so_far)"
    title: Key in the invoice ${input.name}
    choices: &suppliers
      seller_name: {call: books.suppliers, value: name, label: id}
    model:
      prompt: Key in the invoice ${input.name}. Copy what it states, work nothing out, and leave out what it does not state.
      with: {text: "${input.text}", pages: "${input.pages}"}
      by: accounting
      output: &entry
        number: {type: string, minLength: 1}
        issue_date: date
        seller_name: string
        currency: {type: string, pattern: "^[A-Z]{3}$"}
        net_total: number
        tax_total: number
        gross_total: number
        credit: {type: boolean, optional: true, description: It is a credit note.}
        advance: {type: boolean, optional: true, description: It asks for an advance payment.}
        correction: {type: boolean, optional: true, description: It replaces an earlier invoice.}
        refers_to: {type: string, optional: true, description: "The number of the invoice that it corrects, credits or deducts."}
        prepaid: {type: number, optional: true, description: What it deducts from the gross total as paid before.}
        direct_debit: {type: boolean, optional: true, description: The seller collects the money.}
        seller_country: {type: string, optional: true, pattern: "^[A-Z]{2}$"}
        seller_vat_id: {type: string, optional: true}
        seller_address: {type: string, optional: true}
        buyer_name: {type: string, optional: true}
        buyer_vat_id: {type: string, optional: true}
        buyer_address: {type: string, optional: true}
        iban: {type: string, optional: true}
        order_reference: {type: string, optional: true}
        supply_date: {type: date, optional: true}
        due_date: {type: date, optional: true}
        taxes:
          type: array
          optional: true
          description: "A rate of 0 has a category: K for an intra-Community supply, AE for reverse charge, E if exempt."
          items:
            type: object
            required: [rate, base, amount]
            additionalProperties: false
            properties: {rate: number, base: number, amount: number, category: {type: string, enum: [S, K, AE, E, Z, O, G]}, exemption: string}
        lines:
          type: array
          optional: true
          description: With freight and rebates, so that they add up to the net total.
          items: {type: object, required: [name, quantity, net], additionalProperties: false, properties: {name: string, article: string, quantity: number, net: number}}
    # A person hears of a slip while the form is still filled in. A model, which only does the first reading, is not asked to make sums fit.
    verify: &sums_hold
      rules:
        - field: gross_total
          holds: >-
            (result.net_total + result.tax_total - result.gross_total).abs() <= vars.tolerance.rounding
            || run.used_model && !has(input.doubt) && !has(input.so_far) && !('reading' in steps)
          say: Net and tax make ${(result.net_total + result.tax_total).fixed(2)} ${result.currency}, which is not the gross total.
        - field: net_total
          holds: >-
            !has(result.lines) || (result.lines.map(line, line.net).sum() - result.net_total).abs() <= vars.tolerance.rounding
            || run.used_model && !has(input.doubt) && !has(input.so_far) && !('reading' in steps)
          say: The lines add up to ${result.lines.map(line, line.net).sum().fixed(2)} ${result.currency}, which is not the net total.
    on_error: {when: "error.kind in ['rejected', 'not_found', 'invalid', 'unavailable', 'timeout', 'rate_limited']", result: null}

  - id: read
    if: has(steps.reading) && steps.reading != null
    call: invoice.enter
    with: {entry: "${steps.reading}", text: "${input.text}", tolerance: "${vars.tolerance}"}
  - id: sound
    if: has(steps.read) && size(steps.read.doubts) == 0
    finish: ${steps.read}

  - id: keyed
    choices: *suppliers
    ask:
      title: Key in the invoice ${input.name}
      by: accounting
      show: {doubts: "${has(steps.read) ? dyn(steps.read.doubts) : dyn(has(input.so_far) ? [] : [input.?doubt.orValue('The model failed.')])}"}
      prefill: "${has(steps.reading) && steps.reading != null ? dyn(steps.reading) : input.?so_far.orValue(null)}"
      output: *entry
    verify: *sums_hold
  - id: entered
    call: invoice.enter
    with: {entry: "${steps.keyed}", text: "${input.text}", tolerance: "${vars.tolerance}"}

result: ${steps.entered}
