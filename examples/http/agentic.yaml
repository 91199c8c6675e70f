tools:
  - name: mail.send
    description: Send an email. It stands in for a mail provider by appending to an outbox.
    command: [tee, -a, .agentic/outbox.jsonl]
    side_effects: send
policy:
  rules:
    - {name: read-it-first, action: mail.send, effect: require_approval}
