# What invoice-check needs of the books. Amounts are stored as text, so they keep their digits.

schemas:
  Entry:
    type: object
    required: [id]
    properties: {id: integer}

tools:
  books.supplier:
    description: Find a supplier by VAT id or, if the invoice or the books have none, by a name that no other has.
    effect: read
    connection: books
    input:
      vat_id: {type: string, optional: true}
      name: {type: string, optional: true}
    returns:
      type: object
      properties: {id: string, name: string, expense_account: string, ibans: {type: array, items: string}}
    sql:
      rows: one
      query: |
        with named as (
          select id from suppliers where (vat_id is null or :vat_id is null)
            and replace(replace(replace(lower(name), 'Ä', 'ä'), 'Ö', 'ö'), 'Ü', 'ü') = replace(replace(replace(lower(:name), 'Ä', 'ä'), 'Ö', 'ö'), 'Ü', 'ü'))
        select id, name, expense_account, ibans from suppliers
        where id = coalesce((select id from suppliers where vat_id = :vat_id), (select max(id) from named having count(*) = 1))

  books.similar_invoices:
    description: List a supplier's invoices with a like number or the same total, drafts included.
    effect: read
    connection: books
    input: {supplier: string, key: string, total: number, run: string}
    returns:
      type: array
      items: {type: object, properties: {number: string, issue_date: string, total: number, status: string, run: string}}
    sql:
      query: |
        with alike as (
          select id from invoices
          where supplier = :supplier and replace(replace(number_key, '-', ''), '0', '') = replace(replace(:key, '-', ''), '0', ''))
        select number, issue_date, total, status, run from invoices
        where status <> 'released' and run <> :run and id in (
          select id from alike union select id from invoices where supplier = :supplier and cast(total as real) = cast(:total as real))
        order by number_key = :key desc, id in alike desc, id desc limit 100

  books.order:
    description: Read a purchase order, with what was received and what other invoices have billed.
    effect: read
    connection: books
    input:
      number: {type: string, optional: true}
      run: {type: string, default: "", description: The run whose own draft is left out.}
    returns:
      type: object
      properties:
        number: string
        supplier: string
        currency: string
        revision: integer
        unmatched: {type: array, items: number}
        lines:
          type: array
          items:
            type: object
            properties:
              {quantity: number, price: number, per: number, two_way: boolean, received: {type: array, items: number},
               billed: {type: array, items: {type: object, properties: {quantity: number, amount: number}}}}
    sql:
      rows: one
      query: |
        select o.number, o.supplier, o.currency,
          (select coalesce(max(revision), 0) from invoices where order_number = o.number) as revision,
          (select json_group_array(unmatched) from invoices
           where unmatched > 0 and named_roughly = o.roughly and supplier = o.supplier and status <> 'released' and run <> :run) as unmatched,
          (select json_group_array(json_object(
              'line', l.line, 'article', l.article, 'description', l.description, 'quantity', iif(l.deleted, '0', l.quantity),
              'unit', l.unit, 'price', l.price, 'per', l.per, 'two_way', l.two_way,
              'received', (select json_group_array(quantity) from receipts where order_number = o.number and line = l.line),
              'billed', (select json_group_array(json_object('quantity', quantity, 'amount', amount))
                         from billed where order_number = o.number and line = l.line and run <> :run)))
           from order_lines l where l.order_number = o.number) as lines
        from orders o where o.number = :number

  books.correspondence:
    description: Read what purchasing has noted about a supplier, such as agreed price changes.
    effect: read
    connection: books
    input: {supplier: string}
    sql: {query: "select day, order_number, note from correspondence where supplier = :supplier order by day desc limit 50"}

  books.draft:
    description: Enter an invoice as a draft. It is a conflict if its number, or this revision of its order, is taken.
    effect: write
    connection: books
    input:
      run: string
      supplier: string
      invoice: object
      file: file
      order: {type: string, optional: true}
      revision: {type: integer, optional: true}
      billed: array
    returns: {$ref: Entry}
    sql:
      rows: one
      query:
        - |
          insert into invoices (run, supplier, number, number_key, credit, issue_date, currency, total, order_number, revision,
            named_order, unmatched, stated, file)
          values (:run, :supplier, :invoice ->> 'number', :invoice ->> '$.lookup.number', :invoice ->> '$.lookup.credit',
            :invoice ->> 'issue_date', :invoice ->> 'currency', :invoice -> '$.lookup.total', :order, :revision,
            :invoice ->> '$.lookup.order',
            iif(:invoice ->> '$.lookup.credit', 0, round(coalesce(:invoice ->> 'line_total', :invoice ->> 'net_total', :invoice ->> 'gross_total')
              - (select total(value ->> 'amount') from json_each(:billed)), 2)),
            :invoice, :file)
        - |
          insert into invoice_lines (invoice, order_number, line, quantity, amount, received)
          select (select max(id) from invoices), :order, value ->> 'line', value -> 'quantity', value -> 'amount',
            (select quantity from received where order_number = :order and line = value ->> 'line')
          from json_each(:billed)
        - select max(id) as id from invoices
    timeout: 10s
    settle: 1s
    check: {call: books.entry, with: {run: "${args.run}"}}
    undo: {call: books.release, with: {draft: "${result.id}"}}

  books.entry:
    description: Find the entry that a run has made, or one by its id.
    effect: read
    connection: books
    input:
      run: {type: string, optional: true}
      id: {type: integer, optional: true}
    returns: {type: object, properties: {id: integer, status: string}}
    sql: {rows: one, query: "select id, status from invoices where (run = :run or id = :id) and status <> 'released'"}

  books.release:
    description: Give up a draft, so that its number and quantities are free again.
    effect: write
    connection: books
    input: {draft: integer}
    sql: {query: "update invoices set status = 'released' where id = :draft and status = 'draft'"}
    timeout: 10s
    settle: 1s
    idempotent: true

  books.post:
    description: Post an invoice for payment.
    effect: write
    connection: books
    input:
      draft: integer
      supplier: string
      number: string
      total: number
      currency: string
      account: string
      cost_centre: {type: string, optional: true}
      goods_returned: boolean
      note: string
    returns: {$ref: Entry}
    sql:
      rows: one
      query: |
        update invoices set status = 'posted', posted_on = date('now'), account = :account,
          cost_centre = :cost_centre, goods_returned = :goods_returned, note = :note
        where id = :draft and status = 'draft' and number = :number and currency = :currency
          and cast(total as real) = cast(:total as real)
        returning id
    timeout: 10s
    settle: 1s
    key: ${args.supplier}/${args.number}/${args.draft}
    check:
      call: books.entry
      with: {id: "${args.draft}"}
      found: result.status == 'posted'
      result: {id: "${result.id}"}
