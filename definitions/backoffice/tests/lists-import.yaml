workflow: lists-import

cases:
  - name: accounts need no approval
    input: {file: lists/accounts.csv}
    expect:
      - result.list == 'accounts' && size(tasks) == 0

  - name: a controller approves who may approve
    input: {file: lists/cost-centres.csv}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.list == 'cost_centres'

  - name: and what may be billed unasked
    input: {file: lists/standing-orders.csv}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.list == 'standing_orders' && size(result.unused_columns) == 0
