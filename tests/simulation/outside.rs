//! The tools, the model and the context source, with a ledger of what really reached them.

use std::collections::{BTreeMap, BTreeSet};
use std::{sync::Arc, sync::Weak, time::Duration};

use agentic_core::wait::{Request, Verdict, Wait};
use agentic_runtime::conversation::{Message, Price, Prompt, Reply, Usage};
use agentic_runtime::{
    Builder, Call, Identity, Model, ModelError, ModelSpec, Money, OrganizationId, Retry, Rights, Scopes,
    Tool, ToolError,
};
use agentic_testkit::{ask, say};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use crate::history::Act;
use crate::invariants::{Kept, check, ensure};
use crate::line::Line;
use crate::record::Record;

/// The first two only read. The last two must never be repeated on a guess.
pub const TOOLS: [&str; 5] = ["read", "paid", "put", "write", "send"];
/// How a call goes. `picky` refuses a `v` of 2, and `broken` never works. The last four spoil the first attempt.
pub const MANNERS: [&str; 8] =
    ["sound", "refuses", "picky", "broken", "flaky", "doubtful", "hangs", "panics"];

pub const WITHDRAWN: (&str, &str) = ("robot", "send");

#[derive(Default)]
pub struct Ledger {
    /// Each attempt that arrived, by the key of its run and site.
    pub attempts: BTreeSet<(Uuid, u32)>,
    /// By idempotency key, which a rerun may take over.
    pub effects: BTreeMap<Uuid, usize>,
    /// When each attempt at a tool arrived, with a witness that lives for as long as it is in flight.
    arrivals: Vec<(String, Instant, Weak<()>)>,
}

/// What a call comes to once an attempt answers: its output, or its error's code.
pub fn answer(arguments: &Value) -> Result<Value, &'static str> {
    let refuses = arguments["manner"] == "refuses" || (arguments["manner"] == "picky" && arguments["v"] == 2);
    if refuses { Err("refused") } else { Ok(json!({"v": arguments["v"]})) }
}

pub fn register(builder: Builder, line: &Line) -> Builder {
    let rate_limit = line.world.history.weather.rate_limit;
    let mut model = ModelSpec::new("local", "priced", Price::new(Money::ZERO, Money::cents(5000)));
    model.rate_limit = rate_limit;
    let tool = |name: &'static str| {
        let line = line.clone();
        let retry =
            Retry { max_attempts: 3, initial_backoff: Duration::from_millis(400), ..Retry::default() };
        Tool::untyped(name, json!({}), move |call, arguments| line.clone().serve(name, call, arguments))
            .timeout(Duration::from_secs(4))
            .retry(retry)
            .with(|spec| spec.rate_limit = rate_limit)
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
    (tools.fold(builder, Builder::tool)).model(model, line.clone()).context_source("notes", json!({}), notes)
}

impl Line {
    pub fn is_outdated(&self) -> bool {
        let weather = self.world.history.weather;
        weather.deploying && weather.processes > 1 && self.life.id == 1
    }

    /// A paused process makes its call late, and a dead one never.
    async fn arrive(&self, call: &Call, tool: Option<(&str, &Value)>) {
        let key = own_key(&self.world.record.lock(), call);
        if !self.life.is_over() {
            self.world
                .note(|| format!("process {} calls {} {} {tool:?}", self.life.id, call.run_id, call.attempt));
            self.world.judge(check!((self, call, key, tool): no_call_is_made_without_its_intent_and_a_lease));
        }
        self.life.awake().await;
        self.world.ledger.lock().attempts.insert((key, call.attempt));
    }

    async fn serve(self, name: &str, call: Call, arguments: Arc<Value>) -> Result<Value, ToolError> {
        self.arrive(&call, Some((name, &arguments))).await;
        let in_flight = Arc::new(());
        self.world.ledger.lock().arrivals.push((name.to_owned(), Instant::now(), Arc::downgrade(&in_flight)));
        self.world.judge(check!((&self, name): no_rate_limit_is_passed));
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
    key: Uuid,
    tool: Option<(&str, &Value)>,
) -> Kept {
    let record = line.world.record.lock();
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
    let site = &record.calls[&key].site;
    let said_it_did_not_happen = |wait: &&Wait| {
        matches!(wait.request, Request::UnknownEffect { idempotency_key, .. } if idempotency_key == key)
            && wait.closed.as_ref().is_some_and(|it| it.verdict == Verdict::Retry)
    };
    let asked_for = 1 + record.waits.values().filter(said_it_did_not_happen).count();
    let effects = line.world.ledger.lock().effects[&key];
    ensure!(effects <= asked_for, "`{site}` of {} took effect {effects} times", call.run_id);
    Ok(())
}

/// The key of a call's own run and site. A rerun sends another, if an earlier run left the call unsettled.
fn own_key(record: &Record, call: &Call) -> Uuid {
    let Some(first) = record.calls.get(&call.idempotency_key).filter(|it| it.run.id != call.run_id) else {
        return call.idempotency_key;
    };
    agentic_machine::idempotency_key(call.run_id, &first.site)
}

/// A worker that is cut off or paused makes its calls late, and they count only for as long as its lease.
fn no_rate_limit_is_passed(line: &Line, tool: &str) -> Kept {
    let (history, ledger) = (&line.world.history, line.world.ledger.lock());
    let upsets = |act: &Act| {
        matches!(act, Act::Crash { .. } | Act::Pause { .. } | Act::Shutdown { .. } | Act::Outage { .. })
    };
    let weather = history.weather;
    if weather.faults > 0
        || weather.slowest_ms > 20
        || weather.deploying
        || history.acts.iter().any(|it| upsets(&it.2))
    {
        return Ok(());
    }
    let arrivals = || ledger.arrivals.iter().filter(|it| it.0 == tool);
    let in_flight = arrivals().filter(|it| it.2.strong_count() > 0).count() as u32;
    let of_late = arrivals().filter(|it| it.1.elapsed() <= Duration::from_secs(60)).count() as u32;
    ensure!(
        weather.rate_limit.max_concurrency.is_none_or(|it| in_flight <= it),
        "{in_flight} calls of {tool} are in flight"
    );
    ensure!(
        weather.rate_limit.max_per_minute.is_none_or(|it| of_late <= it),
        "{of_late} calls of {tool} began in a minute"
    );
    Ok(())
}
