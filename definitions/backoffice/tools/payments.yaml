# What paying invoices and reading statements need of the books.

tools:
  # The accounts are from the master data, but the amounts and the invoice numbers are as suppliers wrote them.
  books.propose_payments: {effect: read, go: true, connection: books, untrusted: true}
  books.payment_file: {effect: read, go: true, connection: books}
  books.payment_files: {effect: read, go: true, connection: books}
  books.sepa_file: {effect: read, go: true, connection: books}
  books.payable: {effect: read, go: true, connection: books}
  books.review_cutover: {effect: read, go: true, connection: books}
  books.bank_line: {effect: read, go: true, connection: books}
  books.open_bank_lines: {effect: read, go: true, connection: books}
  books.candidates: {effect: read, go: true, connection: books}
  books.review_assignment: {effect: read, go: true, connection: books}

  books.make_payment_file:
    effect: write
    go: true
    connection: books
    trusted: [transfers, our_account]
    key: ${args.run}
    check: {call: books.payment_file, with: {file: "${args.run}"}, found: result.total == args.total}

  books.settle_unowed: {effect: write, go: true, connection: books, idempotent: true}
  books.withdraw_payment_file: {effect: write, go: true, connection: books, idempotent: true}
  books.mark_payment: {effect: write, go: true, connection: books, idempotent: true}
  books.cut_over: {effect: write, go: true, connection: books, idempotent: true}
  books.import_statement: {effect: write, go: true, connection: books, idempotent: true}
  books.assign_bank_line: {effect: write, go: true, connection: books, idempotent: true}
