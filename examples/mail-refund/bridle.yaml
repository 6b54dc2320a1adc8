version: 1
on_failure: pause
vars: {approval_limit: 100}

connections:
  mail:
    mail:
      from: Shop <support@example.com>
      smtp: ${env.SMTP_SERVER}
      imap: ${env.IMAP_SERVER}
      user: ${env.MAIL_USER}
      password: ${env.MAIL_PASSWORD}
  shop: {sql: {url: "sqlite:${data}/shop.db", migrations: shop}}
  stripe: {http: {base_url: "${env.STRIPE_URL}/v1", auth: {bearer: "${env.STRIPE_KEY}"}}}

triggers:
  - {mailbox: mail, workflow: refund}

schemas:
  Refund: {type: object, properties: {id: string, amount: integer, metadata: {type: object, additionalProperties: string}}}

tools:
  shop.order:
    description: Read an order.
    effect: read
    connection: shop
    input: {number: string}
    returns: {type: object, properties: {number: string, email: string, total: number, payment: string, returned: integer}}
    sql: {rows: one, query: "select * from orders where number = :number"}

  stripe.refunds:
    description: List the refunds of a payment.
    effect: read
    connection: stripe
    input: {payment: string}
    returns: {type: array, items: {$ref: Refund}}
    http:
      method: GET
      path: /refunds
      query: {payment_intent: "${args.payment}"}
      pages: {items: response.body.data, while: response.body.has_more, query: {starting_after: "${items[size(items) - 1].id}"}}

  stripe.refund:
    description: Pay an order's money back.
    effect: write
    connection: stripe
    input: {order: string, payment: string, cents: integer}
    returns: {$ref: Refund}
    http:
      method: POST
      path: /refunds
      nesting: brackets
      form: {payment_intent: "${args.payment}", amount: "${args.cents}", metadata: {order: "${args.order}"}}
    key: ${args.order}
    check:
      call: stripe.refunds
      with: {payment: "${args.payment}"}
      found: result.exists(r, r.?metadata.?order.orValue('') == args.order)
      result: ${result.filter(r, r.?metadata.?order.orValue('') == args.order)[0]}

policy:
  - {tools: [stripe.refund], when: args.cents > vars.approval_limit * 100, then: approve, by: support}
