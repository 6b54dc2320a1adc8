workflow: invoice-export

cases:
  - name: with nothing posted, no file is made
    expect:
      - result.invoices == 0 && size(result.files) == 0

  - name: a failed export leaves its invoices to the next
    mocks: [{tool: books.exported, error: rejected}]
    expect:
      - status == 'failed'
      - effects.map(e, e.tool) == ['books.begin_export', 'books.cancel_export']

  - name: a preview takes nothing
    input: {period: 2026-11, preview: true, discounts: true}
    expect:
      - status == 'completed' && size(effects) == 0
