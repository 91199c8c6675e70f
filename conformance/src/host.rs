//! The world of every vector: the tools of `host.json`, a clock that stands still, and counted ids.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use agentic_core::conversation::Price;
use agentic_core::policy::Policy;
use agentic_core::reader::Report;
use agentic_core::registry::{ModelSpec, Registry, Retry, ToolSpec};
use agentic_core::run::Source;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::store::Start;
use agentic_core::{Actor, Digest, OrganizationId, Timestamp};
use agentic_definitions::{Definitions, FrozenTree};
use agentic_machine::{Environment, Program, Root};
use agentic_store_memory::MemoryStore;
use futures_util::FutureExt;
use serde_json::Value;
use uuid::Uuid;

use crate::{files, take, take_or};

/// What `host.json` offers.
pub static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
    let host = files::read(&files::path("host.json"));
    Arc::new(Registry {
        tools: take::<Vec<_>>(&host, "tools").iter().map(tool).map(|it| (it.name.clone(), it)).collect(),
        models: take::<Vec<_>>(&host, "models").iter().map(model).collect(),
        context_sources: take(&host, "context_sources"),
        capabilities: take(&host, "capabilities"),
    })
});

fn tool(given: &Value) -> ToolSpec {
    let mut spec = ToolSpec::new(take::<String>(given, "name"), take(given, "input_schema"));
    spec.description = take(given, "description");
    spec.output_schema = take(given, "output_schema");
    spec.side_effects = take(given, "side_effects");
    spec.idempotent = take_or(given, "idempotent", spec.idempotent);
    spec.timeout = Duration::from_secs(take_or(given, "timeout_s", spec.timeout.as_secs()));
    spec.max_output_bytes = take_or(given, "max_output_bytes", spec.max_output_bytes);
    spec.workflow_allowed = take_or(given, "workflow_allowed", spec.workflow_allowed);
    spec.item_kind = take(given, "item_kind");
    spec.cost = take_or(given, "cost_cents", spec.cost);
    spec.retry =
        Retry { max_attempts: take_or(given, "max_attempts", spec.retry.max_attempts), ..spec.retry };
    spec.rate_limit.max_per_minute = take(given, "max_per_minute");
    assert_eq!(spec.fault(), None);
    spec
}

fn model(given: &Value) -> ModelSpec {
    let price = Price::new(take(given, "input_cents_per_mtok"), take(given, "output_cents_per_mtok"));
    ModelSpec::new(take::<String>(given, "provider"), take::<String>(given, "model"), price)
}

/// When every case begins.
pub fn epoch() -> Timestamp {
    "2030-01-01T00:00:00Z".parse().unwrap()
}

/// The nth id of a run, a wait or a ruling.
pub(crate) fn id(nth: u128) -> Uuid {
    Uuid::from_u128(0x7000_8000_0000_0000_0000 + nth)
}

thread_local! {
    static DEFINITIONS: Cell<u128> = const { Cell::new(0) };
}

/// A service with no definitions, which numbers new ones from one.
pub fn definitions() -> Definitions {
    DEFINITIONS.set(0);
    let new_id = || {
        DEFINITIONS.set(DEFINITIONS.get() + 1);
        Uuid::from_u128((0xd << 124) + id(DEFINITIONS.get()).as_u128())
    };
    let store = MemoryStore::new().with_clock(|| epoch().into());
    Definitions::new(Arc::new(store), REGISTRY.clone(), new_id)
}

/// The answer of a call on the memory store, which never has to wait or fail.
pub fn now<T, E: std::fmt::Debug>(call: impl Future<Output = Result<T, E>>) -> T {
    call.now_or_never().unwrap().unwrap()
}

/// An actor as a case writes one. Each key that it omits is that of the user `ada`, who may do anything.
pub fn actor(given: &Value) -> Actor {
    let (kind, id) =
        (take_or(given, "kind", agentic_core::ActorKind::User), take_or(given, "id", "ada".to_owned()));
    Actor::new(OrganizationId::from_name("acme"), kind, id).with_scopes(take_or(
        given,
        "scopes",
        vec!["*".to_owned()],
    ))
}

/// A policy document with no mistake in it. Null is the empty one.
pub(crate) fn policy(given: &Value) -> Policy {
    if given.is_null() { Policy::default() } else { Report::strict(given, Policy::read).unwrap() }
}

/// What a run of a frozen tree executes.
pub fn program(tree: &FrozenTree) -> Arc<Program> {
    fn build(tree: &FrozenTree, digest: Digest) -> Arc<Program> {
        let frozen = tree.snapshots.iter().find(|it| it.digest == digest).unwrap();
        let snapshot: Snapshot = serde_json::from_str(&frozen.text).unwrap();
        let children = match &snapshot.body {
            Body::Workflow { children, .. } => {
                children.iter().map(|(&id, &it)| (id, build(tree, it))).collect()
            }
            Body::Agent { .. } => BTreeMap::new(),
        };
        Arc::new(Program::new(digest, snapshot, children).unwrap())
    }
    build(tree, tree.digest)
}

/// The world of a step in which nothing has been spent or revoked.
pub fn environment<'a>(policy: &'a Policy, new_id: &'a mut (dyn FnMut() -> Uuid + Send)) -> Environment<'a> {
    Environment {
        now: epoch(),
        policy,
        registry: &REGISTRY,
        rights: None,
        funds: None,
        assume_room: false,
        new_id,
    }
}

/// Starts a root through the API, with the key `k`.
pub fn start(program: &Program, actor: &Actor, input: Value, env: &mut Environment<'_>) -> Start {
    let root = Root { actor, source: Source::Api, key: Source::Api.start_key("k"), conversation_id: None };
    program.start(root, input, env)
}
