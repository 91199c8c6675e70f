//! What a large purge costs live work.

use std::time::Instant;

use agentic_runtime::Purge;
use serde_json::{Value, json};

use crate::host::{Bench, Host, each};
use crate::method::{Chains, IN_FLIGHT, Result, expect, flood, throughput};
use crate::workflows::chain;

pub async fn purge(bench: &Bench) -> Result<Value> {
    let (host, count) = (bench.host_of([chain(10)]).await?, bench.pace.count(100_000));
    let leaving = Host::open(host.runtime.clone(), "leaving").await?;
    leaving.publish([chain(10)]).await?;
    each(&leaving, count, 200, |host, _| async move { host.chain(10).await }).await?;
    let before = throughput(&host, 10, bench.pace).await?;

    let purging = tokio::spawn(async move {
        let began = Instant::now();
        let purged = leaving.runtime.purge(&leaving.actor, Purge::Organization).await??;
        expect(Some(purged.runs as u64), count as u64).map(|()| began.elapsed().as_secs_f64())
    });
    let (mut runs, mut seconds) = (0, 0.0);
    while runs == 0 || !purging.is_finished() {
        let (more, took) = flood(&host, 10, bench.pace.seconds / 10.0, IN_FLIGHT).await?;
        (runs, seconds) = (runs + more, seconds + took);
    }
    Ok(json!({
        "purged_runs": count, "purge_s": purging.await??,
        "runs_per_s_before": before["runs_per_s"], "runs_per_s_during": runs as f64 / seconds,
    }))
}
