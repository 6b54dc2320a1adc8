swagger: "2.0"
info: {title: Tickets}
basePath: /v1
securityDefinitions: {machine: {type: oauth2, flow: application, tokenUrl: "https://login.example/token"}}
definitions:
  Ticket: {type: object, required: [title], properties: {id: {type: integer}, title: {type: string}, level: {type: integer, enum: [low, high]}}}
paths:
  /projects/{project-id}/tickets:
    get:
      parameters:
        - {name: project-id, in: path, required: true, type: integer}
        - {name: labels, in: query, type: array, items: {type: string}, collectionFormat: pipes}
        - {name: $top, in: query, type: integer, maximum: 100, exclusiveMaximum: true}
      responses: {200: {schema: {type: array, items: {$ref: "#/definitions/Ticket"}}}}
    post:
      parameters: [{name: project-id, in: path, required: true, type: integer}, {name: ticket, in: body, schema: {$ref: "#/definitions/Ticket"}}]
      responses: {201: {schema: {$ref: "#/definitions/Ticket"}}}
  /projects/{project-id}/tickets/{ticketId}:
    delete:
      parameters: [{name: project-id, in: path, required: true, type: integer}, {name: ticketId, in: path, required: true, type: integer}]
  /attachments:
    post:
      parameters: [{name: file, in: formData, type: file, required: true}]
    get: {produces: [text/csv], responses: {200: {description: The list.}}}
