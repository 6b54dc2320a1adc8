workflow: invoice-rejection

cases:
  - name: a rejection is recorded, and its mail only prepared
    input: {file: samples/6-large.xml, decision: "rejected by anna: Not ordered.", sender: billing@example.com}
    expect:
      - result.text.contains('Not ordered.')
      - effects.map(e, e.tool) == ['books.note_arrival']
