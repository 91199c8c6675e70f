//! The workloads that publish and prove definitions.

use agentic_runtime::core::definition::Kind;
use serde_json::{Value, json};

use crate::host::Bench;
use crate::method::{Result, rank, sample, spread};

/// A sequence in which each step reads the one before, so that every proof has work to do.
fn linked_steps(count: usize) -> Vec<Value> {
    let input =
        |n: usize| if n == 0 { json!(0) } else { json!({"$ref": format!("steps.s{}.output.step", n - 1)}) };
    (0..count)
        .map(|n| json!({"type": "tool", "id": format!("s{n}"), "tool": "step", "input": {"step": input(n)}}))
        .collect()
}

fn sequence(steps: Vec<Value>) -> Value {
    json!({"type": "sequence", "id": "main", "steps": steps})
}

pub async fn publish(bench: &Bench) -> Result<Value> {
    let (host, pace) = (bench.host().await?, bench.pace);
    let (definitions, actor) = (host.runtime.definitions(), &host.actor);
    let shared = json!({"kind": "workflow", "name": "shared", "root": sequence(linked_steps(10))});
    let referrer = |n| {
        let call = json!({"type": "subworkflow", "id": "call", "workflow": "shared"});
        json!({"kind": "workflow", "name": format!("referrer-{n}"), "root": sequence([linked_steps(20), vec![call]].concat())})
    };
    let id = definitions.apply(actor, [shared].into_iter().chain((0..50).map(referrer))).await??[0].id;
    let publish = || async {
        let token = definitions.get(actor, id).await?.ok_or("the definition is gone")?.token();
        definitions.publish(actor, id, &token).await??;
        Ok(())
    };
    Ok(spread(&sample(publish, pace.seconds / 4.0, pace.count(10), 100).await?))
}

pub async fn validate(bench: &Bench) -> Result<Value> {
    let (host, samples) = (bench.host().await?, bench.pace.count(30));
    let (definitions, actor, mut figures) = (host.runtime.definitions(), &host.actor, json!({}));
    for nodes in [10, 100, 1000] {
        let config = json!({"budget_defaults": {}, "root": sequence(linked_steps(nodes - 1))});
        let id = definitions.create_draft(actor, Kind::Workflow, "large", config).await??.id;
        let prove = || async {
            definitions
                .validate_draft(actor, id)
                .await??
                .first()
                .map_or(Ok(()), |mistake| Err(mistake.to_string().into()))
        };
        figures[format!("ms_{nodes}_nodes")] = rank(&sample(prove, 0.0, samples, samples).await?, 0.5).into();
    }
    Ok(figures)
}
