# A spent budget stops the walk, so each company is stored as soon as it is paid for.
kind: workflow
name: enrich-company
root:
  type: sequence
  id: main
  steps:
    - {type: tool, id: enrich, tool: companies.enrich, input: {domain: {$ref: input.domain}}}
    - {type: tool, id: store, tool: crm.store, input: {domain: {$ref: input.domain}, profile: {$ref: steps.enrich.output}}}
result: {domain: {$ref: input.domain}}
