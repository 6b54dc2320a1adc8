workflow: refund
mocks:
  - {tool: stripe.refund, result: {id: re_1}}
  - {tool: mail.send, result: {id: sent@example.com}}
cases:
  - name: a returned order is refunded
    input: {mail: {from: {address: Anna@example.com}, subject: Order A-1001}}
    expect: ["effects[0].args == {'order': 'A-1001', 'payment': 'pi_1001', 'cents': 2299}", size(tasks) == 0]

  - name: the customer is asked for the number, and answers days later
    input: {mail: {from: {address: anna@example.com}, text: "Where is my money?"}}
    events: [{event: mail.reply, key: sent@example.com, data: {text: It is A-1001.}, after: 3d}]
    expect: ["effects.map(e, e.tool) == ['mail.send', 'stripe.refund', 'mail.send']"]

  - name: a large refund needs approval
    input: {mail: {from: {address: ben@example.com}, text: A-1002}}
    decisions: [{action: approve, roles: [support]}]
    expect: [result.summary == 'refunded A-1002']

  - name: another customer's order goes to a person
    input: {mail: {from: {address: ben@example.com}, text: A-1001}}
    decisions: [{action: answer, roles: [support], input: {note: Told him that it is not his.}}]
    expect: [size(effects) == 0]
