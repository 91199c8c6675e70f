models:
  # Any server that speaks OpenAI's chat completions. Name its model here and in each agent's file.
  - {provider: local, model: qwen3, base_url: "http://127.0.0.1:11434/v1", input_cents_per_mtok: 15, output_cents_per_mtok: 60}
tools:
  - name: ledger.post
    description: Post an invoice to the accounts.
    # It stands in for an accounting system by appending to a file.
    command: [tee, -a, .agentic/ledger.jsonl]
    input_schema:
      type: object
      required: [vendor, number, total]
      properties: {vendor: {type: string}, number: {type: string}, total: {type: number}}
