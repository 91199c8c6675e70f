kind: workflow
name: ship
root:
  type: sequence
  id: main
  steps:
    - {type: tool, id: confirm, tool: email.send, input: {subject: On its way}}
    - {type: tool, id: reserve, tool: stock.reserve}
