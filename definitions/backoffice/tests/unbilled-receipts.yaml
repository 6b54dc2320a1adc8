workflow: unbilled-receipts

mocks:
  - tool: books.unbilled
    result:
      - {supplier: Nordrohr, order: PO-1, line: "1", net: 100, currency: EUR, in_our_currency: 100}
      - {supplier: Acme, order: PO-2, line: "1", net: 50, currency: USD, in_our_currency: null}

cases:
  - name: a currency without a rate is named, and left out of the sum
    input: {day: 2026-11-30}
    expect:
      - result.net.amount == 100 && size(result.warnings) == 1 && size(result.files) == 1
