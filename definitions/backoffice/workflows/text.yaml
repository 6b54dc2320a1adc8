name: text
description: Summarise or translate a text. One model call, chosen by the kind of task, and no loop.

input:
  task: {type: string, enum: [summarise, translate], default: summarise}
  language: {type: string, default: English}
  text: {type: string, optional: true}
  file: {type: file, optional: true}

on_failure: pause

steps:
  - id: nothing
    if: has(input.text) == has(input.file)
    fail: Give either a text or a file.
    on_failure: fail

  - id: write
    model:
      use: ${vars.text_tasks[input.task].model}
      prompt: ${vars.text_tasks[input.task].prompt} ${input.language}.
      with: {text: "${has(input.text) ? dyn(input.text) : dyn(input.file)}"}
      output: {text: string}
    verify: size(result.text.trim()) > 0

result:
  text: ${steps.write.text}
