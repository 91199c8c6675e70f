kind: agent
name: support
model: {provider: local, model: qwen3, max_output_tokens: 2048}
instructions: >-
  You answer the customers of a furniture shop. Look at their orders before you promise anything,
  and end with a short reply to the customer.
tool_ids: [orders.list, payments.refund]
skill_ids: [refund-policy]
budget_defaults: {max_agent_turns: 8, max_cost_cents: 5}
