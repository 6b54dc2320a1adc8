# The tool that every mail connection has.

description: Send a mail.
effect: write
timeout: 2m
input:
  to: {type: [string, array], items: string, minItems: 1, maxItems: 100, description: "An address or a list of them."}
  cc: &more {type: [string, array], items: string, maxItems: 100, optional: true}
  bcc: *more
  reply_to: {type: string, optional: true}
  subject: string
  text: string
  html: {type: string, optional: true}
  attachments: {type: array, items: file, optional: true}
  in_reply_to: {type: string, optional: true, description: The id of the mail that this one answers.}
returns: {type: object, properties: {id: string}, required: [id]}
