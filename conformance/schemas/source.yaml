# Every shape of the kit, once. Each JSON file beside this one is one shape with all that it reaches.
# `&closed` and the like are YAML anchors, which the JSON files have expanded.

# Small parts

closed: &closed {type: object, additionalProperties: false}
variant: &variant {<<: *closed, minProperties: 1, maxProperties: 1}
nothing: &nothing {type: "null"}
text: &text {type: string}
flag: &flag {type: boolean}
maybe_text: &maybe_text {type: [string, "null"]}
maybe_flag: &maybe_flag {type: [boolean, "null"]}
count: &count {type: integer, minimum: 0, maximum: 4294967295}
prose: &prose {type: string, pattern: '\S'}
name: &name {type: string, maxLength: 200, pattern: '^[^\s\x00-\x1f\x7f-\x9f]([^\x00-\x1f\x7f-\x9f]*[^\s\x00-\x1f\x7f-\x9f])?$'}
maybe_name: &maybe_name {<<: *name, type: [string, "null"]}
names: &names {type: [array, "null"], uniqueItems: true, items: *name}
seconds: &seconds {type: integer, minimum: 1, maximum: 2592000}
cents: &cents {type: number, minimum: 0, maximum: 1000000000, description: "Cents, with at most six decimals."}
uuid: &uuid {type: string, pattern: "^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"}
maybe_uuid: &maybe_uuid {<<: *uuid, type: [string, "null"]}
digest: &digest {type: string, pattern: "^[0-9a-f]{64}$"}
time: &time {type: string, pattern: '^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{6}Z$'}
maybe_time: &maybe_time {<<: *time, type: [string, "null"]}
scopes: &scopes {type: array, uniqueItems: true, items: *text}
set: &set {not: *nothing}
kind: {enum: [agent, workflow, skill], description: What the definition describes.}
effect: {enum: [allow, require_approval, deny], description: "`deny` beats `require_approval`, which beats `allow`."}

# Definition files. An optional key with no value counts as absent.

definition:
  title: An Agentic definition
  description: A workflow, an agent or a skill.
  type: object
  required: [kind, name]
  properties:
    kind: &kind {$ref: "#/$defs/kind"}
    name: &definition_name {<<: *name, description: The name by which other files and starts know it.}
  allOf:
    - {if: {required: [kind], properties: {kind: {const: workflow}}}, then: {$ref: "#/$defs/workflow"}}
    - {if: {required: [kind], properties: {kind: {const: agent}}}, then: {$ref: "#/$defs/agent"}}
    - {if: {required: [kind], properties: {kind: {const: skill}}}, then: {$ref: "#/$defs/skill"}}

