//! One process that starts and awaits runs, and three others that work.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use crate::host::Bench;
use crate::method::{Result, latency, memory_mb, throughput};
use crate::tools;
use crate::workflows::chain;

pub async fn fleet(bench: &Bench) -> Result<Value> {
    let (place, caller) = (bench.database.place()?, bench.caller().await?);
    caller.publish([3, 10].map(chain)).await?;
    let mut workers = Vec::new();
    for _ in 0..3 {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg("--work-in").arg(&place);
        let mut worker = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let mut lines = BufReader::new(worker.stdout.take().ok_or("a worker has no output")?).lines();
        lines.next_line().await?.ok_or("a worker did not start")?;
        workers.push((worker, lines));
    }
    let idle = latency(&caller, bench.pace).await?;
    let mut figures = throughput(&caller, 10, bench.pace).await?;
    let mut reports = Vec::<Value>::new();
    for (mut worker, mut lines) in workers {
        // Waiting closes its input, which tells it to stop.
        worker.wait().await?;
        reports.push(serde_json::from_str(&lines.next_line().await?.ok_or("a worker failed")?)?);
    }
    (figures["latency"], figures["workers"]) = (idle, reports.into());
    Ok(figures)
}

/// One of the workers. It works until its input closes, so it never outlives the caller.
pub async fn work(bench: &Bench) -> Result<()> {
    bench.host().await?;
    println!("ready");
    tokio::task::spawn_blocking(|| std::io::read_to_string(std::io::stdin())).await??;
    bench.stop().await;
    println!("{}", json!({"steps": tools::steps(), "rss_mb": memory_mb("VmHWM")}));
    Ok(())
}
