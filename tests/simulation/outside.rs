//! The tools, the model and the context source, with a ledger of what really reached them.

use std::collections::{BTreeMap, BTreeSet};
use std::{sync::Arc, time::Duration};

use agentic_core::wait::Verdict;
use agentic_runtime::conversation::{Message, Price, Prompt, Reply, Usage};
use agentic_runtime::{
    Builder, Call, Identity, Model, ModelError, ModelSpec, Money, OrganizationId, Retry, Rights, Scopes,
    Tool, ToolError,
};
use agentic_testkit::{ask, say};
use serde_json::{Value, json};
use tokio::time::sleep;
use uuid::Uuid;

use crate::invariants::{Kept, check, ensure};
use crate::line::Line;

/// The first two only read. The last two must never be repeated on a guess.
pub const TOOLS: [&str; 5] = ["read", "paid", "put", "write", "send"];
/// How a call goes. `picky` refuses a `v` of 2, and `broken` never works. The last four spoil the first attempt.
pub const MANNERS: [&str; 8] =
    ["sound", "refuses", "picky", "broken", "flaky", "doubtful", "hangs", "panics"];

pub const WITHDRAWN: (&str, &str) = ("robot", "send");

#[derive(Default)]
pub struct Ledger {
    /// Each attempt that arrived, by its idempotency key.
    pub attempts: BTreeSet<(Uuid, u32)>,
    pub effects: BTreeMap<Uuid, usize>,
}

/// What a call comes to once an attempt answers: its output, or its error's code.
pub fn answer(arguments: &Value) -> Result<Value, &'static str> {
    let refuses = arguments["manner"] == "refuses" || (arguments["manner"] == "picky" && arguments["v"] == 2);
    if refuses { Err("refused") } else { Ok(json!({"v": arguments["v"]})) }
}

pub fn register(builder: Builder, line: &Line) -> Builder {
    let tool = |name: &'static str| {
        let line = line.clone();
        let retry =
            Retry { max_attempts: 3, initial_backoff: Duration::from_millis(400), ..Retry::default() };
        Tool::untyped(name, json!({}), move |call, arguments| line.clone().serve(name, call, arguments))
            .timeout(Duration::from_secs(4))
            .retry(retry)
    };
    let [read, paid, put, write, send] = TOOLS.map(tool);
    let cost = Money::cents(2);
    let tools =
        [read.read(), paid.read().cost(cost), put.idempotent().cost(cost), write.cost(cost), send.send()];
    let tools = tools.into_iter().filter(|tool| !line.is_outdated() || tool.name() != "put");
    let builder = if line.world.history.weather.rights { builder.rights(line.clone()) } else { builder };
    let source = line.clone();
    let notes = move |request: agentic_runtime::ContextRequest| {
        let line = source.clone();
        async move {
            line.arrive(&request.call, None).await;
            Ok("notes".into())
        }
    };
    (tools.fold(builder, Builder::tool))
        .model(ModelSpec::new("local", "priced", Price::new(Money::ZERO, Money::cents(5000))), line.clone())
        .context_source("notes", json!({}), notes)
}

impl Line {
    pub fn is_outdated(&self) -> bool {
        let weather = self.world.history.weather;
        weather.deploying && weather.processes > 1 && self.life.id == 1
    }

    /// A paused process makes its call late, and a dead one never.
    async fn arrive(&self, call: &Call, tool: Option<(&str, &Value)>) {
        if !self.life.is_over() {
            self.world
                .note(|| format!("process {} calls {} {} {tool:?}", self.life.id, call.run_id, call.attempt));
            self.world.judge(check!((self, call, tool): no_call_is_made_without_its_intent_and_a_lease));
        }
        self.life.awake().await;
        self.world.ledger.lock().attempts.insert((call.idempotency_key, call.attempt));
    }

