//! How one run progresses.

mod approvals;
mod budgets;
mod cancel;
mod children;
mod deciders;
mod endings;
mod explanations;
mod fan_out;
mod labels;
mod lanes;
mod outages;
mod policy;
mod purge;
mod rate_limits;
mod recovery;
mod registration;
mod rejoining;
mod retries;
mod sizes;
mod starts;
mod temporal;
mod triggers;
mod turns;
mod waits;
mod walk;
mod wide;

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use agentic_core::run::{State, WaitingOn};
use agentic_runtime::ErrorClass::{Business, Ceiling, Platform};
use agentic_runtime::PartialReason::{ApprovalExpired, BudgetExhausted, LimitReached};
use agentic_runtime::{
    DecisionRefusal, Money, Request, Run, RunId, SpanStatus, StartRefusal, StartRequest, Status, Verdict,
};
use serde_json::{Value, json};

use crate::build::*;
use crate::world::{DAY, Ending, HOUR, Process, World, until};

/// Past the default lease.
const LEASE: Duration = Duration::from_secs(16);

/// A call that stays in flight until the probe releases its id.
fn held(id: &str, tool: &str) -> Value {
    call(id, tool, json!({"name": id, "hold": id}))
}

fn failing(id: &str, code: &str) -> Value {
    call(id, "read", json!({"name": id, "fail": code}))
}

/// A node that ends in a platform error, by reading an output that was cut.
fn broken(id: &str) -> Value {
    let reader =
        call(&format!("{id}-reader"), "read", json!({"x": at(&format!("steps.{id}-big.output.big"))}));
    seq(id, [call(&format!("{id}-big"), "read", json!({"bytes": 5000})), reader.tolerant()])
}

fn keys(output: &Value) -> Vec<&str> {
    output.as_object().unwrap().keys().map(String::as_str).collect()
}

fn waiting_on(run: &Run) -> Option<WaitingOn> {
    if let State::Waiting(waiting) = run.lifecycle.state { Some(waiting.on) } else { None }
}

impl World {
    /// Starts `main` in a process with a background worker, and returns once this many calls have begun.
    pub async fn in_flight(
        &self,
        documents: impl IntoIterator<Item = Value>,
        calls: usize,
    ) -> (Process, agentic_runtime::Worker, RunId) {
        let process = self.process();
        let worker = process.spawn_worker();
        process.apply(documents).await;
        let id = process.start("main", json!({})).await.id;
        self.probe.reach(calls).await;
        (process, worker, id)
    }
}

impl Process {
    /// Each span as its kind, its name and its status.
    async fn outline(&self, id: RunId) -> Vec<String> {
        self.spans(id)
            .await
            .iter()
            .map(|span| format!("{} {} {}", span.kind, span.name, span.status))
            .collect()
    }

    pub async fn only_item(&self) -> agentic_runtime::Wait {
        let [item] = self.inbox().await.try_into().expect("one item in the inbox");
        item
    }

    async fn spent_today(&self) -> (Money, Money) {
        let today = self.runtime.usage(&self.admin, self.now()).await.unwrap().unwrap();
        (today.spent, today.reserved)
    }
}
