# The tests put their own model's address in place of MODEL.
models:
  - {provider: local, model: scripted, base_url: "MODEL", input_cents_per_mtok: 300, output_cents_per_mtok: 1500}
tools:
  - {name: orders.lookup, description: Look an order up., command: [sh, -c, "sleep 0.2; cat"], side_effects: read}
  - {name: fraud.score, description: Score a customer., command: [sh, -c, "sleep 0.45; cat"], side_effects: read, cost_cents: 2}
  - {name: payments.refund, description: Refund an order., command: [tee, -a, ledger.jsonl], cost_cents: 5}
  - {name: email.send, description: Send an email., command: [cat], side_effects: send}
  - {name: wire.send, description: Wire money., command: [tee, -a, wires.jsonl], side_effects: send}
  - {name: stock.reserve, description: It fails until there is stock., command: [cat, stock.json]}
  - {name: printer.print, description: It never answers., command: [sleep, "30"], timeout_s: 1}
  - {name: people.list, description: List people., command: [cat, people.json], side_effects: read}
policy:
  day_cap_cents: 200
  rules:
    - {name: check-every-wire, action: wire.send, effect: require_approval}
