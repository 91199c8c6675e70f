//! The workloads that execute runs.

use std::{sync::Arc, time::Duration};

use agentic_runtime::NewEvent;
use serde_json::{Value, json};

use crate::host::expect;
use crate::method::{flood, pause, rank, sample, timed};
use crate::{Host, Result};

pub async fn throughput(host: &Arc<Host>, tool: &str, steps: u64, seconds: f64) -> Result<Value> {
    host.set_policy(tool, (tool == "paid_step").then_some(1_000_000_000)).await?;
    let name = host.chain(tool, steps).await?;
    let (warm, _) = flood(host, &name, steps, 3.0, 64).await?;
    let (runs, took) = flood(host, &name, steps, seconds, 64).await?;
    Ok(
        json!({"runs_per_s": runs as f64 / took, "steps_per_s": (runs * steps) as f64 / took, "total_runs": warm + runs}),
    )
}

pub async fn latency(host: &Arc<Host>, seconds: f64) -> Result<Value> {
    let name = host.chain("step", 3).await?;
    flood(host, &name, 3, 2.0, 1).await?;
    let ms = sample(|| host.run_chain(&name, 3), seconds / 2.0, 30, 1000).await?;
    Ok(json!({"p50_ms": rank(&ms, 0.5), "p99_ms": rank(&ms, 0.99), "samples": ms.len()}))
}

pub async fn children(host: &Host, seconds: f64) -> Result<Value> {
    let child = host.chain("step", 1).await?;
    let nodes: Vec<_> =
        (0..100).map(|n| json!({"type": "subworkflow", "id": format!("c{n}"), "workflow": child})).collect();
    let steps: Vec<_> = (0..100).map(|n| json!({"$ref": format!("steps.c{n}.output.step")})).collect();
    host.publish(
        "parent",
        json!({"type": "parallel", "id": "all", "branches": nodes}),
        json!({"steps": steps}),
    )
    .await?;
    let parent = || async {
        let output = host.output(host.start("parent", json!({})).await?.id).await?;
        expect(output["steps"].as_array().and_then(|steps| steps.iter().map(Value::as_u64).sum()), 100)
    };
    sample(parent, 1.0, 1, 20).await?;
    let ms = sample(parent, seconds / 4.0, 3, 20).await?;
    Ok(json!({"s_per_parent": rank(&ms, 0.5) / 1000.0, "samples": ms.len()}))
}

pub async fn wake(host: &Arc<Host>) -> Result<Value> {
    let gate = json!({"type": "wait", "id": "gate", "mode": "event", "event_type": "go", "match": {"n": {"$ref": "input.n"}}, "timeout_s": 600, "on_timeout": "fail"});
    host.publish("gate", gate, json!({"step": 1})).await?;
    let (mut parked, mut ms) = (Vec::new(), Vec::new());
    for n in 0..60 {
        let (host, id) = (host.clone(), host.start("gate", json!({"n": n})).await?.id);
        parked.push(tokio::spawn(async move { host.output(id).await }));
    }
    tokio::time::sleep(Duration::from_secs(1)).await;
    for (n, result) in parked.into_iter().enumerate() {
        pause(n).await;
        let signal = async {
            host.runtime.emit(&host.actor, NewEvent::new("go", json!({"n": n}), n.to_string())).await??;
            expect(result.await??["step"].as_u64(), 1)
        };
        ms.push(timed(signal).await?);
    }
    Ok(json!({"p50_ms": rank(&ms[10..], 0.5), "samples": 50}))
}

pub async fn long(host: &Arc<Host>) -> Result<Value> {
    let [warm, hundred, thousand] =
        [host.chain("step", 10).await?, host.chain("step", 100).await?, host.chain("step", 1000).await?];
    flood(host, &warm, 10, 1.0, 1).await?;
    Ok(json!({
        "ms_per_step_100": timed(host.run_chain(&hundred, 100)).await? / 100.0,
        "ms_per_step_1000": timed(host.run_chain(&thousand, 1000)).await? / 1000.0,
    }))
}
