kind: agent
name: draft-email
model: {provider: local, model: qwen3, max_output_tokens: 1024}
instructions: Write a short first email to this person about the pitch. Claim nothing that the pitch does not.
output_schema:
  type: object
  required: [subject, body]
  properties: {subject: {type: string}, body: {type: string}}
