name: interface-migration
description: Move the shop's interfaces to version 2 of the ERP, with a shift, a test and a commit for each.
title: Interfaces for version 2 of the ERP

on_failure: pause

steps:
  - id: migrate
    agent:
      goal: >-
        Each .awk file in the workspace turns an export of the ERP into a file for the shop.
        Change them for version 2 of the ERP, which ERP-2.md describes.
        An item's id is the name of its file without .awk.
      tools: [repo.list, repo.read, repo.search, repo.write, repo.edit, repo.test]
      shifts:
        max: 10
        turns: 15
        start: {call: repo.start}
        passes: {call: repo.test, with: {name: "${item.id}"}, holds: result.exit_code == 0}
        done: {call: repo.commit, with: {message: "Move ${item.id} to ERP version 2"}}
      by: shop
      output: {summary: string}

  # The checklist was the model's, and a person may have taken over.
  - id: all
    call: repo.test
    verify: result.exit_code == 0

result:
  summary: ${steps.migrate.summary}
