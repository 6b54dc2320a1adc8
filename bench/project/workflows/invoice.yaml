name: invoice
input: {number: string}
steps:
  - {id: supplier, call: erp.read, with: {record: suppliers, number: "${input.number}"}}
  - {id: order, call: erp.read, with: {record: orders, number: "${input.number}"}}
  - {id: receipt, call: erp.read, with: {record: receipts, number: "${input.number}"}}
  - {id: earlier, call: erp.read, with: {record: postings, number: "${input.number}"}}
  - id: post
    if: "!steps.earlier.posted && steps.receipt.total == steps.order.total"
    call: erp.post
    with: {number: "${input.number}", amount: "${steps.order.total}"}
