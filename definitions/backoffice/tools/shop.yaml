# What delivery-time needs. In the sample data, the ERP's articles share a database with the shop.

tools:
  erp.article:
    description: Read an article's master data in the ERP, with the delivery time that production plans and the one that is exported.
    effect: read
    connection: shop
    input: {article: string}
    returns: {type: object, properties: {article: string, name: string, planned_days: integer, exported_days: integer}}
    sql: {rows: one, query: "select * from erp_articles where article = :article"}

  shop.article:
    description: Read an article as the shop shows it.
    effect: read
    connection: shop
    input: {article: string}
    returns: {type: object, properties: {article: string, category: string, shown_days: integer, imported_on: date}}
    sql: {rows: one, query: "select * from shown_articles where article = :article"}

  shop.settings:
    description: Read the shop's settings for a category of articles.
    effect: read
    connection: shop
    input: {category: string}
    sql: {rows: one, query: "select * from categories where category = :category"}

  shop.import_log:
    description: Read the latest nightly imports of an article from the ERP into the shop, newest first.
    effect: read
    connection: shop
    input: {article: string}
    returns: {type: array, items: {type: object, properties: {job: string, day: date, status: string, message: string}}}
    sql: {query: "select job, day, status, message from imports where article = :article order by day desc limit 5"}

  shop.restart_import:
    description: Restart an aborted import.
    effect: write
    connection: shop
    input: {job: string, article: string}
    sql:
      rows: one
      query:
        - update imports set status = 'finished', message = 'Restarted.' where job = :job and article = :article
        - |
          update shop_articles set imported_on = date('now'),
            imported_days = (select exported_days from erp_articles where article = :article)
          where article = :article
        - select job, status from imports where job = :job and article = :article
    timeout: 10s
    settle: 1s
    idempotent: true
