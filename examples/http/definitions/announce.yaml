kind: workflow
name: announce
root: {type: tool, id: mail, tool: mail.send, input: {to: everyone@example.com, text: {$ref: input.text}}}
result: {sent: {$ref: steps.mail.output}}
