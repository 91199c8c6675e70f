kind: agent
name: rank-companies
model: {provider: local, model: qwen3, max_output_tokens: 2048}
instructions: List the domains of the companies that fit what is wanted, best first, and fifty at most.
output_schema:
  type: object
  required: [domains]
  properties: {domains: {type: array, maxItems: 50, uniqueItems: true, items: {type: string}}}
