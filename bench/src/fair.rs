//! How long one organization's run waits behind another's backlog.

use serde_json::{Value, json};

use crate::host::{Bench, Host, each};
use crate::method::{Result, expect, pause, spread};
use crate::tools;
use crate::workflows::{chain, clock};

pub async fn fair(bench: &Bench) -> Result<Value> {
    let (busy, backlog) = (bench.caller().await?, bench.pace.count(100_000));
    busy.publish([chain(10)]).await?;
    let local = Host::open(busy.runtime.clone(), "other").await?;
    let remote = Host::open(bench.caller().await?.runtime.clone(), "other").await?;
    local.set_policy("clock", json!({})).await?;
    local.publish([clock()]).await?;
    let mut probes = [
        ("local_interactive", local.person(), Vec::new()),
        ("local_batch", local, Vec::new()),
        ("remote_interactive", remote.person(), Vec::new()),
        ("remote_batch", remote, Vec::new()),
    ];

    let oldest = busy.start("chain-10", json!({})).await?;
    each(&busy, backlog - 1, 200, |busy, _| async move { busy.start("chain-10", json!({})).await.map(drop) })
        .await?;
    bench.work(&busy);
    expect(busy.output(oldest).await?["step"].as_u64(), 10)?;

    let left = || backlog.saturating_sub(tools::steps() as usize / 10);
    for round in 0..bench.pace.count(200) {
        for (_, host, ms) in &mut probes {
            pause(round).await;
            ms.push(host.first_call_ms().await?);
        }
        // A sample says nothing once the backlog is gone.
        if left() < backlog / 4 {
            break;
        }
    }
    let mut figures = json!({"backlog": backlog, "backlog_left": left()});
    for (name, _, ms) in probes {
        figures[name] = spread(&ms);
    }
    Ok(figures)
}
