kind: workflow
name: wire
root: {type: tool, id: send, tool: wire.send, input: {$ref: input}}
