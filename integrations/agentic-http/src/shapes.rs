//! The JSON of the runtime's records, as OpenAPI shows it. The records themselves are what is
//! sent, and the tests hold every response to these, key for key.
#![allow(dead_code, reason = "only their schemas are used")]

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use agentic_runtime::core::definition::{self, Kind};
use agentic_runtime::core::run::{Lane, Source, WaitingOn};
use agentic_runtime::core::{ActorKind, Word, diagnostic, policy};
use agentic_runtime::definitions::ApplyEffect;
use agentic_runtime::{
    self as runtime, ErrorClass, Labels, PartialReason, SpanKind, SpanStatus, Status, ToolState,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use crate::output::records;

records! {
    runtime::Run as Run,
    runtime::RunSummary as RunSummary,
    runtime::Wait as InboxItem,
    runtime::conversation::Message as Message,
    runtime::definitions::Applied as Applied,
    policy::Ruling as Ruling,
    runtime::Purged as Purged,
    runtime::UsageLine as UsageLine,
    runtime::core::trigger::StoredTrigger as Trigger,
}

/// One of a closed set of words.
pub(crate) struct OneOf<W>(PhantomData<W>);

impl<W: Word> JsonSchema for OneOf<W> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<W>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Vec::from_iter(W::ALL.iter().map(|word| word.as_str()))})
    }
}

#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "uuid"))]
pub(crate) struct Id(String);

#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "date-time"))]
pub(crate) struct Time(String);

#[derive(JsonSchema)]
#[schemars(inline, extend("format" = "date"))]
pub(crate) struct Date(String);

/// Cents, with at most six decimals.
#[derive(JsonSchema)]
pub(crate) struct Cents(f64);

