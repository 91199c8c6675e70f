kind: workflow
name: refund
input_schema: {type: object, required: [order_id, amount]}
root:
  type: tool
  id: pay
  tool: payments.refund
  input: {order_id: {$ref: input.order_id}, amount: {$ref: input.amount}}
result: {refunded: {$ref: steps.pay.output}}
