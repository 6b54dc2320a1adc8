workflow: delivery-time

cases:
  - name: an aborted import is restarted
    input: {article: "4711"}
    model:
      - calls: [{tool: shop.import_log, with: {article: "4711"}}]
      - answer: {cause: aborted_import, job: import-4711-2, explanation: Last night's import was aborted.}
    decisions: [{action: approve, step: restart}]
    expect:
      - result.cause == 'aborted_import' && result.fixed

  - name: wrong master data is only reported
    input: {article: "4713"}
    model:
      - calls: [{tool: shop.import_log, with: {article: "4713"}}]
      - answer: {cause: master_data, explanation: The ERP exports 70 days.}
    expect:
      - result.cause == 'master_data'
      - size(effects) == 0

  - name: so is a setting of the shop
    input: {article: "4717"}
    model:
      - calls: [{tool: shop.import_log, with: {article: "4717"}}]
      - calls: [{tool: shop.settings, with: {category: acoustics}}]
      - answer: {cause: shop_settings, explanation: The category is fixed at 56 days.}
    expect:
      - result.cause == 'shop_settings'
      - size(effects) == 0

  - name: times that agree need no model
    input: {article: "4710"}
    expect:
      - result.cause == 'none' && turns == 0
