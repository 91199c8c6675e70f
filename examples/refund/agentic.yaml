tools:
  - name: payments.refund
    description: Refund an order. It stands in for a payment provider by appending to a ledger.
    command: [tee, -a, .agentic/ledger.jsonl]
    input_schema:
      type: object
      required: [order_id, amount]
      properties: {order_id: {type: string}, amount: {type: number}}
policy:
  rules:
    - name: large-refunds
      action: payments.refund
      when: {op: gt, path: arguments.amount, value: 100}
      effect: require_approval
