# The tools that every project has, unless it has one of the same name.

text.read:
  description: Read a text file.
  effect: read
  input:
    file: file
    encoding: &encoding {type: string, optional: true, description: "Such as windows-1252. Default: UTF-8."}
  returns: string

text.write:
  description: Make a text file.
  effect: read
  input: {name: &name {type: string, minLength: 1}, text: string, encoding: *encoding}
  returns: file

base64.read:
  description: Give the bytes of a file in base64, for an API that takes them inside JSON.
  effect: read
  input: {file: file}
  returns: string

base64.write:
  description: Make a file of bytes that are given in base64.
  effect: read
  input: {name: *name, text: string}
  returns: file

sheet.read:
  description: Read the rows of a CSV or xlsx file, by its header.
  effect: read
  timeout: 5m
  input:
    file: file
    columns:
      type: object
      optional: true
      description: The types of columns, by name. Other columns are text.
      additionalProperties:
        anyOf:
          - &type {type: string, enum: [string, number, integer, date, boolean]}
          - {type: object, properties: {type: *type, header: string, optional: boolean}, required: [type], additionalProperties: false}
    sheet: &sheet {type: string, optional: true, description: The sheet of a workbook.}
    header_row: {type: integer, minimum: 1, optional: true}
    encoding: *encoding
    separator: &separator {type: string, minLength: 1, maxLength: 1, optional: true}
    decimal: &decimal {type: string, enum: [comma, point], optional: true}
    dates: {type: string, enum: [day-first, month-first], optional: true}
  returns:
    type: object
    properties:
      rows: {type: array, items: object}
      columns: &texts {type: array, items: string}
      above: *texts

sheet.write:
  description: Make a CSV or xlsx file, as the name ends.
  effect: read
  timeout: 5m
  input:
    name: *name
    rows: {type: array, items: object}
    columns: {type: array, items: string, uniqueItems: true, optional: true, description: The fields that come first.}
    sheet: *sheet
    encoding: *encoding
    separator: *separator
    decimal: *decimal
    bom: {type: boolean, optional: true, description: "Begin with a byte order mark, by which Excel knows UTF-8."}
  returns: file

zip.unpack:
  description: Unpack a ZIP archive.
  effect: read
  timeout: 5m
  input: {file: file}
  returns: {type: array, items: {type: object, properties: {path: string, file: file}}}

eml.unpack:
  description: Read a saved mail, with its attachments.
  effect: read
  timeout: 5m
  input: {file: file}
  returns: mail
