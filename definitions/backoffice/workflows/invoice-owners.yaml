name: invoice-owners
description: The part of invoice-check in which the owners of its cost centres approve an invoice that has no order.

input:
  sheet: object
  bookings: {type: array, items: object}
  cost_centre: {type: string, optional: true}

steps:
  - {id: cost_centres, call: books.list, with: {list: cost_centres}}
  - id: shares
    set: ${input.bookings.filter(b, b.part == 'supply').groupBy(b, input.?cost_centre.or(b.?cost_centre).orValue(''))}

  - id: approvals
    for_each:
      over: steps.cost_centres.filter(c, c.owner != null && c.code in steps.shares)
      as: centre
      parallel: 10
      steps:
        - id: share
          set:
            cost_centre: ${centre.code} ${centre.?name.orValue('')}
            share: {amount: "${steps.shares[centre.code].map(b, b.amount / b.?exchange_rate.orValue(1)).sum().round(2)}", currency: "${vars.datev.currency}"}
            invoice: ${input.sheet}
        - id: owner
          ask:
            title: Is invoice ${input.sheet.invoice} from ${input.sheet.supplier} right for your cost centre?
            by: {people: "${centre.owner}"}
            escalate: {after: 5d, to: controller}
            show: ${steps.share}
            output: &verdict {approved: boolean, reason: string}
        - id: above_the_limit
          if: steps.owner.approved && centre.limit != null && steps.share.share.amount > centre.limit
          ask:
            title: Is invoice ${input.sheet.invoice} from ${input.sheet.supplier} right, though it is over the limit of ${centre.owner}?
            by: controller
            not_by: ["${decided_by.owner}"]
            show: ${steps.share}
            output: *verdict
      result: ${steps.?above_the_limit.orValue(steps.owner)}

result:
  refusal: ${steps.approvals.filter(verdict, !verdict.approved)[?0].?reason.orValue(null)}
