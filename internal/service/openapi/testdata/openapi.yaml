openapi: 3.1.0
info: {title: Shop, version: "2"}
servers: [{url: "https://{region}.shop.example/api/{version}/", variables: {region: {default: eu}, version: {default: v2}}}]
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Api-Key}, password: {type: http, scheme: basic}}
  parameters:
    Number: {name: number, in: path, required: true, schema: {type: string}}
  schemas:
    Entity: {type: object, properties: {id: {type: integer, format: int64, readOnly: true}}, required: [id]}
    Order:
      allOf:
        - $ref: "#/components/schemas/Entity"
        - required: [number]
          properties:
            number: {type: string, pattern: '^(?!0)\d+$'}
            state: {type: string, enum: [open, "on", "007"], default: open, nullable: true}
            replaces: {$ref: "#/components/schemas/Order"}
            payer: {oneOf: [{type: string}, {properties: {iban: {type: string}}}, {type: "null"}]}
            due: {type: string, format: date, description: "When it is **due**. More follows."}
            tax: {$ref: "common.yaml#/Tax"}
paths:
  /orders:
    get:
      operationId: listOrders
      tags: [orders]
      parameters:
        - {name: page, in: query, schema: {type: integer, minimum: 1}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: filter, in: query, style: deepObject, schema: {type: object, properties: {state: {type: string}}}}
        - {name: in, in: query, schema: {type: string}}
        - {name: session, in: cookie, schema: {type: string}}
      responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Order"}}}}}}
    post:
      operationId: createOrder
      summary: "Create an order: ${not} an expression"
      tags: [orders]
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}, {name: X-Tenant-ID, in: header, required: true, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}, 204: {description: It was there.}}
  /orders/{number}:
    parameters: [{$ref: "#/components/parameters/Number"}]
    get: {operationId: getOrder, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}}}
    delete: {operationId: deleteOrder, deprecated: true, responses: {204: {description: Gone.}}}
    trace: {}
  /orders/{number}/invoice:
    get: {responses: {200: {content: {application/pdf: {}}}}}
  /scans:
    post:
      requestBody: {content: {multipart/form-data: {schema: {required: [scan], properties: {scan: {type: string, format: binary}, note: {type: string}}}}}}
    put:
      requestBody: {content: {text/csv: {}}}
  /search:
    post:
      requestBody: {content: {application/vnd.api+json: {schema: {type: object}}}}
  /refunds:
    post:
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {amount: {type: integer}, metadata: {type: object}}}}}}
  /elsewhere: {$ref: "more.yaml#/paths/elsewhere"}
