kind: workflow
name: campaign
root:
  type: sequence
  id: main
  steps:
    - {type: tool, id: list, tool: people.list}
    - {type: subworkflow, id: people, workflow: contact, input: {$ref: steps.list.output}, as: person, max_fanout: 500}
