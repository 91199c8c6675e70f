# Its input is the data of the event `agentic.approval.requested`.
kind: workflow
name: notify-approver
root:
  type: tool
  id: tell
  tool: approvers.notify
  input: {text: A refund waits for your decision., approval: {$ref: input}}
