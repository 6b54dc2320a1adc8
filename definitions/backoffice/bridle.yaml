version: 1
timezone: Europe/Berlin

vars:
  us: []                       # your company's names, VAT ids and IBANs, to notice an invoice that is addressed to another
  approval_limit: 10000        # gross, in the invoice's currency; above it a controller approves the posting
  four_eyes_limit: 50000       # above it two controllers do
  wait_for_goods: 10d          # then a person decides
  tolerance:                   # where a percentage and an amount apply, breaking either fails
    price_percent: 2           # on a line
    price_amount: 100
    total_percent: 2           # on all that is billed for an order line
    total_amount: 500
    quantity_percent: 5        # may be delivered beyond the order
    weight_percent: 0.5        # of a weight or a volume may be billed beyond the receipt
    charges: 50                # freight and the like, per invoice
    rounding: 0.02             # in the invoice's own sums
  currency: EUR                # of an imported order that names none
  expense_account: "3400"      # for a supplier that has none
  datev:                       # ask your tax adviser for these
    adviser: 1001
    client: 1
    account_length: 4
    first_month: 1             # of the fiscal year
    monthly: true              # a batch for each month, not for each year
    currency: EUR
    tax_keys: {"19": "9", "7": "8", K: "19", AE-EU: "506", AE-abroad: "511", E: "", Z: "", O: "", G: ""}
    automatic_accounts: {"3300": 7, "3400": 19, "1518": 19}
    plain_accounts: {"3300": "3200", "3400": "3200", "1518": "1510"}   # in their place, for any other tax
    advance_account: "1518"
    rounding_account: "2300"
    clearing_account: "1590"   # for what was paid by card, and what a supplier collects for others
    discount_accounts: {"19": "3736", "7": "3731"}   # for cash discounts, by tax; each works its tax out itself
    rates: {}                  # what one euro buys, as in {USD: {"2026-11": 1.16}}
  bank_account:                # that payment runs pay from; this one is made up
    name: Sitzwerk Büromöbel GmbH
    iban: DE97999900000000001000
  rejection:                   # the mail to the supplier of an invoice that is rejected
    send: false                # true once the connection mail is set up; until then the run's result has the text
    subject: We cannot accept your invoice
    opening: "Dear supplier, we cannot accept this invoice, for this reason:"
    closing: Please send us a corrected one. Kind regards, Accounts Payable
  reminder_interval: 7d
  text_tasks:
    summarise: {model: small, prompt: Summarise the text in at most three sentences. Keep its figures exact. Write in}
    translate: {model: default, prompt: Translate the whole text and add nothing. Translate it into}

# With neither MODEL_URL nor MODEL_KEY set, a person does the steps that would use a model.
# With only MODEL_KEY, they go to OpenAI.
models:
  default:
    base_url: ${env.?MODEL_URL.orValue('')}
    api_key: ${env.MODEL_KEY}
    model: ${env.?MODEL_NAME.orValue('gpt-6.1-terra')}
    api: auto
    context_window: ${env.?MODEL_WINDOW.orValue('128000')}
  small:
    base_url: ${env.?MODEL_URL.orValue('')}
    api_key: ${env.MODEL_KEY}
    model: ${env.?MODEL_NAME_SMALL.or(env.?MODEL_NAME).orValue('gpt-6-luna')}
    api: auto
    context_window: ${env.?MODEL_WINDOW.orValue('128000')}
    fallback: default

connections:
  books: {sql: {url: "sqlite:${data}/books.db", seed: data/sample-books}}
  mail:
    mail:
      from: ${env.MAIL_FROM}
      smtp: ${env.MAIL_SMTP}   # such as mail.example.com:587
      imap: ${env.MAIL_IMAP}   # such as mail.example.com:993
      user: ${env.MAIL_USER}
      password: ${env.MAIL_PASSWORD}
  shop: {sql: {url: "sqlite:${data}/shop.db", setup: data/shop.sql}}
  repo: {workspace: {dir: "${data}/interfaces", setup: interfaces, protect: [tests]}}

policy:
  - tools: [books.post]
    when: >-
      args.account in vars.datev.automatic_accounts && args.?bookings.orValue([]).exists(b,
        !b.?account.hasValue() && b.tax != string(vars.datev.automatic_accounts[args.account]))
    then: deny
    reason: That account works out another tax than the invoice has.
  - tools: [books.post]
    when: args.total.abs() > vars.approval_limit
    then: approve
    by: controller
    reason: The amount is over the approval limit.
  - tools: [books.post]
    when: args.total.abs() > vars.four_eyes_limit
    then: approve
    by: controller
    approvals: 2
    escalate: {after: 2d, to: cfo}
    reason: It is so large that two people must approve.
  - tools: [books.post]
    when: run.used_model
    then: approve
    by: controller
    reason: A model had a hand in this invoice, and its word alone moves no money.
  - tools: [books.set_accounts]
    then: approve
    by: [accounting, controller]
    not_by: ["${run.workflow == 'invoice-check' ? decided_by.remedy : [run.started_by]}"]
    reason: A change of bank accounts needs a second person. Confirm it with the supplier by a route that you already know.
  - tools: [books.set_list]
    when: args.list in ['cost_centres', 'standing_orders']
    then: approve
    by: controller
    reason: This list says who approves invoices, or which need no approval.
  - tools: [books.make_payment_file]
    then: approve
    by: controller
    reason: This makes the file with which the bank pays these suppliers.
  - tools: [books.withdraw_payment_file]
    then: approve
    by: controller
    reason: If the bank has got this file after all, its invoices will be paid twice.
  - tools: [books.mark_payment]
    when: args.mark != 'blocked'
    then: approve
    by: controller
    reason: This decides whether the invoice is paid. If its transfer has failed, that holds for all invoices of the transfer.
  - tools: [books.cut_over]
    then: approve
    by: controller
    reason: The unpaid invoices will be proposed. Make sure that none of them was paid early, as for a cash discount.
  - tools: [books.assign_bank_line]
    then: approve
    by: [accounting, controller]
    reason: The line matches nothing exactly.
  - tools: [books.recode, books.reverse]
    then: approve
    by: controller
    reason: This changes what was posted.
  - tools: [books.close_period]
    then: approve
    by: controller
    reason: A closed month cannot be opened again.
  - tools: [books.remind]
    when: args.level >= 3
    then: approve
    by: sales
    reason: The last reminder threatens collection.
  - tools: [shop.restart_import]
    then: approve
    by: shop
    reason: The import changes what customers see.
  - tools: [repo.write, repo.edit]   # the workspace is a copy, and git has every step
    then: allow

