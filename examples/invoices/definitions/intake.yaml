kind: workflow
name: intake
input_schema: {type: object, required: [text], properties: {text: {type: string}}}
root:
  type: sequence
  id: main
  steps:
    - {type: agent, id: extract, agent: read-invoice, input: {text: {$ref: input.text}}}
    - type: branch
      id: confidence
      cases:
        - when: {op: lt, path: steps.extract.output.confidence, value: 0.9}
          then:
            type: approval
            id: review
            action: post this invoice
            summary: The scan was hard to read. Correct what is wrong.
            input: {scan: {$ref: input.text}, invoice: {$ref: steps.extract.output.invoice}}
            editable:
              invoice:
                type: object
                required: [vendor, number, total]
                properties: {vendor: {type: string}, number: {type: string}, total: {type: number, minimum: 0}}
            ttl_s: 432000
            on_reject: {type: end, id: discarded, result: {posted: null}}
      default: {type: sequence, id: clear, steps: []}
    - type: tool
      id: post
      tool: ledger.post
      input: {$first: [{$ref: steps.review.output.input.invoice}, {$ref: steps.extract.output.invoice}]}
result: {posted: {$ref: steps.post.output}}
