//! The workloads that run agents.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use agentic_runtime::conversation::{Prompt, Reply, ToolCall, Usage};
use agentic_runtime::{Call, Model, ModelError, SpanKind};
use serde_json::{Value, json};

use crate::host::{Bench, Host, each};
use crate::method::{Pace, Result, expect, rank};

const CROWD: usize = 2000;
const TURNS: usize = 210;
/// Longer than a lease, so that every run must renew its own.
const SLOW_TURN: Duration = Duration::from_secs(20);

static IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);
static MOST_IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);

/// Calls `step` until its last turn, and takes `pause` over each.
pub struct Stepper {
    turns: usize,
    pause: Option<Duration>,
}

pub fn models(pace: Pace) -> [(&'static str, Stepper); 2] {
    [
        ("instant", Stepper { turns: TURNS, pause: None }),
        ("slow", Stepper { turns: 2, pause: Some(SLOW_TURN.mul_f64(pace.scale)) }),
    ]
}

#[async_trait::async_trait]
impl Model for Stepper {
    async fn reply(
        &self,
        _: &Call,
        prompt: &Prompt,
        _: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> std::result::Result<Reply, ModelError> {
        if let Some(pause) = self.pause {
            MOST_IN_FLIGHT.fetch_max(IN_FLIGHT.fetch_add(1, SeqCst) + 1, SeqCst);
            tokio::time::sleep(pause).await;
            IN_FLIGHT.fetch_sub(1, SeqCst);
        }
        let turn = prompt.messages.len().div_ceil(2);
        let call = ToolCall {
            id: turn.to_string(),
            name: "step".into(),
            arguments: json!({"step": turn}).to_string(),
        };
        Ok(Reply {
            text: json!({"turn": turn, "pad": "x".repeat(400)}).to_string(),
            calls: Vec::from_iter((turn < self.turns).then_some(call)),
            usage: Some(Usage { input_tokens: 200 * turn as u32, output_tokens: 150, ..Usage::default() }),
            ..Reply::default()
        })
    }
}

async fn publish(host: &Host, model: &str) -> Result<()> {
    let agent = json!({"kind": "agent", "name": "agent", "model": {"provider": "bench", "model": model},
        "instructions": "Take a step. ".repeat(300), "tool_ids": ["step"], "output_schema": {"type": "object"},
        "budget_defaults": {"max_agent_turns": TURNS, "max_cost_cents": 10_000}});
    host.runtime.definitions().apply(&host.actor, [agent]).await??;
    Ok(())
}

/// The time from one turn's start to the next one's, around turn 10 and around turn 200.
pub async fn turns(bench: &Bench) -> Result<Value> {
    let host = bench.host().await?;
    publish(&host, "instant").await?;
    let (mut early, mut late) = (Vec::new(), Vec::new());
    for _ in 0..bench.pace.count(10) {
        let id = host.start("agent", json!({})).await?;
        expect(host.output(id).await?["turn"].as_u64(), TURNS as u64)?;
        let spans = host.runtime.spans(&host.actor, id).await??;
        let starts =
            Vec::from_iter(spans.iter().filter(|it| it.kind == SpanKind::Llm).map(|it| it.started_at));
        let ms = |turn: usize| starts[turn].since(starts[turn - 1]).as_secs_f64() * 1000.0;
        early.extend((5..15).map(ms));
        late.extend((195..205).map(ms));
    }
    Ok(json!({"ms_at_turn_10": rank(&early, 0.5), "ms_at_turn_200": rank(&late, 0.5)}))
}

pub async fn crowd(bench: &Bench) -> Result<Value> {
    let host = bench.connect(|builder| builder.slots(CROWD)).await?;
    bench.work(&host);
    publish(&host, "slow").await?;
    let start = Instant::now();
    each(&host, bench.pace.count(CROWD), CROWD, |host, _| async move {
        let output = host.run("agent", json!({"text": "Some words. ".repeat(200)})).await?;
        expect(output["turn"].as_u64(), 2)
    })
    .await?;
    Ok(json!({"most_in_model_calls": MOST_IN_FLIGHT.load(SeqCst), "seconds": start.elapsed().as_secs_f64()}))
}
