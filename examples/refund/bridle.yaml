version: 1

models:
  default:
    base_url: ${env.?MODEL_URL.orValue('')}
    api_key: ${env.MODEL_KEY}
    model: ${env.?MODEL_NAME.orValue('gpt-6.1-terra')}
    api: auto

connections:
  shop: {sql: {url: "sqlite:${data}/shop.db", setup: shop.sql}}

tools:
  shop.order:
    description: Read an order.
    effect: read
    connection: shop
    input: {number: string}
    returns: {type: object, properties: {number: string, total: number, status: string}}
    sql: {rows: one, query: "select * from orders where number = :number"}

  bank.refund:
    description: Pay an order's money back.
    effect: write
    go: true
    input: {order: string, amount: number}
    key: ${args.order}
    idempotent: true

policy:
  - {tools: [bank.refund], when: run.used_model || args.amount > 500, then: approve, by: controller}