workflow:
  <<: *closed
  required: [root]
  properties:
    kind: *kind
    name: *definition_name
    <<: &workflow_config
      root: {$ref: "#/$defs/node", description: The top node.}
      input_schema: {$ref: "#/$defs/object_schema", description: A start whose input fails this JSON Schema is refused.}
      result: {$ref: "#/$defs/mapping", description: "The run's output. Without it, there is one key for each node that produced something."}
      cancel_on:
        description: The events that cancel a run. They match on literals and `input`.
        type: [array, "null"]
        maxItems: 16
        items:
          <<: *closed
          required: [event_type, match]
          properties: {event_type: {<<: *name, description: The event's type.}, match: {$ref: "#/$defs/match"}}
    budget_defaults: &budget_defaults {$ref: "#/$defs/budget", description: The ceilings of each run.}
    required_scopes: &derived {description: "Publishing derives this, and ignores what a file says."}
    declared_scopes: *derived

agent:
  <<: *closed
  required: [model, instructions]
  properties:
    kind: *kind
    name: *definition_name
    model: {$ref: "#/$defs/model"}
    instructions: {<<: *prose, description: What the model is told to do.}
    tool_ids: {<<: *names, description: Every tool that it may call.}
    skill_ids: {<<: *names, description: "Its skills, by name or id, in the order in which the model reads them."}
    output_schema: {$ref: "#/$defs/object_schema", description: "The shape of its answer. Without it, the output is `{text}`."}
    budget_defaults: *budget_defaults
    context_policy:
      description: What it is told before its first turn.
      type: [object, "null"]
      additionalProperties: false
      properties:
        max_bytes: {type: [integer, "null"], minimum: 1, maximum: 1048576, default: 32768, description: The size of the whole brief.}
        refresh_on_resume: {<<: *maybe_flag, default: false, description: Whether the brief is built again after each wait.}
        sources:
          description: The host's sources that brief it.
          type: [array, "null"]
          items:
            <<: *closed
            required: [name]
            properties:
              name: {<<: *name, description: The name under which the host registered it.}
              enabled: {<<: *maybe_flag, default: true, description: Whether it is used.}
              options: {description: What the source's own schema asks for.}

skill:
  <<: *closed
  required: [description, instructions]
  properties:
    kind: *kind
    name: *definition_name
    description: {<<: *prose, description: When to use it.}
    instructions: {<<: *prose, description: How to do it.}
    tool_ids: {<<: *names, description: The tools that its agent must have.}

model:
  <<: *closed
  description: A model that the host registered, and its settings.
  required: [provider, model]
  properties:
    provider: {<<: *name, description: The host's name for whoever serves it.}
    model: {<<: *name, description: The provider's name for it.}
    temperature: {type: [number, "null"], minimum: 0, maximum: 2, description: The sampling temperature.}
    max_output_tokens: {type: [integer, "null"], minimum: 1, maximum: 1000000, description: The most tokens in one reply.}

budget:
  type: [object, "null"]
  additionalProperties: false
  properties:
    max_tool_calls: {type: [integer, "null"], minimum: 0, maximum: 1000000, description: Calls by one run. A call's retries count once.}
    max_agent_turns: {type: [integer, "null"], minimum: 0, maximum: 1000000, description: An agent's model turns.}
    max_segments: {type: [integer, "null"], minimum: 1, maximum: 1000000, description: An agent's stretches of work between waits.}
    max_run_duration_s: {<<: *seconds, type: [integer, "null"], description: "Seconds from the run's first step, waits included."}
    max_cost_cents: {<<: *cents, type: [number, "null"], description: The cost of the whole tree. A child ignores its own.}

object_schema: {type: [object, "null"], required: [type], properties: {type: {const: object}}}
mapping: {type: [object, "null"], $ref: "#/$defs/template"}
reference: {type: object, $ref: "#/$defs/template", anyOf: &alone [{required: [$ref]}, {required: [$first]}]}
template:
  description: Any value, of which any part may be a reference.
  items: &template {$ref: "#/$defs/template"}
  additionalProperties: *template
  properties:
    $ref: {type: string, description: "A dotted path, such as `input.to` or `steps.order.output.total`."}
    $first: {type: array, minItems: 2, items: *template, description: The first of these that resolves. Only the last may be a literal.}
  if: {anyOf: *alone}
  then: {maxProperties: 1}
match:
  description: What each of these keys of the event's data must equal.
  type: object
  minProperties: 1
  propertyNames: {not: {pattern: '^\$(ref|first)$'}}
  additionalProperties: {anyOf: [{type: [string, number, boolean]}, {$ref: "#/$defs/reference"}]}

node:
  type: object
  required: [type, id]
  properties:
    type: {enum: [tool, agent, subworkflow, sequence, parallel, branch, wait, approval, end], description: What the node does.}
    id: {type: string, maxLength: 410, pattern: '^([A-Za-z0-9_-]|[^\x00-\x7f])+$', description: "Letters, digits, `_` and `-`, unique in the workflow."}
  allOf:
    - {if: {required: [type], properties: {type: {const: tool}}}, then: {$ref: "#/$defs/tool_node"}}
    - {if: {required: [type], properties: {type: {const: agent}}}, then: {$ref: "#/$defs/agent_node"}}
    - {if: {required: [type], properties: {type: {const: subworkflow}}}, then: {$ref: "#/$defs/subworkflow_node"}}
    - {if: {required: [type], properties: {type: {const: sequence}}}, then: {$ref: "#/$defs/sequence_node"}}
    - {if: {required: [type], properties: {type: {const: parallel}}}, then: {$ref: "#/$defs/parallel_node"}}
    - {if: {required: [type], properties: {type: {const: branch}}}, then: {$ref: "#/$defs/branch_node"}}
    - {if: {required: [type], properties: {type: {const: wait}}}, then: {$ref: "#/$defs/wait_node"}}
    - {if: {required: [type], properties: {type: {const: approval}}}, then: {$ref: "#/$defs/approval_node"}}
    - {if: {required: [type], properties: {type: {const: end}}}, then: {$ref: "#/$defs/end_node"}}

maybe_node: {if: *nothing, else: {$ref: "#/$defs/node"}}

work:
  if: {required: [max_fanout], properties: {max_fanout: {type: integer, minimum: 2}}}
  else: {properties: {as: *nothing, with: *nothing}}

agent_node:
  <<: *closed
  allOf: [{$ref: "#/$defs/work"}]
  description: Runs an agent as a child.
  required: [agent]
  properties:
    agent: {<<: *name, description: The agent's name or id.}
    <<: &work
      <<: &any_node {type: true, id: true}
      input: {$ref: "#/$defs/mapping", description: "The arguments. For a wide node, one reference to a list."}
      continue_on_error: {<<: *maybe_flag, default: false, description: Whether the walk goes on after a business error.}
      max_fanout: &max_fanout {<<: *count, type: [integer, "null"], minimum: 1, description: "Above 1, the node takes a list of up to this many items."}
      fanout_concurrency: &concurrency {<<: *max_fanout, description: "The most items at work, up to `max_fanout`."}
      as: {<<: *maybe_name, description: The key under which a wide node puts each item.}
      with: {$ref: "#/$defs/mapping", description: "Resolved once, and merged into every item of a wide node."}

subworkflow_node:
  <<: *closed
  allOf: [{$ref: "#/$defs/work"}]
  description: Runs a workflow as a child.
  required: [workflow]
  properties: {<<: *work, workflow: {<<: *name, description: The workflow's name or id.}}

tool_node:
  <<: *closed
  allOf: [{$ref: "#/$defs/work"}]
  description: Calls a tool.
  required: [tool]
  properties:
    <<: *work
    tool: {<<: *name, description: The tool's name.}
    max_fanout: {<<: *max_fanout, maximum: 200}
    fanout_concurrency: {<<: *concurrency, maximum: 20}

sequence_node:
  <<: *closed
  required: [steps]
  properties:
    <<: *any_node
    steps: {type: array, items: {$ref: "#/$defs/node"}, description: "They run in order, until one fails."}

parallel_node:
  <<: *closed
  required: [branches]
  properties:
    <<: *any_node
    branches: {type: array, items: {$ref: "#/$defs/node"}, description: They run at once. The node ends when all have.}

branch_node:
  <<: *closed
  required: [cases, default]
  properties:
    <<: *any_node
    default: {$ref: "#/$defs/node", description: What runs if no case holds.}
    cases:
      description: The first that holds is taken.
      type: array
      minItems: 1
      items:
        <<: *closed
        required: [when, then]
        properties: {when: {$ref: "#/$defs/condition"}, then: {$ref: "#/$defs/node", description: What runs then.}}

wait_node:
  <<: *closed
  description: Parks the run for a time, or until an event.
  required: [mode, timeout_s]
  properties:
    <<: *any_node
    mode: {enum: [event, delay], description: What it waits for.}
    timeout_s: {<<: *seconds, description: The longest that it waits.}
    event_type: {<<: *maybe_name, description: The event's type.}
    match: {if: *nothing, else: {$ref: "#/$defs/match"}, description: What each of these keys of the event's data must equal.}
    on_timeout: {enum: [continue, fail, null], default: continue, description: What follows if no event comes.}
  if: {properties: {mode: {const: event}}}
  then: {required: [event_type, match], properties: {event_type: *set, match: *set}}
  else: {properties: {event_type: *nothing, match: *nothing, on_timeout: *nothing}}

approval_node:
  <<: *closed
  description: Parks the run until a person decides.
  required: [action, ttl_s]
  properties:
    <<: *any_node
    action: {<<: *name, description: What the person allows.}
    summary: {<<: *maybe_text, description: A fixed line for the person to read.}
    input: {$ref: "#/$defs/mapping", description: The facts that the person judges.}
    ttl_s: {<<: *seconds, description: How long the person has.}
    editable: {type: [object, "null"], minProperties: 1, description: A JSON Schema for each key of the input that the person may replace.}
    approver_scope: &approver_scope {<<: *maybe_name, description: One more scope that whoever decides needs.}
    allow_self: &allow_self {<<: *maybe_flag, default: true, description: Whether the actor who started the run's tree may decide.}
    on_reject: {$ref: "#/$defs/maybe_node", description: "Runs on a rejection, and then the workflow ends."}
    on_expire: {$ref: "#/$defs/maybe_node", description: "Runs if nobody decides in time, and then the workflow ends."}

end_node:
  <<: *closed
  description: Ends the workflow successfully.
  properties:
    <<: *any_node
    result: {$ref: "#/$defs/mapping", description: "The run's output, in place of the workflow's `result`."}

condition:
  description: True, false or unknown.
  type: object
  required: [op]
  properties:
    op: {enum: [eq, ne, lt, lte, gt, gte, in, not_in, exists, and, or, not], description: "The test, or how the parts combine."}
  allOf:
    - if: {required: [op], properties: {op: {enum: [and, or, not]}}}
      then: {<<: *closed, required: [of], properties: {op: true, of: {description: The parts. `not` takes one.}}}
    - if: {required: [op], properties: {op: {enum: [and, or]}}}
      then: {properties: {of: &parts {type: array, minItems: 1, items: {$ref: "#/$defs/condition"}}}}
    - if: {required: [op], properties: {op: {const: not}}}
      then: {properties: {of: {anyOf: [{$ref: "#/$defs/condition"}, {<<: *parts, maxItems: 1}]}}}
    - if: {required: [op], properties: {op: {const: exists}}}
      then:
        <<: *closed
        required: [path]
        properties:
          op: true
          path: &path {<<: *template, type: [string, object], required: [$first], description: "The fact: a dotted path, or a `$first`."}
    - if: {required: [op], properties: {op: {enum: [eq, ne, lt, lte, gt, gte, in, not_in]}}}
      then:
        <<: *closed
        required: [path, value]
        properties: {op: true, path: *path, value: {<<: *template, description: What the fact is held against. It may be or hold references.}}
    - if: {required: [op], properties: {op: {enum: [lt, lte, gt, gte]}}}
      then: {properties: {value: {anyOf: [{type: number}, {$ref: "#/$defs/reference"}]}}}
    - if: {required: [op], properties: {op: {enum: [in, not_in]}}}
      then: {properties: {value: {anyOf: [{type: array}, {$ref: "#/$defs/reference"}]}}}

# The policy document

policy:
  <<: *closed
  title: An Agentic policy
  description: An organization's live limits on its runs.
  properties:
    rules: {type: [array, "null"], items: {$ref: "#/$defs/rule"}, description: They can only narrow a grant.}
    revoked_tools: {type: [array, "null"], items: *name, description: Tools that no run may call.}
    ceilings: {$ref: "#/$defs/budget", description: Caps on every definition's `budget_defaults`.}
    day_cap_cents: {<<: *cents, type: [number, "null"], description: The most that all runs may spend in one UTC day.}
    lane_limits:
      description: How many runs of each lane workers may hold at once.
      type: [object, "null"]
      additionalProperties: false
      properties:
        interactive: &lane_limit {type: [integer, "null"], minimum: 0, maximum: 1000000, description: Runs that a user starts directly.}
        batch: {<<: *lane_limit, description: All other runs.}

rule:
  <<: *closed
  required: [action, effect]
  properties:
    name: {<<: *maybe_name, description: What the inbox and the log call it.}
    action: {<<: *name, description: "A tool, a prefix such as `payments.*`, or `run.start`."}
    definition: {<<: *maybe_name, description: "The only definition whose runs, and their descendants, it covers."}
    when: {if: *nothing, else: {$ref: "#/$defs/condition"}, description: "A test of `arguments`, `principal` and `run`."}
    effect: {$ref: "#/$defs/effect"}
    approval_ttl_s: {<<: *seconds, type: [integer, "null"], default: 86400, description: How long its approvals stay open.}
    approver_scope: *approver_scope
    allow_self: *allow_self
  if: {properties: {effect: {const: require_approval}}}
  else: {properties: {approval_ttl_s: *nothing, approver_scope: *nothing, allow_self: *nothing}}

# The command line's project file

project:
  title: An Agentic project
  description: The tools, models and rules of a project folder, in `agentic.yaml`.
  type: [object, "null"]
  additionalProperties: false
  properties:
    tools:
      type: [array, "null"]
      items:
        <<: *closed
        required: [name, command]
        properties:
          command: &command {type: array, minItems: 1, items: *text, description: A program and its arguments. No shell reads them.}
          <<: &contract
            name: {<<: *name, description: Words joined by dots. It is also the scope that allows the tool.}
            description: {<<: *text, description: What a model is told of it.}
            side_effects: {enum: [read, write, send], default: write, description: "Only a read is always safe to repeat."}
            idempotent: {<<: *flag, default: false, description: Whether a second call with the same key has no second effect.}
            cost_cents: {<<: *cents, description: What one call costs.}
            input_schema: {type: [object, boolean], description: The JSON Schema of its arguments.}
            output_schema: {type: [object, boolean], description: A publish checks references against it.}
            max_output_bytes: {type: integer, minimum: 64, default: 32768, description: The size to which its output is cut.}
            workflow_allowed: {<<: *flag, default: true, description: Whether a workflow's node may call it.}
            item_kind: {<<: *name, description: Each `id` in its output becomes a ref of this kind.}
            <<: &callee
              timeout_s: &timeout {type: number, minimum: 0.001, maximum: 3600, description: How long one attempt may take.}
              max_concurrency: {type: integer, minimum: 1, maximum: 1000, description: "The most calls in flight, across all workers."}
              max_per_minute: {type: integer, minimum: 1, maximum: 1000000, description: The most calls that begin in any sixty seconds.}
              retry:
                <<: *closed
                properties:
                  max_attempts: {type: integer, minimum: 1, maximum: 1000}
                  initial_backoff_s: {type: number, minimum: 0}
                  max_backoff_s: {type: number, minimum: 0}
    models:
      type: [array, "null"]
      items:
        <<: *closed
        required: [provider, model, input_cents_per_mtok, output_cents_per_mtok]
        properties:
          <<: *callee
          provider: {<<: *name, description: The name by which definitions know whoever serves it.}
          model: {<<: *name, description: The provider's name for it.}
          api: {enum: [openai, anthropic, gemini], description: The wire format.}
          base_url: {<<: *text, description: "Where it is served, unless by the vendor that `api` or `provider` names."}
          api_key_env: &variable {type: string, pattern: "^[A-Za-z0-9_]+$", description: The name of the environment variable that holds the secret.}
          input_cents_per_mtok: *cents
          output_cents_per_mtok: *cents
          cached_input_cents_per_mtok: *cents
          cache_write_cents_per_mtok: *cents
          max_output_tokens: {type: integer, minimum: 1, maximum: 1000000, default: 4096, description: For an agent that sets none.}
    mcp_servers:
      type: [array, "null"]
      items:
        <<: *closed
        required: [name]
        oneOf: [{required: [command]}, {required: [url]}]
        properties:
          name: {<<: *name, description: What its tools' names begin with.}
          command: *command
          url: *text
          bearer_token_env: *variable
          start_timeout_s: {<<: *timeout, default: 20, description: How long it may take to start.}
          tools: {type: [array, "null"], items: {<<: *closed, required: [name], properties: *contract}, description: Each is a write until this says otherwise.}
    policy: {if: *nothing, else: {$ref: "#/$defs/policy"}}
    triggers:
      type: [array, "null"]
      maxItems: 200
      items:
        <<: *closed
        required: [name, definition]
        oneOf: [{required: [cron]}, {required: [event_type]}]
        properties:
          name: *name
          definition: {<<: *name, description: What it starts.}
          labels: {type: object, maxProperties: 16, additionalProperties: *text}
          cron: {<<: *text, description: "Five fields, or six with seconds first."}
          timezone: {<<: *text, default: UTC, description: An IANA name.}
          input: {type: object, description: The input of a schedule's runs.}
          event_type: {<<: *name, description: The event whose data is the input.}
          when: {$ref: "#/$defs/condition", description: A test of that `input`.}
    worker:
      type: [object, "null"]
      additionalProperties: false
      properties:
        lease_s: {type: number, minimum: 0.1, maximum: 3600, default: 15, description: How long a dead worker's runs wait for a takeover.}
        slots: {type: integer, minimum: 1, maximum: 1000000, default: 32, description: How many runs a worker holds at once.}
        retention_days: {type: integer, minimum: 1, maximum: 36500, description: How long ended runs are kept. By default it is for ever.}

# Snapshots

snapshot:
  <<: *closed
  title: An Agentic snapshot
  description: A definition as a run sees it. The SHA-256 of its canonical JSON is its address.
  required: [definition_id, name, capability, ceilings, required_scopes, declared_scopes, body]
  properties:
    definition_id: *uuid
    name: *name
    capability: &capability {anyOf: [*nothing, {$ref: "#/$defs/capability"}]}
    ceilings: {$ref: "#/$defs/ceilings"}
    required_scopes: {<<: *scopes, description: A start is denied without these.}
    declared_scopes: {<<: *scopes, description: What its whole tree may use.}
    body: {$ref: "#/$defs/body"}

capability:
  <<: *closed
  description: The capability that is served.
  required: [capability_id, contract_version]
  properties: {capability_id: *text, contract_version: *count}

ceilings:
  <<: *closed
  description: Its bounds, before a policy caps them.
  required: [max_segments, max_agent_turns, max_tool_calls, max_run_duration_s, max_cost_cents]
  properties: {max_segments: *count, max_agent_turns: *count, max_tool_calls: *count, max_run_duration_s: *seconds, max_cost_cents: *cents}

body:
  <<: *variant
  properties:
    workflow:
      <<: *closed
      required: [config, children]
      properties:
        config: {<<: *closed, required: [root], properties: *workflow_config, description: "As published, with ids in place of names."}
        children: {type: object, propertyNames: *uuid, additionalProperties: *digest, description: The snapshot of each definition that it names.}
    agent:
      <<: *closed
      required: [model, instructions, tools, context_policy, output_schema]
      properties:
        model: {$ref: "#/$defs/model"}
        instructions: {<<: *text, description: "Its own, followed by its skills'."}
        tools: {type: array, items: {$ref: "#/$defs/tool_contract"}}
        context_policy: {$ref: "#/$defs/frozen_context_policy"}
        output_schema: {$ref: "#/$defs/object_schema"}

tool_contract:
  <<: *closed
  description: A tool as a model sees it.
  required: [name, description, input_schema, side_effects]
  properties: {name: *text, description: *text, input_schema: true, side_effects: {$ref: "#/$defs/side_effects"}}
side_effects: {enum: [read, write, send]}
frozen_context_policy:
  <<: *closed
  required: [sources, max_bytes, refresh_on_resume]
  properties: {sources: {type: array, items: {$ref: "#/$defs/frozen_context_source"}}, max_bytes: *count, refresh_on_resume: *flag}
frozen_context_source: {<<: *closed, required: [name, enabled, options], properties: {name: *text, enabled: *flag, options: true}}

# Runs

run:
  title: An Agentic run
  description: One execution of a definition, as a flat row.
  $ref: "#/$defs/lifecycle_columns"
  unevaluatedProperties: false
  required: [id, organization_id, root_run_id, parent_run_id, lineage, conversation_id, labels, definition_id, definition_name, kind,
    capability, snapshot, purged, source, idempotency_key, lane, principal, admission, input, cost_cents, due_at, stall, created_at]
  properties:
    id: *uuid
    organization_id: *uuid
    root_run_id: {<<: *uuid, description: "The top of its tree, which for a root is its own id."}
    parent_run_id: *maybe_uuid
    lineage: {anyOf: [*nothing, {$ref: "#/$defs/lineage"}]}
    conversation_id: {<<: *maybe_uuid, description: The host's conversation that it belongs to.}
    labels: {type: object, additionalProperties: *name, description: "The host's own tags, which are those of its tree."}
    definition_id: *uuid
    definition_name: *text
    kind: *kind
    capability: *capability
    snapshot: {<<: *digest, type: [string, "null"], description: "The address of what it executes, until it is purged."}
    purged: {<<: *flag, description: "Whether only its tombstone is left. It follows from `snapshot`, and is not read back."}
    source: {$ref: "#/$defs/source"}
    idempotency_key: {<<: *digest, description: "Its start key, unique in its organization."}
    lane: {$ref: "#/$defs/lane"}
    principal:
      <<: *closed
      description: Who started its tree, and its grant.
      required: [kind, id, scopes]
      properties: {kind: {$ref: "#/$defs/actor_kind"}, id: *text, scopes: *scopes}
    admission: {$ref: "#/$defs/judgement"}
    input: {type: object}
    cost_cents: {<<: *cents, description: "What its settled calls cost, with those of every run below it."}
    due_at: {<<: *maybe_time, description: When a worker should next take it.}
    stall: {anyOf: [*nothing, {$ref: "#/$defs/stall"}]}
    created_at: *time

lifecycle: {$ref: "#/$defs/lifecycle_columns", unevaluatedProperties: false}
lifecycle_columns:
  description: The part of a run that the transition table owns.
  type: object
  required: [status, waiting_on, waiting_ref_id, waiting_expires_at, result, error, cancellation, error_code, partial_reason,
    segment_index, resumed_from_wait, started_at, ended_at]
  properties:
    status: {$ref: "#/$defs/status"}
    waiting_on: {anyOf: [*nothing, {$ref: "#/$defs/waiting_on"}]}
    waiting_ref_id: *maybe_uuid
    waiting_expires_at: *maybe_time
    result: {anyOf: [*nothing, {$ref: "#/$defs/result"}]}
    error: {anyOf: [*nothing, &error {$ref: "#/$defs/error"}]}
    cancellation: {anyOf: [*nothing, {$ref: "#/$defs/cancellation"}]}
    error_code: {<<: *maybe_text, description: A copy of the error's code.}
    partial_reason: &partial_reason {anyOf: [*nothing, {$ref: "#/$defs/partial_reason"}]}
    segment_index: {<<: *count, description: An agent's next segment.}
    resumed_from_wait: {<<: *flag, description: Whether a wait ended just before the current segment.}
    started_at: {<<: *maybe_time, description: When it took its first step.}
    ended_at: *maybe_time
  allOf:
    - if: {properties: {status: {const: waiting}}}
      then: {properties: {waiting_on: *set, waiting_expires_at: *set}}
      else: {properties: {waiting_on: *nothing, waiting_ref_id: *nothing, waiting_expires_at: *nothing}}
    - {if: {properties: {status: {const: succeeded}}}, then: {properties: {result: *set}}, else: {properties: {result: *nothing}}}
    - {if: {properties: {status: {const: failed}}}, then: {properties: {error: *set}}, else: {properties: {error: *nothing}}}
    - {if: {properties: {status: {const: cancelled}}}, then: {properties: {cancellation: *set}}, else: {properties: {cancellation: *nothing}}}
    - {if: {properties: {status: {enum: [queued, running, waiting]}}}, then: {properties: {ended_at: *nothing}}, else: {properties: {ended_at: *set}}}

status: {enum: [queued, running, waiting, succeeded, failed, cancelled]}
waiting_on: {enum: [approval, event, delay]}
partial_reason: {enum: [budget_exhausted, limit_reached, approval_expired, approval_not_actionable]}
error_class: {enum: [ceiling, business, platform], description: Only a business error can be tolerated.}
source: {enum: [front_door, trigger, api, workflow_step], description: What started it.}
lane: {enum: [interactive, batch]}
actor_kind: {enum: [user, trigger, machine]}
identity: {<<: *closed, required: [kind, id], properties: {kind: {$ref: "#/$defs/actor_kind"}, id: *text}}
judgement: {<<: *closed, required: [effect, rule], properties: {effect: {$ref: "#/$defs/effect"}, rule: *text}, description: What the rules said of its start.}
resource_ref: {<<: *closed, required: [kind, id], properties: {kind: *text, id: *text}, description: A row that a tool wrote.}
cancellation: {<<: *closed, required: [by, reason], properties: {by: {$ref: "#/$defs/identity"}, reason: *text}}
stall: {<<: *closed, required: [missing, since], properties: {missing: *text, since: *time}, description: Why workers hand it back.}
lineage:
  <<: *closed
  description: The runs above a child and their definitions, from the root down, its site in its parent, and the root's cost ceiling.
  required: [runs, definitions, node, max_cost_cents, since]
  properties:
    runs: &ids {type: array, minItems: 1, items: *uuid}
    definitions: *ids
    node: *text
    max_cost_cents: *cents
    since: {<<: *time, description: "When the root was created or, if that is a rerun, the first run of its line."}
result:
  <<: *closed
  required: [summary, output, refs, truncated, partial_reason]
  properties:
    summary: *text
    output: true
    refs: &refs {type: array, items: {$ref: "#/$defs/resource_ref"}}
    truncated: {<<: *flag, description: Whether any of the output or the refs were dropped.}
    partial_reason: *partial_reason
error:
  <<: *closed
  required: [code, message, class, partial_reason, node]
  properties: {code: *text, message: *text, class: {$ref: "#/$defs/error_class"}, partial_reason: *partial_reason, node: *maybe_text}

# The journal

journal:
  title: One half of an entry of an Agentic journal
  description: An entry has a position, a time, and two lists of facts, its record and then its decision. Either may be absent.
  type: array
  minItems: 1
  items: {$ref: "#/$defs/fact"}

site: &site {type: string, pattern: "^[^/]*(/[0-9]{1,9})?$", description: "`node` or `node/item`. The run itself is the empty text."}

fact:
  <<: *variant
  properties:
    call_begun:
      <<: *closed
      description: An attempt is about to be made. It has `arguments` unless an earlier fact of its site gave them.
      required: [site]
      properties: {site: *site, arguments: true, repeatable: *flag, reserved: *cents}
    call_settled:
      <<: *closed
      description: An attempt is over.
      required: [site, outcome]
      properties: {site: *site, outcome: {$ref: "#/$defs/outcome"}, cost: *cents, refs: *refs}
    retry_scheduled: {<<: *closed, description: A call will be tried again., required: [site, at], properties: {site: *site, at: *time}}
    failed: {<<: *closed, description: "A site failed, other than by its tool's answer.", required: [site, error], properties: {site: *site, error: *error}}
    case_taken:
      <<: *closed
      description: A branch chose the case at this position, or with null its default.
      required: [site, case]
      properties: {site: *site, case: {<<: *count, type: [integer, "null"]}}
    forked: {<<: *closed, description: A parallel or wide node began., required: [site, width], properties: {site: *site, width: *count}}
    wait_opened:
      <<: *closed
      description: A wait began. It is `cut_short` if it expires at the run's deadline rather than its own.
      required: [site, id, kind, expires_at]
      properties: {site: *site, id: *uuid, kind: {$ref: "#/$defs/wait_kind"}, expires_at: *time, cut_short: *flag, arguments: true}
    delay_ended: {<<: *closed, description: A delay is over., required: [id], properties: {id: *uuid}}
    child_started: {<<: *closed, description: A child run began., required: [site, id], properties: {site: *site, id: *uuid}}
    answered: {<<: *closed, description: An agent's last turn is its answer., required: [site], properties: {site: *site}}
    received: {$ref: "#/$defs/message", description: The run read its next message.}
    reruns:
      <<: *closed
      description: The run continues an earlier one. A root has the hash by which a repeat of the `request` is known.
      required: [earlier]
      properties: {earlier: &earlier {$ref: "#/$defs/earlier"}, request: *digest}
    inherited: {$ref: "#/$defs/legacy", description: What the earlier run left.}
    kept: {<<: *closed, description: A site took what the legacy has at a place., required: [site, place], properties: {site: *site, place: *text}}

earlier:
  <<: *closed
  description: A run to continue, and the paths of the nodes from which on its work is done again.
  required: [id]
  properties: {id: *uuid, from: {type: array, items: *text}}
legacy:
  <<: *closed
  required: [since, cancelled_by, places]
  properties:
    since: {<<: *time, description: When the first run of the line was created.}
    cancelled_by: {type: [array, "null"], minItems: 2, maxItems: 2, prefixItems: [*count, *text], description: The position in `cancel_on` and the id of the event.}
    places: {type: object, additionalProperties: {$ref: "#/$defs/bequest"}, description: "By site, but an item of a wide node goes by the hash of its value."}
bequest:
  <<: *closed
  required: [site]
  properties:
    site: *site
    arguments: true
    effect: {<<: *text, description: "The tool, if the call was a write or a send."}
    work: {$ref: "#/$defs/left"}
    failure: {<<: *error, description: A business error on which later work rests.}
left:
  <<: *variant
  description: How far a site got.
  properties:
    output: {type: array, minItems: 2, maxItems: 2, prefixItems: [{$ref: "#/$defs/bounded"}, *refs]}
    reply: {$ref: "#/$defs/reply"}
    unsettled: {<<: *closed, required: [key, doubt], properties: {key: *uuid, doubt: {anyOf: [*nothing, {$ref: "#/$defs/doubt"}]}}}
    waited: {type: array, minItems: 2, maxItems: 2, prefixItems: [{$ref: "#/$defs/wait_kind"}, {anyOf: [*nothing, {$ref: "#/$defs/closing"}]}]}
    child: {<<: *closed, required: [run, succeeded], properties: {run: *earlier, succeeded: *flag}}
doubt: {<<: *closed, description: An attempt that may have taken effect., required: [cause, repeatable], properties: {cause: *text, repeatable: *flag}}

wait_kind: {enum: [admission, node, call, unknown_effect, event, delay, cancel_on]}

outcome:
  anyOf:
    - {enum: [lost], description: The attempt was lost with its worker.}
    - <<: *variant
      properties:
        output: {$ref: "#/$defs/bounded"}
        reply: {$ref: "#/$defs/reply"}
        error: *error
        transient: {<<: *closed, description: Nothing happened., required: [error], properties: {error: *error, not_before: *time}}
        unknown: {<<: *error, description: The effect may have happened.}

bounded: {<<: *closed, required: [value], properties: {value: true, truncated: *flag}, description: A `$dropped` in it is a marker only if it is `truncated`.}
reply:
  <<: *closed
  description: One turn of a model. It is `cut` if the output limit ended it.
  properties: {text: *text, calls: {type: array, items: {$ref: "#/$defs/tool_call"}}, opaque: *text, cut: *flag, usage: {$ref: "#/$defs/usage"}}
tool_call: {<<: *closed, required: [id, name, arguments], properties: {id: *text, name: *text, arguments: *text}}
usage: {<<: *closed, properties: {input_tokens: *count, cached_input_tokens: *count, cache_write_tokens: *count, output_tokens: *count}}

message:
  <<: *variant
  properties:
    wait_closed: {<<: *closed, required: [id, closed], properties: {id: *uuid, closed: {$ref: "#/$defs/closing"}}}
    child_ended: {<<: *closed, required: [id, lifecycle], properties: {id: *uuid, lifecycle: {$ref: "#/$defs/lifecycle"}}}
    room: {<<: *closed, required: [callee], properties: {callee: *text}}
closing:
  <<: *closed
  required: [verdict, by, comment, at]
  properties: {verdict: {$ref: "#/$defs/verdict"}, by: {anyOf: [*nothing, {$ref: "#/$defs/identity"}]}, comment: *maybe_text, at: *time}
verdict:
  anyOf:
    - {enum: [approved, rejected, retry, failed, funds_moved, expired, cancelled]}
    - {<<: *variant, properties: {edited: {type: object}, done: true, event: *text}}
