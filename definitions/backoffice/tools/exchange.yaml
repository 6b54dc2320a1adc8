# How data gets into the books and out of them.

tools:
  books.rank_table: {effect: read, go: true, connection: books}
  books.read_table: {effect: read, go: true, connection: books}
  books.review_import: {effect: read, go: true, connection: books}
  books.exported: {effect: read, go: true, connection: books}

  # For a books-import of release 1 that you have edited and kept.
  books.import_faults: {effect: read, go: true, connection: books}
  books.changing_accounts: {effect: read, go: true, connection: books}

  books.remember_layout:
    effect: write
    go: true
    connection: books
    idempotent: true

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
