models:
  # Any server that speaks OpenAI's chat completions. Name its model here and in definitions/support.yaml.
  - provider: local
    model: qwen3
    base_url: http://127.0.0.1:11434/v1
    # api_key_env: OPENAI_API_KEY
    input_cents_per_mtok: 15
    output_cents_per_mtok: 60
tools:
  - name: orders.list
    description: List the customer's orders.
    command: [cat, orders.json]
    side_effects: read
  - name: payments.refund
    description: Refund an order, in whole or in part.
    # It stands in for a payment provider by appending to a ledger.
    command: [tee, -a, .agentic/ledger.jsonl]
    side_effects: send
    input_schema:
      type: object
      required: [order_id, amount]
      properties: {order_id: {type: string}, amount: {type: number, exclusiveMinimum: 0}}
  - name: approvers.notify
    description: Tell the approvers that something waits for them.
    # It stands in for a chat or mail service.
    command: [tee, -a, .agentic/notices.jsonl]
    side_effects: send
policy:
  rules:
    - name: large-refunds
      action: payments.refund
      when: {op: gt, path: arguments.amount, value: 100}
      effect: require_approval
triggers:
  - {name: tell-the-approvers, definition: notify-approver, event_type: agentic.approval.requested}
