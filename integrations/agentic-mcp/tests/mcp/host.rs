//! A runtime that calls one tool in a workflow, and tells how the call went.

use std::time::Duration;

use agentic_runtime::{Actor, Builder, Document, ErrorClass, OrganizationId, Request, Retry};
use agentic_runtime::{Runtime, Tool, Worker};
use agentic_store_memory::MemoryStore;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Output(Value),
    Business(String, String),
    Transient(String),
    Unknown(String),
}

impl Outcome {
    #[track_caller]
    pub fn output(self) -> Value {
        let Self::Output(output) = self else { panic!("{self:?}") };
        output
    }
}

pub struct Host {
    runtime: Runtime,
    worker: Worker,
}

impl Host {
    /// Gives each tool one attempt, so that a transient fault shows.
    pub fn new(tools: impl IntoIterator<Item = Tool>) -> Self {
        Self::retrying(tools, 1)
    }

    pub fn retrying(tools: impl IntoIterator<Item = Tool>, max_attempts: u32) -> Self {
        let retry = Retry { max_attempts, initial_backoff: Duration::from_millis(1), ..Retry::default() };
        let tools = tools.into_iter().map(|tool| tool.retry(retry));
        let runtime = tools.fold(Runtime::builder(MemoryStore::new()), Builder::tool).build().unwrap();
        Self { worker: runtime.spawn_worker(), runtime }
    }

    pub async fn stop(self) {
        self.worker.shutdown().await;
    }

    pub async fn act(&self, action: &str) -> Outcome {
        self.call("acme", "test.act", json!({"do": action})).await
    }

    pub async fn call(&self, organization: &str, tool: &str, arguments: Value) -> Outcome {
        let admin = Actor::user(OrganizationId::from_name(organization), "admin").with_scopes(["*"]);
        let name = format!("call-{}", fastrand::u64(..));
        let root = json!({"type": "tool", "id": "it", "tool": tool, "input": arguments});
        let workflow = Document::parse(json!({"kind": "workflow", "name": name, "root": root}).to_string());
        self.runtime.definitions().apply(&admin, [workflow.unwrap()]).await.unwrap().unwrap();
        let id = self.runtime.start(&admin, &*name, json!({}), &name).await.unwrap().unwrap().run.id;
        eventually(async || {
            let inbox = self.runtime.inbox(&admin, Some(id), None, 1).await.unwrap().unwrap();
            if let Some(Request::UnknownEffect { cause, .. }) = inbox.items.first().map(|it| &it.request) {
                return Some(Outcome::Unknown(cause.clone()));
            }
            let run = self.runtime.run(&admin, id).await.unwrap().unwrap();
            match run.error().cloned() {
                Some(it) if it.class == ErrorClass::Business => Some(Outcome::Business(it.code, it.message)),
                Some(it) => Some(Outcome::Transient(it.message)),
                None => Some(Outcome::Output(run.result()?.output["it"].clone())),
            }
        })
        .await
    }
}

pub async fn eventually<T>(check: impl AsyncFn() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(25);
    loop {
        if let Some(found) = check().await {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        sleep(Duration::from_millis(10)).await;
    }
}

/// Asserts the kind of an outcome, and a part of its message.
macro_rules! assert_outcome {
    ($outcome:expr, $kind:ident, $part:expr) => {{
        let outcome = $outcome;
        assert!(matches!(&outcome, $crate::host::Outcome::$kind(.., text) if text.contains($part)), "{outcome:?}");
    }};
}
pub(crate) use assert_outcome;
