models:
  # Any server that speaks OpenAI's chat completions. Name its model here and in each agent's file.
  - {provider: local, model: qwen3, base_url: "http://127.0.0.1:11434/v1", input_cents_per_mtok: 15, output_cents_per_mtok: 60}
# Each command stands in for a service, by reading a file or appending to one.
tools:
  - name: people.list
    description: List the people of a campaign.
    command: [cat, people.json]
    side_effects: read
    max_output_bytes: 262144
  - name: email.send
    description: Send an email.
    command: [tee, -a, .agentic/outbox.jsonl]
    side_effects: send
    input_schema: {type: object, required: [to, subject, body]}
  - name: email.last_reply
    description: Read the latest email from an address.
    command: [cat, reply.json]
    side_effects: read
    input_schema: {type: object, required: [from]}
  - name: calendar.book
    description: Invite somebody to a meeting.
    command: [tee, -a, .agentic/calendar.jsonl]
    side_effects: send
    input_schema: {type: object, required: [with]}
