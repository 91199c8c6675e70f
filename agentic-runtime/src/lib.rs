//! Runs agents and workflows durably inside your application, for many organizations, on the database that it
//! already has. A host depends on this crate and on one store.
//!
//! ```
//! use agentic_runtime::{Actor, Call, Document, OrganizationId, Runtime, ToolError, tool};
//! use agentic_store_memory::MemoryStore;
//! use serde_json::{Value, json};
//!
//! async fn echo(_: Call, arguments: Value) -> Result<Value, ToolError> {
//!     Ok(arguments)
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let runtime = Runtime::builder(MemoryStore::new()).tool(tool("echo", echo).read()).build()?;
//! let admin = Actor::user(OrganizationId::from_name("acme"), "admin").with_scopes(["*"]);
//! let workflow = "{kind: workflow, name: hello, root: {type: tool, id: say, tool: echo, input: {$ref: input}}}";
//! runtime.definitions().apply(&admin, [Document::parse(workflow)?]).await??;
//!
//! let worker = runtime.spawn_worker();
//! let started = runtime.start(&admin, "hello", json!({"to": "world"}), "request-1").await??;
//! let run = runtime.wait(&admin, started.run.id).await??;
//! assert_eq!(run.result().map(|result| &result.output), Some(&json!({"say": {"to": "world"}})));
//! worker.shutdown().await;
//! # Ok(()) }
//! ```
//!
//! Most methods answer a `Result` within a `Result`. The outer error is a fault of the store, after
//! which the same call is safe to repeat. The inner one is an expected refusal, from a closed set.

mod accounts;
mod batcher;
mod bell;
mod builder;
mod cache;
mod catalog;
mod context;
mod events;
mod explain;
mod follow;
mod inbox;
mod inspect;
mod live;
mod model;
mod purge;
mod queue;
mod reader;
mod retention;
mod runs;
mod start;
mod telemetry;
mod throttles;
mod time;
mod tool;
mod triggers;
mod watchers;
mod worker;

use std::sync::{Arc, Weak};

pub use agentic_core::conversation;
pub use agentic_core::registry::{ModelSpec, Retry, SideEffects};
pub use agentic_core::run::{
    ErrorClass, Labels, PartialReason, Run, RunError, RunKey, RunResult, RunSummary, Status,
};
pub use agentic_core::store::plan::{DecisionRefusal, Purged};
pub use agentic_core::store::{Page, RunFilter, Store, StoreError};
pub use agentic_core::throttle::RateLimit;
pub use agentic_core::usage::{Grouping, Spent, UsageLine};
pub use agentic_core::wait::{Request, Verdict, Wait};
pub use agentic_core::{
    Actor, DefinitionId, Identity, Money, OrganizationId, RunId, Scope, Scopes, Timestamp, WaitId,
};
pub use agentic_definitions::{Definitions, Document, Selector};
pub use agentic_machine::{
    Cause, Happening, NodeState, Reason, Repeat, Span, SpanKind, SpanStatus, ToolState,
};
pub use builder::{BuildError, Builder, Rights};
pub use context::ContextRequest;
pub use events::{EmitRefusal, Emitted, NewEvent};
pub use explain::Explanation;
pub use follow::Follower;
pub use live::{LiveEvent, LiveEvents, LocalRelay};
pub use model::{Model, ModelError};
pub use purge::Purge;
pub use runs::{Access, AccessRefusal};
pub use start::{
    RerunOutcome, RerunRefusal, RerunRequest, StartOutcome, StartRefusal, StartRequest, Started,
};
pub use telemetry::TRACE_TARGET;
pub use tool::{Call, Tool, ToolError, tool};
pub use worker::{Dispatch, Next, Ticket, Worker};
pub use {agentic_core as core, agentic_definitions as definitions};

/// The one way to start, read and control runs. Its clones share everything.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    store: Arc<dyn Store>,
    registry: Arc<agentic_core::registry::Registry>,
    handlers: builder::Handlers,
    rights: Option<Arc<dyn Rights>>,
    settings: builder::Settings,
    definitions: Definitions,
    catalog: catalog::Catalog,
    time: time::StoreTime,
    new_id: fn() -> uuid::Uuid,
    batcher: batcher::Batcher,
    reader: reader::Reader,
    throttles: throttles::Throttles,
    bell: bell::Bell,
    watchers: watchers::Watchers,
    live: live::Hub,
    meters: telemetry::Meters,
    trace_readers: telemetry::Readers,
    /// The worker that takes this process's own starts at once.
    worker: parking_lot::Mutex<Weak<worker::Crew>>,
}

impl Runtime {
    /// Begins a runtime on a store.
    pub fn builder(store: impl Store) -> Builder {
        Builder::new(Arc::new(store))
    }

    /// The organization's agents, workflows, skills and policy.
    pub fn definitions(&self) -> &Definitions {
        &self.0.definitions
    }
}
