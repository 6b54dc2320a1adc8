# How data gets into the books and out of them.

tools:
  books.import_faults:
    description: List the rows of an import that do not fit the books.
    effect: read
    connection: books
    input: {rows: object}
    returns: {type: array, items: {type: object, properties: {fault: string}}}
    timeout: 5m
    sql:
      query: |
        select 'row ' || (r.value ->> 'row') || ': the VAT id is that of supplier ' || s.id as fault
        from json_each(:rows, '$.suppliers') r cross join suppliers s on s.vat_id = r.value ->> 'vat_id'
        where s.id <> r.value ->> 'id'
        union all
        select 'row ' || (value ->> 'row') || ': there is no supplier ' || (value ->> 'supplier') || '; import the suppliers first'
        from json_each(:rows, '$.orders')
        where not exists (select 1 from suppliers s where s.id = value ->> 'supplier')
        union all
        select 'row ' || (value ->> 'row') || ': order ' || (value ->> 'order') || ' is in the books as ' || o.number || '; export its number as text, with its zeros'
        from json_each(:rows, '$.orders') cross join orders o on ltrim(o.number, '0') = ltrim(value ->> 'order', '0')
        where o.number <> value ->> 'order'
        union all
        select 'row ' || (value ->> 'row') || ': order ' || (value ->> 'order') || ' has no line ' || (value ->> 'line') || '; import the orders first'
        from json_each(:rows, '$.receipts')
        where not exists (select 1 from order_lines where order_number = value ->> 'order' and line = value ->> 'line')
        union all
        select 'row ' || (value ->> 'row') || ': it is in ' || (value ->> 'unit') || ', but the order is in ' || l.unit
        from json_each(:rows, '$.receipts') cross join order_lines l on l.order_number = value ->> 'order' and l.line = value ->> 'line'
        where l.unit <> value ->> 'unit'
        union all
        select 'row ' || (r.value ->> 'row') || ': its receipt is in the books with a movement type; export that column too'
        from json_each(:rows, '$.receipts') r
        where r.value ->> 'assumed' and (
          select not max(movement = r.value ->> 'movement') and max(movement <> '101') from receipts
          where order_number = r.value ->> 'order' and line = r.value ->> 'line' and number = r.value ->> 'receipt')
        limit 10

  books.changing_accounts:
    description: List the suppliers whose bank accounts an import would change.
    effect: read
    connection: books
    input: {rows: object}
    returns: {type: array, items: {type: object, properties: {supplier: string, before: array, now: array}}}
    sql:
      query: |
        select s.name as supplier, s.ibans as "before", r.value -> 'ibans' as now
        from json_each(:rows, '$.suppliers') r cross join suppliers s on s.id = r.value ->> 'id'
        where r.value -> 'ibans' not in ('[]', json(s.ibans))

  books.import:
    description: Add or update suppliers, orders and receipts, all or none. What a row leaves out stays as it is. It lists the orders whose receipts have changed.
    effect: write
    connection: books
    input: {rows: object, currency: string}
    returns: {type: array, items: {type: object, properties: {order_number: string}}}
    sql:
      query:
        - |
          insert into suppliers (id, name, vat_id, ibans, expense_account)
          select value ->> 'id', value ->> 'name', value ->> 'vat_id', value -> 'ibans', value ->> 'account' from json_each(:rows, '$.suppliers') where true
          on conflict (id) do update set name = excluded.name, vat_id = coalesce(excluded.vat_id, vat_id),
            ibans = iif(excluded.ibans = '[]', ibans, excluded.ibans), expense_account = coalesce(excluded.expense_account, expense_account)
        - |
          insert into orders (number, supplier, currency)
          select value ->> 'order', value ->> 'supplier', coalesce(value ->> 'currency', o.currency, :currency)
          from json_each(:rows, '$.orders') left join orders o on o.number = value ->> 'order' where true
          on conflict (number) do update set supplier = excluded.supplier, currency = excluded.currency
        - |
          insert into order_lines (order_number, line, article, description, quantity, unit, price, per, two_way, deleted)
          select value ->> 'order', value ->> 'line', coalesce(value ->> 'article', l.article), coalesce(value ->> 'description', l.description),
            value ->> 'quantity', coalesce(value ->> 'unit', l.unit), value ->> 'price', coalesce(value ->> 'per', l.per, '1'),
            coalesce(value ->> 'two_way', l.two_way, false), coalesce(value ->> 'deleted', l.deleted, false)
          from json_each(:rows, '$.orders') left join order_lines l on l.order_number = value ->> 'order' and l.line = value ->> 'line' where true
          on conflict (order_number, line) do update set article = excluded.article, description = excluded.description,
            quantity = excluded.quantity, unit = excluded.unit, price = excluded.price, per = excluded.per, two_way = excluded.two_way, deleted = excluded.deleted
        - |
          insert into receipts (number, order_number, line, quantity, day, movement)
          select value ->> 'receipt', (select number from orders where number = value ->> 'order'), value ->> 'line',
            value ->> 'quantity', value ->> 'date', value ->> 'movement'
          from json_each(:rows, '$.receipts') where true
          on conflict (order_number, line, number, movement) do update set quantity = excluded.quantity, day = coalesce(excluded.day, day)
          where quantity <> excluded.quantity or day is not coalesce(excluded.day, day)
          returning order_number
    timeout: 5m
    settle: 1s
    idempotent: true

  books.begin_export:
    description: Put the posted invoices that no batch has taken into this one, up to 10,000.
    effect: write
    connection: books
    input: {batch: string}
    sql:
      query: |
        update invoices set export = :batch where id in
          (select id from invoices where export is null and status = 'posted' order by id limit 10000)
          and not exists (select 1 from invoices where export = :batch)
    timeout: 10s
    settle: 1s
    idempotent: true
    undo: {call: books.cancel_export, with: {batch: "${args.batch}"}}

  books.cancel_export:
    description: Leave the invoices of a batch to the next one.
    effect: write
    connection: books
    input: {batch: string}
    sql: {query: "update invoices set export = null where export = :batch"}
    timeout: 10s
    settle: 1s
    idempotent: true

  books.exported:
    description: List the invoices of a batch.
    effect: read
    connection: books
    input: {batch: string}
    returns: {type: array, items: {type: object, properties: {stated: object}}}
    sql:
      query: |
        select i.id as entry, supplier, s.name as supplier_name, order_number, account, cost_centre, note, run,
          json_remove(stated, '$.lines', '$.notes', '$.doubts') as stated
        from invoices i join suppliers s on s.id = supplier where export = :batch order by i.id
