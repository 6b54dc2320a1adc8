name: invoice-coding
description: The part of invoice-check in which accounting says whether an invoice is posted, and where.

input:
  sheet: object
  without_order: boolean
  before: {type: object, optional: true}

steps:
  - {id: accounts, call: books.list, with: {list: accounts}}
  - {id: cost_centres, call: books.list, with: {list: cost_centres}}
  - {id: tax_keys, call: books.list, with: {list: tax_keys}}

  - id: coding
    choices:
      account: {call: books.list, with: {list: accounts}, value: code, label: name}
      cost_centre: {call: books.list, with: {list: cost_centres}, value: code, label: name}
      tax_key: {call: books.list, with: {list: tax_keys}, value: code, label: name}
    ask:
      title: Post invoice ${input.sheet.invoice} from ${input.sheet.supplier} for ${input.sheet.total.amount.fixed(2)} ${input.sheet.total.currency}?
      by: accounting
      show: ${input.sheet}
      prefill:
        cost_centre: ${input.?before.?cost_centre.orValue(null)}
        split: "${input.sheet.findings.exists(f, f.params.?field.orValue('') == 'split') ? input.before.split : null}"
      output:
        approved: boolean
        reason: {type: string, default: ""}
        account: {type: string, optional: true, pattern: '^\d+$', description: Instead of the usual expense account.}
        cost_centre: {type: string, optional: true}
        tax_key: {type: string, optional: true, pattern: &key '^(none|\d{1,4}(/\d{1,3})?)$', description: "DATEV's key, such as 9, 511 or 94/4; or none."}
        order: {type: string, optional: true, description: "The order that it bills; or none."}
        replaces: {type: string, optional: true, description: "The number of the invoice that it corrects or cancels; or none."}
        exchange_rate: {type: number, optional: true, exclusiveMinimum: 0, exclusiveMaximum: 10000, description: What one of our currency buys of the invoice's.}
        clearing_account: {type: string, optional: true, pattern: '^\d+$', description: "For what was prepaid, or is collected for others."}
        goods_returned: {type: boolean, optional: true, description: "For a credit: its quantities can be billed again."}
        deducts: {type: array, optional: true, items: string, description: The numbers of the advances that it settles.}
        split:
          type: array
          optional: true
          description: To book it in parts. The rate is needed only if the invoice has several.
          items:
            type: object
            required: [net]
            additionalProperties: false
            properties: {net: number, account: {type: string, pattern: '^\d+$'}, cost_centre: string, tax_key: {type: string, pattern: *key}, rate: number}
        lines: {$ref: ties, optional: true}

    # A list that was never imported allows anything.
    verify:
      rules:
        - field: account
          holds: >-
            !result.approved || size(steps.accounts) == 0 || ([dyn(result)] + result.?split.orValue([])).all(part,
              !has(part.account) || steps.accounts.exists(a, a.code == part.account))
          say: Choose accounts from the list.
        - field: cost_centre
          holds: >-
            !result.approved || size(steps.cost_centres) == 0 || ([dyn(result)] + result.?split.orValue([])).all(part,
              !has(part.cost_centre) || steps.cost_centres.exists(c, c.code == part.cost_centre))
          say: Choose cost centres from the list.
        - field: tax_key
          holds: >-
            !result.approved || size(steps.tax_keys) == 0 || ([dyn(result)] + result.?split.orValue([])).all(part,
              part.?tax_key.orValue('none') == 'none' || steps.tax_keys.exists(k, k.code == part.tax_key))
          say: Choose tax keys from the list.
        - field: cost_centre
          holds: >-
            !result.approved || !input.without_order || result.?order.orValue('none') != 'none' || !steps.cost_centres.exists(c, c.owner != null)
            || has(result.cost_centre) || input.?before.?cost_centre.hasValue()
            || cel.bind(split, dyn(result).?split.or(input.?before.?split).orValue([]), size(split) > 0 && split.all(part, part.?cost_centre.hasValue()))
          say: An invoice without an order needs a cost centre, whose owner approves it.

result: ${steps.coding}
