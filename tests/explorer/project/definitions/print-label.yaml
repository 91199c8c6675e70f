kind: workflow
name: print-label
root: {type: tool, id: print, tool: printer.print, input: {$ref: input}}
