name: invoice-mending
description: The part of invoice-check in which accounting mends what keeps an invoice from being posted, or rejects it.

input:
  name: string
  invoice: object
  sheet: object
  supplier: {type: object, optional: true}

steps:
  - id: suppliers
    call: books.suppliers
  - id: remedy
    choices:
      supplier: {call: books.suppliers, value: id, label: name}
      expense_account: {call: books.list, with: {list: accounts}, value: code, label: name}
    ask:
      title: Invoice ${input.invoice.number} from ${input.sheet.?supplier.orValue(input.name)} cannot be posted as it is
      by: accounting
      show: ${input.sheet}
      prefill:
        name: ${input.invoice.seller.name}
        vat_id: ${input.invoice.seller.vat_id}
        iban: ${input.invoice.ibans.filter(iban, !(iban in input.?supplier.?ibans.orValue([])))[?0].orValue(null)}
      output:
        action: {type: string, enum: [add_supplier, pick_supplier, add_account, replace_account, key_in, check_again]}
        iban: {type: string, optional: true, description: For a new supplier or account. Confirm it by a route that you already know. A second person approves it.}
        supplier: {type: string, optional: true, description: "The number of the supplier that you pick. A new one gets the next number, unless you give one."}
        name: {type: string, optional: true, description: For a new supplier.}
        vat_id: {type: string, optional: true}
        expense_account: {type: string, optional: true, pattern: '^\d+$'}
    verify:
      rules:
        - field: name
          holds: result.action != 'add_supplier' || has(result.name)
          say: A new supplier needs a name.
        - field: supplier
          holds: result.action != 'add_supplier' || !steps.suppliers.exists(s, s.id == result.?supplier.orValue(''))
          say: Another supplier has this number.
        - field: supplier
          holds: result.action != 'pick_supplier' || steps.suppliers.exists(s, s.id == result.?supplier.orValue(''))
          say: Pick one of the suppliers in the list.
        - field: action
          holds: "!result.action.endsWith('_account') || has(input.supplier)"
          say: Add or pick the supplier first.
        - field: iban
          holds: "!result.action.endsWith('_account') || has(result.iban)"
          say: Give the IBAN.
        - field: iban
          holds: "!result.action.startsWith('add_') && result.action != 'replace_account' || !has(result.iban) || result.iban.isIBAN()"
          say: This IBAN has a typing error, since its check digits do not hold.

  - id: added
    if: steps.remedy.action == 'add_supplier'
    call: books.add_supplier
    with:
      id: ${steps.remedy.?supplier.orValue(null)}
      name: ${steps.remedy.name}
      vat_id: ${steps.remedy.?vat_id.orValue(null)}
      country: ${input.invoice.seller.country}
      expense_account: ${steps.remedy.?expense_account.orValue(null)}
    on_error: {when: error.kind == 'conflict', result: null}    # Someone has just added it, which the next check finds.
  - id: payee
    set: "${steps.remedy.action.endsWith('_account') ? dyn(input.supplier) : dyn(steps.?added.orValue(null))}"
  - id: account
    if: steps.payee != null && has(steps.remedy.iban)
    title: Confirm the bank account of ${steps.payee.name}
    show: ${input.sheet}
    editable: []
    call: books.set_accounts
    with:
      changes:
        - id: ${steps.payee.id}
          supplier: ${steps.payee.name}
          before: ${steps.payee.ibans}
          now: "${(steps.remedy.action == 'replace_account' ? [] : steps.payee.ibans) + [steps.remedy.iban]}"
    on_error: {when: "error.kind in ['declined', 'stale']", result: null}    # Accounting is then asked again.

  - id: form
    if: steps.remedy.action == 'key_in'
    call: invoice.form
    with: {invoice: "${input.invoice}"}
  - id: keyed
    if: has(steps.form)
    workflow: invoice-entry
    with: {name: "${input.name}", text: null, pages: [], so_far: "${steps.form}"}

result:
  supplier: "${steps.remedy.action == 'pick_supplier' ? steps.remedy.supplier : steps.?added.?id.orValue(null)}"
  invoice: ${steps.?keyed.orValue(null)}
  # What an electronic invoice states is still held against what was keyed in.
  set_aside: >-
    ${has(steps.keyed) && input.invoice.syntax != 'keyed'
    ? dyn({'reason': 'a person has keyed it in', 'total': input.invoice.lookup.total, 'ibans': input.invoice.ibans}) : null}
