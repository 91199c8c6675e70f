# yaml-language-server: $schema=../schemas/definition.json
kind: workflow
name: hello
root:
  type: tool
  id: greet
  tool: echo
  input: {hello: {$first: [{$ref: input.name}, world]}}
result: {greeting: {$ref: steps.greet.output}}
