//! Measures one workload on the Postgres at `DATABASE_URL`, and prints one JSON line.
//!
//! It uses the public API with default settings. Every step is a journaled `write` tool, a policy
//! rule is in force, and a run is timed from its start call until the caller holds its checked result.

mod agents;
mod definitions;
mod host;
mod method;
mod runs;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

use host::Host;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Arguments {
    workload: Workload,
    /// How long a timed phase lasts.
    #[arg(long, default_value_t = 10.0, env = "PEERS_SECONDS")]
    seconds: f64,
    /// A database in which the benchmark may create and drop a schema.
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    database_url: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Workload {
    /// Runs of 10 steps, 64 in flight.
    Seq10,
    /// Runs of 1 step, 64 in flight.
    One1,
    /// Runs of 3 steps, one at a time.
    Latency,
    /// A parent that joins 100 children of one step.
    Children,
    /// From an event to the result of the run that was parked on it.
    Wake,
    /// One run of 100 steps, and one of 1,000.
    Long,
    /// Runs of 10 steps that each cost money, against one day cap, 64 in flight.
    Metered,
    /// One agent of 210 turns at a time, on an instant model with a price.
    Turns,
    /// 2,000 agents at once on one worker with as many slots, each in two model calls of 20 seconds.
    Agents,
    /// Publishing a workflow that 50 others name.
    Publish,
    /// Proving workflows of 10, 100 and 1,000 nodes.
    Validate,
}

#[tokio::main]
async fn main() -> Result<()> {
    let Arguments { workload, seconds, database_url } = Arguments::parse();
    let host =
        Host::open(&database_url, matches!(workload, Workload::Agents).then_some(agents::CROWD)).await?;
    let figures = match workload {
        Workload::Seq10 => runs::throughput(&host, "step", 10, seconds).await,
        Workload::One1 => runs::throughput(&host, "step", 1, seconds).await,
        Workload::Metered => runs::throughput(&host, "paid_step", 10, seconds).await,
        Workload::Latency => runs::latency(&host, seconds).await,
        Workload::Children => runs::children(&host, seconds).await,
        Workload::Wake => runs::wake(&host).await,
        Workload::Long => runs::long(&host).await,
        Workload::Turns => agents::turns(&host).await,
        Workload::Agents => agents::crowd(&host).await,
        Workload::Publish => definitions::publish(&host, seconds).await,
        Workload::Validate => definitions::validate(&host).await,
    };
    host.close().await?;

    let name = workload.to_possible_value().map(|it| it.get_name().to_owned());
    let mut line = json!({"peer": "agentic", "version": env!("CARGO_PKG_VERSION"), "workload": name, "worker_rss_mb": method::peak_rss_mb()});
    for (key, figure) in figures?.as_object().into_iter().flatten() {
        line[key] = figure
            .as_f64()
            .filter(|_| figure.is_f64())
            .map_or(figure.clone(), |it| Value::from((it * 1000.0).round() / 1000.0));
    }
    println!("{line}");
    Ok(())
}