pub(crate) type Object = BTreeMap<String, Value>;

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),+ $(,)? })+) => {$(
        #[derive(JsonSchema)]
        $(#[$doc])*
        pub(crate) struct $name {
            $($(#[$note])* $field: $kind,)+
        }
    )+};
}

shapes! {
    /// One execution of a definition.
    Run {
        id: Id, organization_id: Id, root_run_id: Id, parent_run_id: Option<Id>, lineage: Option<Lineage>,
        conversation_id: Option<Id>, definition_id: Id, definition_name: String, kind: OneOf<Kind>,
        capability: Option<CapabilityVersion>, labels: Labels, purged: bool,
        snapshot: Option<String>, source: OneOf<Source>, idempotency_key: String,
        lane: OneOf<Lane>, principal: Principal, admission: Judgement, input: Value, status: OneOf<Status>,
        waiting_on: Option<OneOf<WaitingOn>>, waiting_ref_id: Option<Id>, waiting_expires_at: Option<Time>,
        result: Option<RunResult>, error: Option<RunError>, cancellation: Option<Cancellation>,
        error_code: Option<String>, partial_reason: Option<OneOf<PartialReason>>, segment_index: u32,
        resumed_from_wait: bool, cost_cents: Cents, due_at: Option<Time>, stall: Option<Stall>,
        created_at: Time, started_at: Option<Time>, ended_at: Option<Time>,
    }
    /// A run without its payloads. Its cost includes that of every run below it.
    RunSummary {
        id: Id, parent_run_id: Option<Id>, admission: Judgement, definition_id: Id, definition_name: String,
        conversation_id: Option<Id>, labels: Labels,
        status: OneOf<Status>, waiting_on: Option<OneOf<WaitingOn>>, error_code: Option<String>,
        partial_reason: Option<OneOf<PartialReason>>, cost_cents: Cents,
        created_at: Time, started_at: Option<Time>, ended_at: Option<Time>,
    }
    Lineage { runs: Vec<Id>, definitions: Vec<Id>, node: String, max_cost_cents: Cents, since: Time }
    CapabilityVersion { capability_id: String, contract_version: u32 }
    Identity { kind: OneOf<ActorKind>, id: String }
    Principal { kind: OneOf<ActorKind>, id: String, scopes: Vec<String> }
    Judgement { effect: OneOf<policy::Effect>, rule: String }
    RunResult {
        summary: String, output: Value, refs: Vec<ResourceRef>, truncated: bool,
        partial_reason: Option<OneOf<PartialReason>>,
    }
    ResourceRef { kind: String, id: String }
    RunError {
        code: String, message: String, class: OneOf<ErrorClass>, partial_reason: Option<OneOf<PartialReason>>,
        node: Option<String>,
    }
    Cancellation { by: Identity, reason: String }
    /// What workers have lacked to advance a run.
    Stall { missing: String, since: Time }
    /// What a run and those below it wait for. That of a run that has ended is empty.
    Explanation { reasons: Vec<Reason>, next_try_at: Option<Time> }
    /// One thing that a run waits for. Its `kind` says which of the optional keys it has.
    Reason {
        run_id: Id, node: Option<String>, kind: String, since: Option<Time>, lane: Option<OneOf<Lane>>,
        limit: Option<u32>, missing: Option<String>, callee: Option<String>, attempt: Option<u32>,
        last_error: Option<RunError>, at: Option<Time>, id: Option<Id>, expires_at: Option<Time>,
        event_type: Option<String>, r#match: Option<Object>, until: Option<Time>, live: Option<usize>,
        amount_cents: Option<Cents>,
    }
    /// A write or a send that a rerun would make again.
    Repeat { run_id: Id, node: String, tool: String, arguments: Value, unknown: bool }
    /// One stretch of a run's work.
    Span {
        id: Id, parent_span_id: Option<Id>, run_id: Id, kind: OneOf<SpanKind>, name: String, detail: String,
        attempt: Option<u32>, idempotency_key: Option<Id>, status: OneOf<SpanStatus>, started_at: Time,
        ended_at: Option<Time>, input: Value, output: Value, error: Option<RunError>, cost_cents: Cents,
        usage: Option<Tokens>,
        /// Whether a rerun took this from the run that it continues, and did no work.
        kept: bool,
    }
    Tokens { input_tokens: u32, cached_input_tokens: u32, cache_write_tokens: u32, output_tokens: u32 }
    /// One message of a conversation. It has exactly one key.
    Message { user: Option<String>, model: Option<Reply>, results: Option<Vec<ToolResult>> }
    Reply { text: Option<String>, calls: Option<Vec<ToolCall>>, cut: Option<bool>, usage: Option<Tokens> }
    ToolCall { id: String, name: String, arguments: String }
    ToolResult { id: String, name: String, content: String, failed: bool }
    /// Something that waits for a person. Its `kind` says which of the optional keys it has.
    InboxItem {
        id: Id, organization_id: Id, run_id: Id, root_run_id: Id, definition_name: String, node: Option<String>,
        #[schemars(extend("enum" = ["admission", "node", "call", "unknown_effect"]))]
        kind: String,
        rule: Option<String>, action: Option<String>, summary: Option<String>, input: Option<Value>,
        editable: Option<Object>, tool: Option<String>, arguments: Option<Value>, approvers: Option<Approvers>,
        idempotency_key: Option<Id>, cause: Option<String>, max_output_bytes: Option<usize>,
        created_at: Time, expires_at: Time, closed: Option<Closed>,
    }
    Approvers { scopes: Vec<String>, except: Option<Identity> }
    Closed { verdict: Verdict, by: Option<Identity>, comment: Option<String>, at: Time }
    /// One line of the decision log.
    Ruling {
        id: Id, organization_id: Id, run_id: Option<Id>, action: String, effect: OneOf<policy::Effect>,
        rule: String, at: Time,
    }
    /// How many runs were erased, and how many trees will be once their calls in flight settle.
    Purged { runs: usize, pending_trees: usize }
    /// One sum. What has no definition, model or label is under a null key.
    UsageLine { key: Option<String>, cost_cents: Cents, input_tokens: u64, output_tokens: u64 }
    /// A trigger, with the scopes that its runs start with.
    Trigger { id: Id, config: Object, scopes: Vec<String> }
    /// An agent, a workflow or a skill.
    Definition {
        id: Id, organization_id: Id, kind: OneOf<Kind>, name: String, state: OneOf<definition::DefinitionState>,
        origin: OneOf<definition::Origin>, source_definition_id: Option<Id>, managed: bool, draft_config: Object,
        published: Option<Published>, has_unpublished_changes: bool, created_at: Time, updated_at: Time,
        /// What a write must send back. It is opaque: never parse it as a date.
        expected_updated_at: String,
        /// What a publish would find wrong with the draft. A list has it only when asked.
        diagnostics: Option<Vec<Diagnostic>>,
    }
    Published { config: Object, at: Time, referenced_ids: Vec<Id>, enabled: bool, binding: Option<Binding> }
    Binding { contract: Contract, active: bool }
    /// The public face of a capability, at one version.
    #[schemars(deny_unknown_fields)]
    Contract {
        capability_id: String,
        #[schemars(range(max = u32::MAX))]
        contract_version: u32,
        name: String, description: String, input_schema: Value,
        output_schema: Value,
    }
    Applied { id: Id, kind: OneOf<Kind>, name: String, effect: OneOf<ApplyEffect> }
    /// One mistake in one document.
    Diagnostic {
        code: OneOf<diagnostic::Code>, path: String, message: String, help: Option<String>, subject: Option<Value>,
    }
    /// A definition as a run sees it. Its `body` has one key: `workflow`, with its `config`, or `agent`.
    Snapshot {
        definition_id: Id, name: String, capability: Option<CapabilityVersion>, ceilings: Object,
        required_scopes: Vec<String>, declared_scopes: Vec<String>, body: Object,
    }
    /// The `data` of one server-sent event. Its `type` says which of the optional keys it has.
    LiveEvent {
        r#type: String, run_id: Id, root_run_id: Id, run: Option<AnyRun>, span_id: Option<Id>, span: Option<Span>,
        text: Option<String>, tool: Option<String>, state: Option<OneOf<ToolState>>, retry_at: Option<Time>,
        approval_id: Option<Id>, expires_at: Option<Time>, verdict: Option<Verdict>, item_kind: Option<String>,
        item: Option<Value>,
    }
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum AnyRun {
    Ended(Box<Run>),
    Updated(Box<RunSummary>),
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum Verdict {
    Approved,
    Edited(Object),
    Rejected,
    Done(Value),
    Retry,
    Failed,
    Expired,
    Cancelled,
}
