workflow: period-closing

cases:
  - name: a controller closes a month
    now: 2026-12-18T09:00:00Z
    input: {period: 2026-11}
    decisions: [{action: approve, roles: [controller]}]
    expect:
      - result.outcome == 'closed' && size(effects) == 1

  - name: but not before it is over
    now: 2026-11-30T09:00:00Z
    input: {period: 2026-11}
    expect:
      - result.findings.map(f, f.code) == ['period_not_over']
      - size(tasks) == 0 && size(effects) == 0
