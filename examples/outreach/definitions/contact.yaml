# One person, in a run of their own.
kind: workflow
name: contact
budget_defaults: {max_run_duration_s: 1209600}
cancel_on:
  - {event_type: email.unsubscribed, match: {address: {$ref: input.person.email}}}
root:
  type: sequence
  id: main
  steps:
    - {type: agent, id: draft, agent: draft-email, input: {$ref: input}}
    - type: approval
      id: review
      action: send this email, and up to two reminders
      input:
        to: {$ref: input.person.email}
        subject: {$ref: steps.draft.output.subject}
        body: {$ref: steps.draft.output.body}
      editable: {subject: {type: string}, body: {type: string}}
      ttl_s: 259200
      on_reject: {type: end, id: declined, result: {outcome: declined}}
      on_expire: {type: end, id: unreviewed, result: {outcome: unreviewed}}
    - {type: tool, id: send, tool: email.send, input: {$ref: steps.review.output.input}}
    - &reply
      type: wait
      id: reply-1
      mode: event
      event_type: email.reply_received
      match: {from: {$ref: input.person.email}}
      timeout_s: 259200
    - type: branch
      id: silence-1
      cases:
        - when: {op: eq, path: steps.reply-1.status, value: timed_out}
          then:
            type: sequence
            id: second-try
            steps:
              - &remind
                type: tool
                id: remind-1
                tool: email.send
                input:
                  to: {$ref: input.person.email}
                  subject: {$ref: steps.review.output.input.subject}
                  body: Did you have a chance to read my note?
              - {<<: *reply, id: reply-2}
      default: {type: sequence, id: replied-1, steps: []}
    # A step that never ran has no status, so these cases are skipped once a reply has come.
    - type: branch
      id: silence-2
      cases:
        - when: {op: eq, path: steps.reply-2.status, value: timed_out}
          then:
            type: sequence
            id: third-try
            steps:
              - {<<: *remind, id: remind-2}
              - {<<: *reply, id: reply-3}
      default: {type: sequence, id: replied-2, steps: []}
    - type: branch
      id: silence-3
      cases:
        - when: {op: eq, path: steps.reply-3.status, value: timed_out}
          then: {type: end, id: gave-up, result: {outcome: no_reply}}
      default: {type: tool, id: read, tool: email.last_reply, input: {from: {$ref: input.person.email}}}
    - {type: agent, id: classify, agent: classify-reply, input: {text: {$ref: steps.read.output.text}}}
    - type: branch
      id: interest
      cases:
        - when: {op: eq, path: steps.classify.output.interested, value: true}
          then: {type: tool, id: book, tool: calendar.book, input: {with: {$ref: input.person.email}}}
      default: {type: end, id: not-interested, result: {outcome: not_interested}}
result: {outcome: booked}
