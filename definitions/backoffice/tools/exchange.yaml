# How data gets into the books and out of them.

tools:
  books.import_faults: {effect: read, go: true, connection: books}
  books.changing_accounts: {effect: read, go: true, connection: books}
  books.exported: {effect: read, go: true, connection: books}

  books.import:
    effect: write
    go: true
    connection: books
    idempotent: true

  books.begin_export:
    effect: write
    go: true
    connection: books
    idempotent: true
    undo: {call: books.cancel_export, with: {batch: "${args.batch}"}}

  books.cancel_export:
    effect: write
    go: true
    connection: books
    idempotent: true
