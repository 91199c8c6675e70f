kind: workflow
name: contact
root: {type: wait, id: reply, mode: event, event_type: email.replied, match: {from: {$ref: input.person}}, timeout_s: 259200}
