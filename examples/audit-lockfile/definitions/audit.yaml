# Audits this repository's own lockfile.
kind: workflow
name: audit
root: {type: subworkflow, id: this-repository, workflow: audit-file, input: {path: ../../Cargo.lock}}
result: {$ref: steps.this-repository.output}
