kind: skill
name: refund-policy
description: Use it when a customer asks for money back.
instructions: Refund a delivered order in full if it came damaged. Refund nothing that has not been delivered.
tool_ids: [payments.refund]
