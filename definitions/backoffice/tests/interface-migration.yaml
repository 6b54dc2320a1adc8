# The commands are mocked, so these cases need no sandbox.
workflow: interface-migration

mocks:
  - {tool: repo.start, result: &fine {exit_code: 0, stdout: "", stderr: ""}}
  - {tool: repo.commit, result: *fine}
  - {tool: repo.test, when: "effects.exists(e, e.tool == 'repo.edit')", result: *fine}
  - {tool: repo.test, result: {exit_code: 1, stdout: delivery differs, stderr: ""}}

cases:
  - name: an item is committed once its test passes
    only: test
    model:
      - answer: {items: [{id: delivery, task: Read weeks.}]}
      - calls: [{tool: repo.edit, with: {path: delivery.awk, old: $2, new: $2 * 7}}]
      - answer: {progress: It reads weeks.}
      - answer: {summary: Moved delivery.}
    expect:
      - effects.filter(e, e.tool == 'repo.commit').map(e, e.args.message) == ['Move delivery to ERP version 2']

  - name: a claim of success does not pass the tests
    only: test
    decisions: [{action: answer, input: {summary: All done.}}]
    expect:
      - error != null && error.kind == 'verify_failed'
