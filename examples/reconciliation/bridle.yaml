version: 1
timezone: Europe/Berlin
on_failure: pause
vars: {report_to: accounting@example.com}

connections:
  provider: {http: {base_url: "${env.PROVIDER_URL}", auth: {bearer: "${env.PROVIDER_TOKEN}"}}}
  shop: {sql: {url: "${env.SHOP_URL}"}}
  mail:
    mail: {from: Reconciliation <bridle@example.com>, smtp: "${env.SMTP_SERVER}"}

triggers:
  - {schedule: "0 5 * * *", workflow: reconcile}

tools:
  provider.statement:
    description: Download a day's payments as CSV.
    effect: read
    connection: provider
    input: {day: date}
    returns: file
    http: {method: GET, path: "/statements/${args.day}.csv"}

  shop.payments:
    description: List the payments that the shop has booked on a day.
    effect: read
    connection: shop
    input: {day: date}
    returns: {type: array, items: {type: object, properties: {ref: string, amount: number}}}
    sql: {query: "select ref, amount from payments where paid_on = :day"}
