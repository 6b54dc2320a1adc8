# What invoice-check needs of the books. The worker has these tools in Go, and they bring their tables with them.
# To check against an ERP, declare tools of the same names for its API instead.

tools:
  books.supplier: {effect: read, go: true, connection: books}
  books.similar_invoices: {effect: read, go: true, connection: books}
  books.orders: {effect: read, go: true, connection: books}
  books.order: {effect: read, go: true, connection: books}
  books.correspondence: {effect: read, go: true, connection: books}
  books.entry: {effect: read, go: true, connection: books}

  books.draft:
    effect: write
    go: true
    connection: books
    check: {call: books.entry, with: {run: "${args.run}"}}
    undo: {call: books.release, with: {draft: "${result.id}"}}

  books.release:
    effect: write
    go: true
    connection: books
    idempotent: true

  books.post:
    effect: write
    go: true
    connection: books
    key: ${args.supplier}/${args.number}/${args.draft}
    check:
      call: books.entry
      with: {id: "${args.draft}"}
      found: result.status == 'posted'
      result: {id: "${result.id}"}
