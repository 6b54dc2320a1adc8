name: refund
description: Refund a returned order for a customer who writes in.
input: {mail: mail}
steps:
  - {id: automatic, if: input.mail.automatic, finish: {summary: an automatic mail}}
  - id: named
    set: ${(input.mail.subject + ' ' + input.mail.text).extractAll(r'\bA-\d{4}\b').distinct()}

  - id: number
    switch:
      - {when: size(steps.named) == 1, result: "${steps.named[0]}"}
      - steps:
          - id: question
            call: mail.send
            with: {to: "${input.mail.from.address}", in_reply_to: "${input.mail.id}", subject: "Which order?", text: Please reply with the number of your order.}
          - id: reply
            wait: {event: mail.reply, key: "${steps.question.id}", timeout: 7d}
          - {id: silence, if: "!steps.reply.received", finish: {summary: no reply}}
        result: ${steps.reply.data.text.extract(r'\bA-\d{4}\b').orValue('')}

  - id: order
    call: shop.order
    with: {number: "${steps.number}"}
    on_error: {when: error.kind == 'not_found', result: null}
  # The mail only names the order. Whether, how much and to whom is the shop's word.
  - id: unusual
    if: steps.order == null || steps.order.returned == 0 || steps.order.email != input.mail.from.address.lowerAscii()
    ask:
      title: Please answer this mail yourself
      by: support
      show: {from: "${input.mail.from.address}", text: "${input.mail.text}", order: "${steps.order}", attachments: "${input.mail.attachments}"}
      output: {note: string}
  - {id: by_hand, if: has(steps.unusual), finish: {summary: answered by hand}}

  - id: refund
    call: stripe.refund
    with: {order: "${steps.order.number}", payment: "${steps.order.payment}", cents: "${steps.order.total * 100}"}
  - id: confirm
    call: mail.send
    with:
      to: ${steps.order.email}
      in_reply_to: ${input.mail.id}
      subject: Your refund for ${steps.order.number}
      text: We have refunded ${steps.order.total.fixed(2)} EUR to the card that you paid with.
result: {summary: "refunded ${steps.order.number}"}
