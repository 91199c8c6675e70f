tools:
  - name: lockfile.duplicates
    description: The crates that are locked at more than one version.
    command: [awk, -f, tools/lockfile.awk, -v, report=duplicates]
    <<: &report
      side_effects: read
      input_schema: {type: object, required: [path], properties: {path: {type: string}}}
      output_schema:
        type: object
        properties: {packages: {type: integer}, count: {type: integer}, crates: {type: array}}
        additionalProperties: false
  - name: lockfile.unverified
    description: The outside crates that have no checksum, such as those from git.
    command: [awk, -f, tools/lockfile.awk, -v, report=sources]
    <<: *report
  - name: lockfile.native
    description: The crates that bind to native code.
    command: [awk, -f, tools/lockfile.awk, -v, report=native]
    <<: *report
  - name: report.save
    description: Keeps its arguments in .agentic/report.json.
    command: [tee, .agentic/report.json]
    idempotent: true
