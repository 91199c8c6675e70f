# Audits any lockfile: echo '{"path": "/a/Cargo.lock"}' | agentic run audit-file --input -
kind: workflow
name: audit-file
input_schema: {type: object, required: [path], properties: {path: {type: string}}, additionalProperties: false}
root:
  type: sequence
  id: main
  steps:
    - type: parallel
      id: scan
      branches:
        - {type: tool, id: duplicates, tool: lockfile.duplicates, input: {$ref: input}}
        - {type: tool, id: unverified, tool: lockfile.unverified, input: {$ref: input}}
        - {type: tool, id: native, tool: lockfile.native, input: {$ref: input}}
    - type: branch
      id: all-verified
      cases:
        - when: {op: eq, path: steps.unverified.output.count, value: 0}
          then: {type: sequence, id: nothing-to-review, steps: []}
      default:
        type: approval
        id: review
        action: accept crates that have no checksum
        input: {crates: {$ref: steps.unverified.output.crates}}
        ttl_s: 86400
    - type: tool
      id: save
      tool: report.save
      input:
        packages: {$ref: steps.duplicates.output.packages}
        duplicates: {$ref: steps.duplicates.output.crates}
        unverified: {$ref: steps.unverified.output.crates}
        native: {$ref: steps.native.output.crates}
result: {$ref: steps.save.output}
