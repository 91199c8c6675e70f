kind: workflow
name: outreach
input_schema: {type: object, required: [campaign, pitch]}
budget_defaults: {max_run_duration_s: 2592000, max_cost_cents: 500}
root:
  type: sequence
  id: main
  steps:
    # Five hundred people do not fit in a run's input, so they come from a tool.
    - {type: tool, id: list, tool: people.list, input: {campaign: {$ref: input.campaign}}}
    - type: subworkflow
      id: people
      workflow: contact
      input: {$ref: steps.list.output}
      as: person
      with: {pitch: {$ref: input.pitch}}
      max_fanout: 500
result: {outcomes: {$ref: steps.people.data}, stopped: {$ref: steps.people.failed}}
