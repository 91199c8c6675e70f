//! The workloads that the peers run too.

use serde_json::{Value, json};

use crate::host::{Bench, Host};
use crate::method::{self, CHILDREN, Chains, Peer, Result, expect};
use crate::workflows::{chain, gate, parent};

impl Chains for Host {
    async fn chain(&self, steps: u64) -> Result<()> {
        expect(self.run(&format!("chain-{steps}"), json!({})).await?["step"].as_u64(), steps)
    }
}

impl Peer for Host {
    async fn parent(&self) -> Result<()> {
        let output = self.run("parent", json!({})).await?;
        expect(output["steps"].as_array().and_then(|steps| steps.iter().map(Value::as_u64).sum()), CHILDREN)
    }

    async fn park(&self, n: usize) -> Result<impl Future<Output = Result<()>>> {
        let id = self.start("gate", json!({"n": n})).await?;
        let waiter = Host { runtime: self.runtime.clone(), actor: self.actor.clone() };
        let result = tokio::spawn(async move { waiter.output(id).await });
        Ok(async move {
            self.signal(n).await?;
            expect(result.await??["step"].as_u64(), 1)
        })
    }
}

/// Throughput, and what a run costs the database. The counters leave out the setup.
pub async fn seq10(bench: &Bench) -> Result<Value> {
    bench.caller().await?.publish([chain(10)]).await?;
    bench.stop().await;
    let before = bench.database.counters().await?;
    let mut figures = method::throughput(&bench.host().await?, 10, bench.pace).await?;
    bench.stop().await;
    let runs = figures["total_runs"].as_f64().ok_or("no runs were counted")?;
    for ((name, before), (_, after)) in before.into_iter().zip(bench.database.counters().await?) {
        figures[format!("{name}_per_run")] = ((after - before) as f64 / runs).into();
    }
    Ok(figures)
}

pub async fn one1(bench: &Bench) -> Result<Value> {
    method::throughput(&bench.host_of([chain(1)]).await?, 1, bench.pace).await
}

pub async fn latency(bench: &Bench) -> Result<Value> {
    method::latency(&bench.host_of([chain(3)]).await?, bench.pace).await
}

pub async fn children(bench: &Bench) -> Result<Value> {
    method::children(&bench.host_of([chain(1), parent()]).await?, bench.pace).await
}

pub async fn wake(bench: &Bench) -> Result<Value> {
    method::wake(&bench.host_of([gate()]).await?, bench.pace).await
}

pub async fn long(bench: &Bench) -> Result<Value> {
    method::long(&bench.host_of([10, 100, 1000].map(chain)).await?, bench.pace).await
}
