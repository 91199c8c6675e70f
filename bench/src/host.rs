//! A host with one organization, in a schema of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use agentic_runtime::conversation::Price;
use agentic_runtime::{
    Actor, Builder, Call, ModelSpec, Money, OrganizationId, Run, RunId, Runtime, ToolError, Worker, tool,
};
use agentic_store_pg::PgStore;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, PgPool};

use crate::Result;

#[derive(Deserialize, JsonSchema)]
struct Step {
    step: u64,
}

/// About 100 bytes of JSON.
#[derive(Serialize, JsonSchema)]
struct Payload {
    step: u64,
    ok: bool,
    pad: String,
}

async fn step(_: Call, Step { step }: Step) -> std::result::Result<Payload, ToolError> {
    Ok(Payload { step, ok: true, pad: "x".repeat(70) })
}

pub struct Host {
    pub runtime: Runtime,
    pub actor: Actor,
    worker: Worker,
    pool: PgPool,
    schema: String,
    keys: AtomicU64,
}

impl Host {
    pub async fn open(url: &str, slots: Option<usize>) -> Result<Arc<Self>> {
        let (pool, schema) = (PgStore::pool_for(url)?, format!("agentic_bench_{}", std::process::id()));
        let mut builder = slots
            .into_iter()
            .fold(Runtime::builder(PgStore::open(pool.clone(), &schema).await?), Builder::slots);
        for (name, model) in crate::agents::MODELS {
            builder = builder
                .model(ModelSpec::new("bench", name, Price::new(Money::cents(15), Money::cents(60))), model);
        }
        let runtime = builder
            .tool(tool("step", step).write().max_output_bytes(1024))
            .tool(tool("paid_step", step).write().max_output_bytes(1024).cost(Money::cents(1)))
            .build()?;
        let actor = Actor::machine(OrganizationId::from_name("bench"), "bench").with_scopes(["*"]);
        let (worker, keys) = (runtime.spawn_worker(), AtomicU64::new(0));
        let host = Self { runtime, actor, worker, pool, schema, keys };
        host.set_policy("step", None).await?;
        Ok(Arc::new(host))
    }

    /// A rule that is evaluated at every step, and denies none.
    pub async fn set_policy(&self, tool: &str, day_cap_cents: Option<u64>) -> Result<()> {
        let rule = json!({"action": tool, "effect": "deny", "when": {"op": "gt", "path": "arguments.step", "value": 1_000_000}});
        Ok(self
            .runtime
            .definitions()
            .set_policy(&self.actor, json!({"rules": [rule], "day_cap_cents": day_cap_cents}))
            .await??)
    }

    pub async fn close(&self) -> Result<()> {
        self.worker.shutdown().await;
        sqlx::raw_sql(AssertSqlSafe(format!("DROP SCHEMA {} CASCADE", self.schema)))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn publish(&self, name: &str, root: Value, result: Value) -> Result<()> {
        let workflow = json!({"kind": "workflow", "name": name, "root": root, "result": result});
        self.runtime.definitions().apply(&self.actor, [workflow]).await??;
        Ok(())
    }

    /// Publishes a sequence of steps whose result is the last one's output, and answers its name.
    pub async fn chain(&self, tool: &str, steps: u64) -> Result<String> {
        let name = format!("chain-{steps}");
        let nodes: Vec<_> = (1..=steps)
            .map(|n| json!({"type": "tool", "id": format!("s{n}"), "tool": tool, "input": {"step": n}}))
            .collect();
        self.publish(
            &name,
            json!({"type": "sequence", "id": "main", "steps": nodes}),
            json!({"$ref": format!("steps.s{steps}.output")}),
        )
        .await?;
        Ok(name)
    }

    pub async fn start(&self, name: &str, input: Value) -> Result<Run> {
        let key = self.keys.fetch_add(1, Ordering::Relaxed).to_string();
        Ok(self.runtime.start(&self.actor, name, input, key).await??.run)
    }

    pub async fn output(&self, id: RunId) -> Result<Value> {
        let run = self.runtime.wait(&self.actor, id).await??;
        let result = run.result().filter(|result| result.partial_reason.is_none());
        Ok(result.ok_or_else(|| format!("a run did not succeed: {:?}", run.lifecycle))?.output.clone())
    }

    /// Runs a chain, and checks that its last step is the one expected.
    pub async fn run_chain(&self, name: &str, steps: u64) -> Result<()> {
        expect(self.output(self.start(name, json!({})).await?.id).await?["step"].as_u64(), steps)
    }
}

pub fn expect(found: Option<u64>, wanted: u64) -> Result<()> {
    if found == Some(wanted) {
        Ok(())
    } else {
        Err(format!("expected the result {wanted}, found {found:?}").into())
    }
}
