workflow: text

cases:
  - name: a translation keeps the figures
    input: {task: translate, text: Bitte zahlen Sie 476 Euro bis Freitag.}
    model: [{answer: {text: Please pay 476 euros by Friday.}}]
    expect:
      - result.text.contains('476') && result.text.contains('Friday')
      - size(tasks) == 0

  - name: it needs a text or a file
    expect:
      - status == 'failed' && turns == 0
