// What the explorer reads of the API's records. The OpenAPI document has them whole.

type Child = Node | string | number | false | null | undefined | Child[];
type Mapping = Record<string, unknown>;
type Status = "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
type NodeState =
  "pending" | "running" | "waiting" | "succeeded" | "failed" | "timed_out" | "stopped" | "skipped";
type State = Status | NodeState | "partial" | "active" | "draft" | "disabled";

/** Where a page is shown. `signal` aborts when the reader leaves it. */
interface Visit {
  root: HTMLElement;
  id: string;
  query: URLSearchParams;
  signal: AbortSignal;
}

interface List<T> {
  items: T[];
  next: string | null;
}
interface Identity {
  kind: string;
  id: string;
}
interface Caller {
  identity: Identity;
}
interface RunError {
  code: string;
  message: string;
  node?: string | null;
}
interface Problem {
  code: string;
  detail: string;
  repeats?: Repeat[];
}
interface Repeat {
  node: string;
  tool: string;
  arguments: unknown;
  unknown: boolean;
}

interface RunSummary {
  id: string;
  parent_run_id: string | null;
  definition_id: string;
  definition_name: string;
  labels: Record<string, string>;
  status: Status;
  waiting_on: string | null;
  error_code: string | null;
  partial_reason: string | null;
  cost_cents: number;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
}
interface Run extends RunSummary {
  root_run_id: string;
  kind: "agent" | "workflow";
  purged: boolean;
  source: string;
  principal: Identity;
  error: RunError | null;
  cancellation: { by: Identity; reason: string } | null;
  result: { truncated: boolean } | null;
}
interface Tokens {
  input_tokens: number;
  cached_input_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
}
interface Span {
  id: string;
  parent_span_id: string | null;
  run_id: string;
  name: string;
  detail: string;
  kind: "run" | "llm" | "tool" | "context" | "branch" | "parallel" | "wait" | "approval";
  status: "running" | "ok" | "error";
  attempt: number | null;
  idempotency_key: string | null;
  started_at: string;
  ended_at: string | null;
  input: unknown;
  output: unknown;
  error: RunError | null;
  cost_cents: number;
  usage: Tokens | null;
  kept: boolean;
}
type Reason = { run_id: string; node: string | null } & (
  | { kind: "worker" | "lease_expired"; since: string }
  | { kind: "lane"; lane: string; limit: number }
  | { kind: "stalled"; missing: string; since: string }
  | { kind: "step" }
  | { kind: "rate_limit"; callee: string }
  | { kind: "call"; callee: string; attempt: number; since: string }
  | { kind: "retry"; callee: string; attempt: number; last_error: RunError; at: string }
  | { kind: "approval" | "unknown_effect"; id: string; expires_at: string }
  | { kind: "event"; event_type: string; match: unknown; expires_at: string }
  | { kind: "delay"; until: string }
  | { kind: "children"; live: number }
  | { kind: "budget"; amount_cents: number }
);
interface Tree {
  runs: RunSummary[];
  spans: Span[];
  nodes: Record<string, NodeState>;
  explanation: { reasons: Reason[] };
  rerun_of: string | null;
}
interface LiveEvent {
  type: string;
  span_id?: string;
  text?: string;
}
interface Message {
  user?: string;
  model?: { text?: string; cut?: boolean; calls?: { name: string; arguments: string }[] };
  results?: { name: string; content: string; failed: boolean }[];
}

/** A span in its place in the tree, with its times in milliseconds. One that has not ended has no `end`. */
interface Row {
  span: Span;
  state: State;
  start: number;
  end: number | null;
  depth: number;
  parent: Row | null;
  children: Row[];
}
/** One reading of a run and of everything below it. */
interface Reading {
  run: Run;
  tree: Tree;
  rows: Map<string, Row>;
}

interface InboxItem {
  id: string;
  run_id: string;
  root_run_id: string;
  definition_name: string;
  node: string | null;
  kind: "admission" | "node" | "call" | "unknown_effect";
  rule?: string;
  action?: string;
  summary?: string;
  input?: unknown;
  editable?: Mapping;
  tool?: string;
  arguments?: unknown;
  idempotency_key?: string;
  cause?: string;
  approvers?: { scopes: string[]; except: Identity | null };
  created_at: string;
  expires_at: string;
  closed: {
    verdict: string | { edited: Mapping } | { done: unknown };
    by: Identity | null;
    comment: string | null;
    at: string;
  } | null;
}

interface Condition {
  op: string;
  path?: unknown;
  value?: unknown;
  of?: Condition | Condition[];
}
interface WorkflowNode {
  type: "tool" | "agent" | "subworkflow" | "sequence" | "parallel" | "branch" | "wait" | "approval" | "end";
  id: string;
  tool?: string;
  agent?: string;
  workflow?: string;
  action?: string;
  event_type?: string;
  timeout_s?: number;
  max_fanout?: number;
  steps?: WorkflowNode[];
  branches?: WorkflowNode[];
  cases?: { when: Condition; then: WorkflowNode }[];
  default?: WorkflowNode;
  on_reject?: WorkflowNode;
  on_expire?: WorkflowNode;
}
interface Config {
  root?: WorkflowNode;
}
interface Snapshot {
  definition_id: string;
  name: string;
  body: { workflow?: { config: Config }; agent?: { instructions: string } };
}
interface Frozen {
  definition: Snapshot;
  children: Snapshot[];
}
interface Diagnostic {
  code: string;
  path: string;
  message: string;
  help?: string | null;
}
interface Definition {
  id: string;
  kind: "agent" | "workflow" | "skill";
  name: string;
  state: "draft" | "active" | "disabled";
  origin: string;
  draft_config: Config;
  published: { config: Config; at: string } | null;
  has_unpublished_changes: boolean;
  updated_at: string;
  diagnostics?: Diagnostic[];
}

interface DaySpend {
  day: string;
  spent_cents: number;
  reserved_cents: number;
}
interface Spend {
  day_cap_cents: number | null;
  days: DaySpend[];
}
interface UsageLine {
  key: string | null;
  cost_cents: number;
  input_tokens: number;
  output_tokens: number;
}

// Source text access, which TypeScript's own declarations lack.
interface JSON {
  rawJSON(text: string): unknown;
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source?: string }) => unknown,
  ): unknown;
}
