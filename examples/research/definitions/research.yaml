kind: workflow
name: research
input_schema: {type: object, required: [wanted, domains]}
budget_defaults: {max_cost_cents: 200}
root:
  type: sequence
  id: main
  steps:
    - type: tool
      id: lookup
      tool: companies.lookup
      input: {$ref: input.domains}
      as: domain
      max_fanout: 200
      fanout_concurrency: 20
    - type: agent
      id: rank
      agent: rank-companies
      input: {text: {$ref: input.wanted}, companies: {$ref: steps.lookup.data}}
    # Best first and a few at a time, so that a budget that runs out has gone to the best.
    - type: subworkflow
      id: survivors
      workflow: enrich-company
      input: {$ref: steps.rank.output.domains}
      as: domain
      max_fanout: 50
      fanout_concurrency: 5
result: {stored: {$ref: steps.survivors.data}, not_found: {$ref: steps.lookup.failed}}
