//! A runtime whose runs move only when the test says so.

use std::{sync::Arc, time::Duration};

use agentic_core::Clock;
use agentic_runtime::definitions::Applied;
use agentic_runtime::{
    Actor, Builder, Document, NewEvent, OrganizationId, Run, RunId, Runtime, Store, Verdict, Wait, WaitId,
};
use agentic_store_memory::MemoryStore;
use futures_util::future::{BoxFuture, FutureExt};
use serde_json::Value;
use uuid::Uuid;

use crate::ManualClock;

/// A host under test, with one organization.
#[derive(Clone)]
#[non_exhaustive]
pub struct TestHost {
    /// The runtime, for whatever the shorthands here do not cover.
    pub runtime: Runtime,
    /// A user with every scope. The shorthands act as it.
    pub admin: Actor,
    /// The clock of the runtime and the store.
    pub clock: ManualClock,
    /// The store.
    pub store: Arc<dyn Store>,
    settle: Arc<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>,
}

impl TestHost {
    /// A host on a store in memory. `register` adds its tools.
    pub fn new(register: impl FnOnce(Builder) -> Builder) -> Self {
        let clock = ManualClock::new();
        Self::on(Arc::new(MemoryStore::new().with_clock(clock.clone())), clock, register)
    }

    /// A host on any store that reads this clock.
    pub fn on(store: Arc<dyn Store>, clock: ManualClock, register: impl FnOnce(Builder) -> Builder) -> Self {
        let runtime =
            register(Builder::new(store.clone()).clock(clock.clone())).build().expect("the runtime builds");
        let admin = Actor::user(OrganizationId::from_name("test"), "admin").with_scopes(["*"]);
        let worker = runtime.worker();
        let settle = Arc::new(move || {
            let worker = worker.clone();
            async move { worker.advance_due().await.expect("the store answers") }.boxed()
        });
        Self { settle, runtime, admin, clock, store }
    }

    /// The same host, which [settles](Self::settle) in this way instead of with the built-in worker.
    #[must_use]
    pub fn settling_by<F>(self, settle: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        Self { settle: Arc::new(move || settle().boxed()), ..self }
    }

    /// Publishes definitions.
    pub async fn apply(&self, documents: impl IntoIterator<Item = impl Into<Document>>) -> Vec<Applied> {
        let applied =
            self.runtime.definitions().apply(&self.admin, documents).await.expect("the store answers");
        applied.unwrap_or_else(|refusal| panic!("{refusal}"))
    }

    /// Replaces the policy.
    pub async fn set_policy(&self, policy: impl Into<Document>) {
        let set =
            self.runtime.definitions().set_policy(&self.admin, policy).await.expect("the store answers");
        set.unwrap_or_else(|refusal| panic!("{refusal}"));
    }

    /// Replaces the triggers.
    pub async fn set_triggers(&self, triggers: impl Into<Document>) {
        let set =
            self.runtime.definitions().set_triggers(&self.admin, triggers).await.expect("the store answers");
        set.unwrap_or_else(|refusal| panic!("{refusal}"));
    }

    /// Starts a run, and advances nothing.
    pub async fn start(&self, name: &str, input: Value) -> Run {
        let started =
            self.runtime.start(&self.admin, name, input, Uuid::now_v7()).await.expect("the store answers");
        started.unwrap_or_else(|refusal| panic!("{refusal}")).run
    }

    /// Starts a run, [settles](Self::settle), and answers the run as it then is.
    pub async fn run(&self, name: &str, input: Value) -> Run {
        let id = self.start(name, input).await.id;
        self.settle().await;
        self.read(id).await
    }

    /// A run as it is now.
    pub async fn read(&self, id: RunId) -> Run {
        self.runtime.run(&self.admin, id).await.expect("the store answers").expect("the run exists")
    }

    /// Advances every run as far as it can go without the clock moving.
    pub async fn settle(&self) {
        (self.settle)().await;
    }

    /// Moves the clock on, stopping to settle at each timer on the way.
    pub async fn advance(&self, by: Duration) {
        let end = self.clock.now() + by;
        loop {
            self.settle().await;
            if self.clock.now() >= end {
                return;
            }
            let backlog =
                async { self.store.read().await?.backlog(None).await }.await.expect("the store answers");
            self.clock.advance_to(backlog.timers().fold(end, Ord::min));
        }
    }

    /// What waits for a person, oldest first.
    pub async fn inbox(&self) -> Vec<Wait> {
        self.runtime
            .inbox(&self.admin, None, None, usize::MAX)
            .await
            .expect("the store answers")
            .expect("the admin may look")
            .items
    }

    /// Decides an item of the inbox, and settles.
    pub async fn decide(&self, item: WaitId, verdict: Verdict) {
        let decided = self.runtime.decide(&self.admin, item, verdict, None).await.expect("the store answers");
        decided.unwrap_or_else(|refusal| panic!("{refusal}"));
        self.settle().await;
    }

    /// Publishes an event, and settles.
    pub async fn emit(&self, event_type: &str, data: Value) {
        let emitted = self
            .runtime
            .emit(&self.admin, NewEvent::new(event_type, data, Uuid::now_v7()))
            .await
            .expect("the store answers");
        emitted.unwrap_or_else(|refusal| panic!("{refusal}"));
        self.settle().await;
    }
}
