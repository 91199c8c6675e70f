# yaml-language-server: $schema=../../conformance/schemas/definition.json
kind: workflow
name: fulfil
input_schema: {type: object, required: [id, cents], properties: {cents: {type: integer, minimum: 1}}}
budget_defaults: {max_run_duration_s: 604800}
root:
  type: sequence
  id: all
  steps:
    - {type: wait, id: cooling-off, mode: delay, timeout_s: 3600}
    - {type: tool, id: ship, tool: carrier.ship, input: {order: {$ref: input.id}, cents: {$ref: input.cents}}}
result: {tracking: {$ref: steps.ship.output.tracking}}
