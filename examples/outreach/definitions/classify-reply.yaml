kind: agent
name: classify-reply
model: {provider: local, model: qwen3, max_output_tokens: 512}
instructions: This is a reply to a sales email. Say whether its writer wants a meeting.
output_schema: {type: object, required: [interested], properties: {interested: {type: boolean}}}