    async fn serve(self, name: &str, call: Call, arguments: Arc<Value>) -> Result<Value, ToolError> {
        self.arrive(&call, Some((name, &arguments))).await;
        let manner = arguments["manner"].as_str().filter(|&manner| call.attempt == 1 || manner == "broken");
        let passing = matches!(manner, Some("flaky" | "broken"));
        if !passing && TOOLS[3..].contains(&name) {
            *self.world.ledger.lock().effects.entry(call.idempotency_key).or_default() += 1;
            self.world.judge(check!((&self, &call): no_effect_is_repeated_on_a_guess));
        }
        sleep(Duration::from_millis(arguments["ms"].as_u64().unwrap())).await;
        self.life.awake().await;
        match manner {
            _ if passing => Err(ToolError::transient("busy")),
            Some("doubtful") => Err(ToolError::unknown("the line dropped")),
            Some("hangs") => std::future::pending().await,
            // This passes the panic hook by, to which any panic is a failure.
            Some("panics") => std::panic::resume_unwind(Box::new(())),
            _ => answer(&arguments).map_err(|code| ToolError::business(code, "no")),
        }
    }
}

#[async_trait::async_trait]
impl Rights for Line {
    async fn scopes(
        &self,
        _: OrganizationId,
        of: &Identity,
    ) -> Result<Scopes, Box<dyn std::error::Error + Send + Sync>> {
        self.travel().await?;
        Ok(TOOLS.into_iter().filter(|&tool| (&*of.id, tool) != WITHDRAWN).collect())
    }
}

/// It makes the calls that its instructions list, and then says how many of them failed.
#[async_trait::async_trait]
impl Model for Line {
    async fn reply(
        &self,
        call: &Call,
        prompt: &Prompt,
        _: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        self.arrive(call, None).await;
        sleep(Duration::from_millis(200)).await;
        self.life.awake().await;
        if self.world.strikes("broken reply") {
            return Err(ModelError::Interrupted("it broke off".into()));
        }
        let results = Vec::from_iter(prompt.messages.iter().filter_map(|message| match &**message {
            Message::Results(results) => Some(results),
            _ => None,
        }));
        let reply = match turns(&self.world.history.documents[0]).get(results.len()) {
            Some(calls) => ask(calls.iter().map(|it| (it["tool"].as_str().unwrap(), it.clone()))),
            None => say(results.into_iter().flatten().filter(|it| it.failed).count()),
        };
        Ok(Reply { usage: Some(Usage { input_tokens: 10, output_tokens: 100, ..Usage::default() }), ..reply })
    }
}

pub fn turns(agent: &Value) -> Vec<Vec<Value>> {
    serde_json::from_str(agent["instructions"].as_str().unwrap()).unwrap()
}

fn no_call_is_made_without_its_intent_and_a_lease(
    line: &Line,
    call: &Call,
    tool: Option<(&str, &Value)>,
) -> Kept {
    let (record, key) = (line.world.record.lock(), call.idempotency_key);
    let intent = record.calls.get(&key).ok_or_else(|| format!("{call:?} is in no journal"))?;
    let in_flight = intent.attempts.last().is_some_and(|it| it.settled.is_none());
    ensure!(
        in_flight && intent.attempts.len() == call.attempt as usize,
        "{call:?} is not the attempt on record"
    );
    ensure!(!line.world.ledger.lock().attempts.contains(&(key, call.attempt)), "{call:?} was made twice");
    let same =
        |(name, arguments): (&str, &Value)| *intent.arguments == *arguments && arguments["tool"] == name;
    ensure!(tool.is_none_or(same), "{tool:?} is on record as {}", intent.arguments);

    let stored = &record.runs[&intent.run.id];
    let holds = stored.holder == line.life.id && stored.slot.leased_until > Some(line.world.now());
    ensure!(holds, "process {} has no lease on {}", line.life.id, call.run_id);
    let as_its_run =
        (call.organization, &*call.principal) == (intent.run.organization, &stored.run.principal);
    ensure!(as_its_run, "{call:?} is not made as its run's starter");
    Ok(())
}

fn no_effect_is_repeated_on_a_guess(line: &Line, call: &Call) -> Kept {
    let (record, key) = (line.world.record.lock(), call.idempotency_key);
    let site = record.calls[&key].site.to_string();
    let asked_for =
        1 + record.verdicts(call.run_id, Some(&site)).filter(|it| *it.1 == Verdict::Retry).count();
    let effects = line.world.ledger.lock().effects[&key];
    ensure!(effects <= asked_for, "`{site}` of {} took effect {effects} times", call.run_id);
    Ok(())
}
