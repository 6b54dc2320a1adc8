# What dunning needs of the books.

schemas:
  OpenItem:
    type: object
    properties: {number: string, customer: string, amount: number, due: date, paid: boolean}

tools:
  books.overdue_items:
    description: List our invoices that are unpaid and were due before a day.
    effect: read
    connection: books
    input: {before: date}
    returns: {type: array, items: {$ref: OpenItem}}
    sql: {query: "select * from open_items where not paid and cast(amount as real) > 0 and due < :before order by number"}

  books.open_item:
    description: Read one of our invoices.
    effect: read
    connection: books
    input: {number: string}
    returns: {$ref: OpenItem}
    sql: {rows: one, query: "select * from open_items where number = :number"}

  books.reminder:
    description: Find a reminder that was written.
    effect: read
    connection: books
    input: {item: string, level: integer}
    sql: {rows: one, query: "select id from reminders where item = :item and level = :level"}

  books.remind:
    description: Put a payment reminder in the outbox.
    effect: write
    connection: books
    input: {item: string, level: integer, customer: string, letter: string}
    sql:
      rows: one
      query: insert into reminders (item, level, customer, letter) values (:item, :level, :customer, :letter) returning id
    timeout: 10s
    settle: 1s
    key: ${args.item}/${args.level}
    check: {call: books.reminder, with: {item: "${args.item}", level: "${args.level}"}}
