//! Agents, on scripted models. The probe checks that no prompt holds a call without its result.

mod answers;
mod budgets;
mod calls;
mod recovery;
mod repeats;
mod temporal;

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use agentic_runtime::ErrorClass::{Business, Ceiling, Platform};
use agentic_runtime::PartialReason::{ApprovalExpired, BudgetExhausted, LimitReached};
use agentic_runtime::conversation::{Message, Prompt, Reply, Usage};
use agentic_runtime::{ModelError, Money, Request, RunId, SpanKind, SpanStatus, Status, Verdict, Worker};
use agentic_testkit::{ScriptedModel, ask, say};
use serde_json::{Value, json};

use crate::build::*;
use crate::world::{DAY, Ending, HOUR, Process, World, until};

fn assistant() -> Value {
    agent("main", &["read", "write", "put", "send", "lookup", "hasty"])
}

/// Input costs a thousandth of a cent a token, and output a hundredth.
fn priced(agent: Value) -> Value {
    agent.with("model", json!({"provider": "local", "model": "priced", "max_output_tokens": 1000}))
}

fn used(reply: Reply, input_tokens: u32, output_tokens: u32) -> Reply {
    Reply { usage: Some(Usage { input_tokens, output_tokens, ..Usage::default() }), ..reply }
}

fn named(name: &str) -> Value {
    json!({ "name": name })
}

/// What the model was last told.
fn told(model: &ScriptedModel) -> Vec<String> {
    match &**model.prompts().last().unwrap().messages.last().unwrap() {
        Message::Results(results) => results.iter().map(|it| it.content.clone()).collect(),
        Message::User(text) => vec![text.clone()],
        Message::Model(_) => panic!("a prompt ends with the model"),
    }
}

impl World {
    fn script(&self, turns: impl IntoIterator<Item = Reply>) -> ScriptedModel {
        self.probe.script(ScriptedModel::new(turns))
    }

    /// Starts `main` in another process, which works on it in the background.
    async fn set_off(&self, documents: impl IntoIterator<Item = Value>) -> (Process, Worker, RunId) {
        self.apply(documents).await;
        let process = self.process();
        let worker = process.spawn_worker();
        let id = process.start("main", json!({})).await.id;
        (process, worker, id)
    }
}
