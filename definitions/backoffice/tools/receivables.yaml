# What dunning needs of the books.

tools:
  books.overdue_items: {effect: read, go: true, connection: books}
  books.open_item: {effect: read, go: true, connection: books}
  books.reminder: {effect: read, go: true, connection: books}

  books.remind:
    effect: write
    go: true
    connection: books
    key: ${args.item}/${args.level}
    check: {call: books.reminder, with: {item: "${args.item}", level: "${args.level}"}}
