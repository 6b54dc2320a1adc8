workflow: dunning

cases:
  - name: nothing is overdue
    mocks: [{tool: books.overdue_items, result: []}]
    expect:
      - result.summary == '0 overdue, 0 of them new.'

  - name: each overdue item gets a run
    expect:
      - result.summary == '2 overdue, 2 of them new.'
