name: loop
input: {reads: integer}
steps:
  - id: orders
    for_each:
      over: range(input.reads)
      parallel: 8
      steps: [{id: order, call: erp.read, with: {record: orders, number: "${string(item)}"}}]
      result: ${steps.order.total}
result: ${steps.orders.sum()}
