version: 1
timezone: Europe/Berlin

vars:
  us: []                       # your company's names and VAT ids, to notice an invoice that is addressed to another
  approval_limit: 10000        # gross, in the invoice's currency; above it a controller approves the posting
  four_eyes_limit: 50000       # above it two controllers do
  wait_for_goods: 10d          # then a person decides
  tolerance:                   # where a percentage and an amount apply, breaking either fails
    price_percent: 2           # on a line
    price_amount: 100
    total_percent: 2           # on all that is billed for an order line
    total_amount: 500
    charges: 50                # freight and the like, per invoice
    rounding: 0.02             # in the invoice's own sums
  currency: EUR                # of an imported order that names none
  expense_account: "3400"      # for a supplier that has none
  datev:                       # ask your tax adviser for these
    adviser: 1001
    client: 1
    account_length: 4
    first_month: 1             # of the fiscal year
    currency: EUR
    tax_keys: {"19": "9", "7": "8", K: "19", AE: "94", E: "", Z: "", O: "", G: ""}
    automatic_accounts: {"3300": 7, "3400": 19}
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
    model: ${env.?MODEL_NAME.orValue('gpt-5-mini')}
  small:
    base_url: ${env.?MODEL_URL.orValue('')}
    api_key: ${env.MODEL_KEY}
    model: ${env.?MODEL_NAME_SMALL.or(env.?MODEL_NAME).orValue('gpt-5-nano')}
    fallback: default

connections:
  books: {sql: {url: "sqlite:${data}/books.db", setup: [data/books.sql, data/sample-books.sql]}}
  shop: {sql: {url: "sqlite:${data}/shop.db", setup: data/shop.sql}}
  repo: {workspace: {dir: "${data}/interfaces", setup: interfaces, protect: [tests]}}

policy:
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

# While a worker is up:
# triggers:
#   - {folder: inbox, workflow: invoice-check}
#   - {schedule: "0 7 * * 1-5", workflow: dunning}
