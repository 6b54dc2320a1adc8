name: dunning
description: Start reminders for every overdue item that has none yet. Run it daily.

on_failure: pause

steps:
  - id: overdue
    call: books.overdue_items
    with: {before: "${run.today}"}

  - id: items
    for_each:
      over: steps.overdue
      parallel: 8
      steps:
        - id: start
          workflow: {name: dunning-item, id: "dunning-${item.number}", detach: true}
          with: {number: "${item.number}"}
      result: ${steps.start.started}

result:
  summary: ${size(steps.overdue)} overdue, ${size(steps.items.filter(started, started))} of them new.
