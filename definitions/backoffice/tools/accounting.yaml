# What corrections and the month's end need of the books.

tools:
  books.review_recoding: {effect: read, go: true, connection: books}
  books.review_reversal: {effect: read, go: true, connection: books}
  books.reversal: {effect: read, go: true, connection: books}
  books.preview_export: {effect: read, go: true, connection: books}
  books.review_closing: {effect: read, go: true, connection: books}
  books.unbilled: {effect: read, go: true, connection: books}

  books.recode: {effect: write, go: true, connection: books, idempotent: true}
  books.close_period: {effect: write, go: true, connection: books, idempotent: true}

  books.reverse:
    effect: write
    go: true
    connection: books
    check:
      call: books.reversal
      with: {run: "${args.run}"}
      found: result.status == 'posted'
      result: {id: "${result.id}"}
