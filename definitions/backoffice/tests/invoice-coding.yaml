workflow: invoice-coding

mocks:
  - {tool: books.list, when: args.list == 'accounts', result: [{code: "4210", name: Rent, owner: null, limit: null}]}
  - {tool: books.list, result: []}

cases:
  - name: accounting chooses an account from the list
    input:
      without_order: true
      sheet: {invoice: M-11, supplier: Hofmann Immobilien, total: {amount: 1190, currency: EUR}, findings: []}
    decisions: [{action: answer, roles: [accounting], input: {approved: true, account: "4210"}}]
    expect:
      - result.approved && result.account == '4210'
