kind: workflow
name: refund
root:
  type: sequence
  id: main
  steps:
    - type: parallel
      id: investigate
      branches:
        - {type: agent, id: triage, agent: triage, input: {text: {$ref: input.complaint}}}
        - {type: tool, id: risk, tool: fraud.score, input: {order_id: {$ref: input.order_id}}}
        - {type: tool, id: history, tool: orders.lookup, input: {$ref: input.earlier}, as: id, max_fanout: 3}
    - type: branch
      id: size
      cases:
        - when: {op: gt, path: input.amount, value: 100}
          then:
            type: approval
            id: review
            action: Refund the order
            summary: It is over the limit, so check the amount.
            input: {order_id: {$ref: input.order_id}, amount: {$ref: input.amount}, note: {$ref: steps.triage.output.text}}
            editable: {amount: {type: number, minimum: 0}, note: {type: string}}
            ttl_s: 172800
            on_reject: {type: end, id: declined}
      default: {type: sequence, id: small, steps: []}
    - {type: tool, id: pay, tool: payments.refund, input: {$first: [{$ref: steps.review.output.input}, {$ref: input}]}}
    - {type: tool, id: tell, tool: email.send, input: {order_id: {$ref: input.order_id}}}
