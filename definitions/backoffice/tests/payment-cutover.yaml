workflow: payment-cutover

cases:
  - name: with nothing posted, nobody is asked
    input: {paid_until: 2026-11-30}
    expect:
      - size(tasks) == 0 && size(effects) == 0
