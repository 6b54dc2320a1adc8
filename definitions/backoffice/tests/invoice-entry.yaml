workflow: invoice-entry

cases:
  - name: a reading that adds up needs no person
    input: &input
      name: cleaning.pdf
      pages: []
      text: Glanzklar Gebäudedienste GmbH. Invoice G-77 of 2026-11-30. Net 400.00 EUR, VAT 76.00 EUR, total 476.00 EUR.
    model:
      - answer: &right {number: G-77, issue_date: 2026-11-30, seller_name: Glanzklar Gebäudedienste GmbH, currency: EUR, net_total: 400, tax_total: 76, gross_total: 476}
    expect:
      - result.number == 'G-77' && result.lookup.total == 476

  - name: a misread total goes to a person
    only: test
    input: *input
    model:
      - answer: {number: G-77, issue_date: 2026-11-30, seller_name: Glanzklar Gebäudedienste GmbH, currency: EUR, net_total: 400, tax_total: 76, gross_total: 4760}
    decisions: [{action: answer, step: keyed, input: *right}]
    expect:
      - result.lookup.total == 476
