kind: agent
name: read-invoice
model: {provider: local, model: qwen3, max_output_tokens: 1024}
instructions: Read this scanned invoice. Give your confidence, from 0 to 1, that every value is right.
output_schema:
  type: object
  required: [invoice, confidence]
  properties:
    invoice:
      type: object
      required: [vendor, number, total]
      properties: {vendor: {type: string}, number: {type: string}, total: {type: number}}
    confidence: {type: number, minimum: 0, maximum: 1}
