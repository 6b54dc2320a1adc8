name: delivery-time
description: Find out why the shop shows another delivery time than the ERP plans, and fix it if an import is the cause.
title: Delivery time of article ${input.article}

input:
  article: string

on_failure: pause

steps:
  - id: erp
    call: erp.article
    with: {article: "${input.article}"}
  - id: shop
    call: shop.article
    with: {article: "${input.article}"}

  - id: agree
    if: steps.shop.shown_days == steps.erp.planned_days
    finish: {cause: none, fixed: false, summary: "The shop and the ERP both say ${steps.erp.planned_days} days."}

  # Where to look next depends on what is found, so this one step is an agent's.
  - id: why
    agent:
      goal: The shop shows ${steps.shop.shown_days} days for article ${input.article}, but the ERP plans ${steps.erp.planned_days}. Find the cause.
      with: {erp: "${steps.erp}", shop: "${steps.shop}"}
      tools: [shop.import_log, shop.settings]
      skills: [nightly-import]
      preload: [nightly-import]
      must_read: [shop.import_log]
      by: shop
      output:
        cause: {type: string, enum: [aborted_import, master_data, shop_settings]}
        explanation: string
        job: {type: string, optional: true, description: The import that was aborted.}
      limits: {turns: 10}
    verify:
      rules:
        - field: cause
          holds: result.cause != 'master_data' || steps.erp.exported_days != steps.erp.planned_days
          say: The ERP exports what it plans, so its master data is not the cause.
        - field: job
          holds: result.cause != 'aborted_import' || has(result.job)
          say: Name the import that was aborted.
        - field: cause
          holds: result.cause == 'master_data' || steps.erp.exported_days == steps.erp.planned_days
          say: The ERP exports another time than it plans, and that comes first.
        # An agent must have seen what it says.
        - holds: >-
            result.cause != 'aborted_import' || calls.exists(c, c.tool == 'shop.import_log' && c.args.article == input.article
              && size(c.result) > 0 && c.result[0].status == 'aborted' && c.result[0].job == result.?job.orValue(''))
          say: That job is not the newest entry in this article's import log, or was not aborted. If the newest has finished, look for another cause.
        - holds: >-
            result.cause != 'shop_settings'
            || calls.exists(c, c.tool == 'shop.settings' && c.args.category == steps.shop.category && c.result.?fixed_days.hasValue())
          say: You have seen no fixed days for the category ${steps.shop.category}. Read its settings, and if it has none, look for another cause.

  - id: restart
    if: steps.why.cause == 'aborted_import'
    title: Approve a restart of the import ${steps.why.job}
    call: shop.restart_import
    with: {job: "${steps.why.job}", article: "${input.article}"}
    verify:
      call: shop.article
      with: {article: "${input.article}"}
      holds: result.shown_days == steps.erp.planned_days
      within: 10s
    on_error: {when: error.kind == 'declined', result: null}

result:
  cause: ${steps.why.cause}
  fixed: ${has(steps.restart) && steps.restart != null}
  summary: ${steps.why.explanation}
