# The tools that every workspace has.

list:
  description: List the files in a folder of the workspace and below it.
  effect: read
  input: {path: {type: string, default: .}}
  returns: {type: array, items: {type: object, properties: {path: string, size: integer}}}

read:
  description: Read a text file of the workspace.
  effect: read
  input: {path: string}
  returns: string

search:
  description: Find the lines that hold a text, matched literally and in any letter case.
  effect: read
  input: {text: {type: string, minLength: 1}, path: {type: string, default: .}}
  returns: {type: array, items: {type: object, properties: {path: string, line: integer, text: string}}}

write:
  description: Write a whole text file, with the folders above it.
  effect: write
  input: {path: string, text: string}
  returns: &changed {type: object, properties: {path: string, size: integer}}
  timeout: 5s
  settle: 1s
  idempotent: true
  repeatable: true

edit:
  description: Replace a text that is in a file exactly once.
  effect: write
  input: {path: string, old: {type: string, minLength: 1}, new: string}
  returns: *changed
  timeout: 5s
  settle: 1s
  repeatable: true
