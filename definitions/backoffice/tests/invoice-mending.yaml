workflow: invoice-mending

cases:
  - name: a second person confirms the account of a new supplier
    input:
      name: M-11.xml
      sheet: {}
      invoice: {number: M-11, seller: {name: Hofmann Immobilien, vat_id: null, country: DE}, ibans: [DE89370400440532013000]}
    decisions:
      - {action: answer, by: anna, roles: [accounting], input: {action: add_supplier, name: Hofmann Immobilien, iban: DE89370400440532013000}}
      - {action: approve, by: ben, roles: [controller]}
    expect:
      - result.supplier != null
      - effects.map(e, e.tool) == ['books.add_supplier', 'books.set_accounts']