views:
  invoices:
    title: Invoices
    call: books.register
    filters: [supplier, number, order, amount, due_from, due_until, state]
    columns:
      - {title: Date, value: "${row.date}"}
      - {title: Supplier, value: "${row.supplier}"}
      - {title: Number, value: "${row.number}"}
      - {title: Order, value: "${row.order}"}
      - {title: Gross, value: "${row.total == null ? null : dyn({'amount': row.total, 'currency': row.currency})}"}
      - {title: Due, value: "${row.due}"}
      - {title: State, value: "${row.state}"}
      - {title: Paid on, value: "${row.paid_on}"}
      - {title: History, run: "${row.run}"}
      - {title: Original, value: "${row.file}"}
      - {title: Booked later on, value: "${row.moved_to}"}
    actions:
      - title: Payment
        if: has(row.entry) && !(row.state in ['waiting', 'reversed', 'reversal'])
        workflow: invoice-payment
        with: {invoice: "${row.number}", supplier: "${row.supplier}", entry: "${row.entry}"}
      - title: Recode
        if: has(row.entry) && row.export == null && !(row.state in ['waiting', 'reversed', 'reversal'])
        workflow: invoice-recoding
        with: {invoice: "${row.number}", supplier: "${row.supplier}", entry: "${row.entry}"}
      - title: Reverse
        if: has(row.entry) && !(row.state in ['waiting', 'reversed', 'reversal'])
        workflow: invoice-reversal
        with: {invoice: "${row.number}", supplier: "${row.supplier}", entry: "${row.entry}"}
  open-orders:
    title: Open orders
    call: books.open_orders
    filters: [supplier]
    columns:
      - {title: Order, value: "${row.order}", link: "/views/invoices?f.order=${row.order}"}
      - {title: Line, value: "${row.line}"}
      - {title: Supplier, value: "${row.supplier}"}
      - {title: Item, value: "${row.item}"}
      - {title: Ordered, value: "${row.ordered}"}
      - {title: Received, value: "${row.received}"}
      - {title: Billed, value: "${row.billed}"}
      - {title: Still open, value: {amount: "${row.open}", currency: "${row.currency}"}}
  unbilled:
    title: Not billed
    roles: [accounting, controller]
    call: books.unbilled
    filters: [day]
    columns:
      - {title: Supplier, value: "${row.supplier}"}
      - {title: Order, value: "${row.order}", link: "/views/invoices?f.order=${row.order}"}
      - {title: Line, value: "${row.line}"}
      - {title: Item, value: "${row.item}"}
      - {title: Received, value: "${row.received}"}
      - {title: Billed, value: "${row.billed}"}
      - {title: Net, value: {amount: "${row.net}", currency: "${row.currency}"}}
      - {title: Billed without a line, value: "${row.billed_without_line}"}
  payment-files:
    title: Payment files
    roles: [accounting, controller]
    call: books.payment_files
    columns:
      - {title: Number, value: "${row.id}"}
      - {title: Pay on, value: "${row.day}"}
      - {title: Total, value: {amount: "${row.total}", currency: EUR}}
      - {title: Transfers, value: "${row.transfers}"}
      - {title: Booked by the bank, value: "${row.booked}"}
      - {title: Withdrawn, value: "${row.withdrawn}"}
      - {title: History, run: "${row.run}"}
    actions:
      - {title: Withdraw, if: row.withdrawn == null && row.booked == 0, workflow: payment-withdrawal, with: {payment_file: "${row.id}"}}
  open-bank-lines:
    title: Open bank lines
    roles: [accounting, controller]
    call: books.open_bank_lines
    columns:
      - {title: Date, value: "${row.day}", link: "/runs/bank-${row.id}"}
      - {title: Name, value: "${row.name}"}
      - {title: Purpose, value: "${row.purpose}"}
      - {title: Amount, value: {amount: "${row.amount}", currency: "${row.currency}"}}
    actions:
      - {title: Assign, workflow: bank-line, with: {line: "${row.id}"}}
  suppliers:
    title: Suppliers
    call: books.suppliers
    filters: [search]
    columns:
      - {title: Number, value: "${row.id}"}
      - {title: Name, value: "${row.name}", link: "/views/invoices?f.supplier=${row.id}"}
      - {title: VAT id, value: "${row.vat_id}"}
      - {title: Bank account, value: "${row.ibans.join(', ')}"}
      - {title: Blocked, value: "${row.?blocked.orValue(null)}"}

# While a worker is up:
# triggers:
#   - {mailbox: mail, workflow: invoice-intake, with: {file: "${mail.file}"}}
#   - {folder: inbox, workflow: invoice-intake}
#   - {schedule: "0 7 * * 1-5", workflow: dunning}
