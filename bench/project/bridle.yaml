version: 1

connections:
  erp: {http: {base_url: "${env.ERP_URL}"}}

tools:
  erp.read:
    effect: read
    connection: erp
    input: {record: string, number: string}
    returns: {type: object, properties: {total: number, posted: boolean}}
    http: {method: GET, path: "/${args.record}/${args.number}"}

  erp.post:
    effect: write
    connection: erp
    input: {number: string, amount: number}
    http: {method: POST, path: /postings, body: "${args}"}
    key: ${args.number}
    check: {call: erp.read, with: {record: postings, number: "${args.number}"}, found: result.posted}

policy:
  - {tools: [erp.post], when: args.amount > 10000, then: approve, by: controller}
