# What keeps an invoice from disappearing, and the master data that people mend for it.

schemas:
  ties:
    type: array
    description: Only for a line that was not matched, the order line that it bills.
    items: {type: object, required: [line, order_line], additionalProperties: false, properties: {line: string, order: string, order_line: string}}

tools:
  books.suppliers: {effect: read, go: true, connection: books}
  books.history: {effect: read, go: true, connection: books}
  books.register: {effect: read, go: true, connection: books}
  books.open_orders: {effect: read, go: true, connection: books}
  books.list: {effect: read, go: true, connection: books}

  books.note_arrival: {effect: write, go: true, connection: books, idempotent: true}
  books.add_supplier: {effect: write, go: true, connection: books, idempotent: true}
  books.set_accounts: {effect: write, go: true, connection: books, idempotent: true, trusted: [changes]}
  books.set_list: {effect: write, go: true, connection: books, idempotent: true}
