models:
  # Any server that speaks OpenAI's chat completions. Name its model here and in each agent's file.
  - {provider: local, model: qwen3, base_url: "http://127.0.0.1:11434/v1", input_cents_per_mtok: 15, output_cents_per_mtok: 60}
# Each command stands in for a service, by searching a file or appending to one.
tools:
  - name: companies.lookup
    description: Look up a company's size and trade by its domain.
    command: [grep, -F, -f, /dev/stdin, directory.jsonl]
    side_effects: read
    input_schema: {type: object, required: [domain]}
    cost_cents: 0.1
    # Two hundred answers must fit in the 32 KiB of the ranking agent's input, and ten rounds in 110 seconds.
    max_output_bytes: 150
    timeout_s: 10
  - name: companies.enrich
    description: Buy a company's full profile.
    command: [grep, -F, -f, /dev/stdin, profiles.jsonl]
    side_effects: read
    input_schema: {type: object, required: [domain]}
    cost_cents: 5
  - name: crm.store
    description: Store a company's profile under its domain.
    command: [tee, -a, .agentic/crm.jsonl]
    input_schema: {type: object, required: [domain, profile]}
