kind: agent
name: triage
model: {provider: local, model: scripted, max_output_tokens: 512}
instructions: Decide whether the complaint earns a refund.
tool_ids: [orders.lookup]
