//! Measures one workload, and prints one JSON line.
//!
//! It uses the public API with default settings. Every step is a journaled `write` tool, a policy
//! rule is in force, and a run is timed from its start call until the caller holds its checked result.

mod agents;
mod compared;
mod cpu;
mod database;
mod definitions;
mod delay;
mod fair;
mod fleet;
mod host;
mod http;
mod method;
mod outreach;
mod postgres;
mod purge;
mod shapes;
mod tenants;
mod tools;
mod volume;
mod workflows;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

use database::Database;
use host::Bench;
use method::{Pace, Result};

/// Measures one workload, and prints one JSON line.
#[derive(Parser)]
struct Arguments {
    workload: Workload,
    /// How long a timed phase lasts [default: 10, and 600 for soak]
    #[arg(long, env = "PEERS_SECONDS", value_parser = positive)]
    seconds: Option<f64>,
    /// A factor on populations, repetitions and warm-ups. Figures compare only at 1.
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    scale: f64,
    /// Runs seq10, one1, latency or wake under the Temporal at this address.
    #[cfg(feature = "temporal")]
    #[arg(long, value_name = "HOST:PORT")]
    temporal: Option<String>,
    #[command(flatten)]
    database: database::Options,
}

fn positive(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.001..=1e6).contains(it)).ok_or("expected a number from 0.001 to 1000000")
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
    /// Runs of 10 steps, 64 in flight, each of any one of 5,000 organizations.
    Tenants,
    /// Runs of 10 steps that each cost money, against one day cap, 64 in flight.
    Metered,
    /// Runs of 10 steps, 64 in flight, under lane limits of 32 and of 1,000.
    Capped,
    /// Runs of 10 steps, 64 in flight, of a tool that takes 32 calls at a time.
    Limited,
    /// Runs of 10 steps whose inputs and outputs are 32 KiB, 64 in flight.
    Payloads,
    /// One run at a time of a tool that is 200 wide.
    Wide,
    /// Cancelling a root with 500 parked children.
    Cancel,
    /// `latency` and `seq10` from a process with no worker, with workers in three others.
    Fleet,
    /// From a start to its first call, while a worker drains another organization's 100,000 runs.
    Fair,
    /// A worker's memory and idle CPU, before it parks any run, after 10,000 and after 100,000.
    Parked,
    /// `seq10`, pages, events and claims, among a million finished runs and 100,000 parked ones.
    Full,
    /// Ten minutes of `seq10`, with the rate and the stored size every 30 seconds.
    Soak,
    /// `seq10` alone, and then while another organization's 100,000 runs are purged.
    Purge,
    /// One agent of 210 turns at a time, on an instant model with a price.
    Turns,
    /// 2,000 agents at once on one worker with as many slots, each in two model calls of 20 seconds.
    Agents,
    /// The outreach example, for 50 people and for 500.
    Outreach,
    /// Publishing a workflow that 50 others name.
    Publish,
    /// Proving workflows of 10, 100 and 1,000 nodes.
    Validate,
    /// `one1` over HTTP: each run is one request, which waits for its result.
    Http,
    /// `seq10` with and without 1,000 open streams, each on a parked run of its own, and their memory.
    Streams,
}

async fn measure(workload: Workload, bench: &Bench) -> Result<Value> {
    match workload {
        Workload::Seq10 => compared::seq10(bench).await,
        Workload::One1 => compared::one1(bench).await,
        Workload::Latency => compared::latency(bench).await,
        Workload::Children => compared::children(bench).await,
        Workload::Wake => compared::wake(bench).await,
        Workload::Long => compared::long(bench).await,
        Workload::Tenants => tenants::tenants(bench).await,
        Workload::Metered => shapes::metered(bench).await,
        Workload::Capped => shapes::capped(bench).await,
        Workload::Limited => shapes::limited(bench).await,
        Workload::Payloads => shapes::payloads(bench).await,
        Workload::Wide => shapes::wide(bench).await,
        Workload::Cancel => shapes::cancel(bench).await,
        Workload::Fleet => fleet::fleet(bench).await,
        Workload::Fair => fair::fair(bench).await,
        Workload::Parked => volume::parked(bench).await,
        Workload::Full => volume::full(bench).await,
        Workload::Soak => volume::soak(bench).await,
        Workload::Purge => purge::purge(bench).await,
        Workload::Turns => agents::turns(bench).await,
        Workload::Agents => agents::crowd(bench).await,
        Workload::Outreach => outreach::outreach(bench).await,
        Workload::Publish => definitions::publish(bench).await,
        Workload::Validate => definitions::validate(bench).await,
        Workload::Http => http::one1(bench).await,
        Workload::Streams => http::streams(bench).await,
    }
}

fn round(figure: &mut Value) {
    match figure {
        Value::Array(items) => items.iter_mut().for_each(round),
        Value::Object(entries) => entries.values_mut().for_each(round),
        _ if figure.is_f64() => *figure = figure.as_f64().map(|it| (it * 1000.0).round() / 1000.0).into(),
        _ => {}
    }
}

#[cfg(feature = "jemalloc")]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

#[tokio::main]
async fn main() -> Result<()> {
    let Arguments {
        workload,
        seconds,
        scale,
        #[cfg(feature = "temporal")]
        temporal,
        database,
    } = Arguments::parse();
    #[cfg(feature = "temporal")]
    if temporal.is_some()
        && !matches!(workload, Workload::Seq10 | Workload::One1 | Workload::Latency | Workload::Wake)
    {
        return Err("only seq10, one1, latency and wake run under Temporal".into());
    }
    let seconds = seconds.unwrap_or(if matches!(workload, Workload::Soak) { 600.0 } else { 10.0 });
    let bench = Bench::new(Database::open(&database).await?, Pace { seconds, scale });
    #[cfg(feature = "temporal")]
    let bench = bench.under(temporal.clone());
    if database.work_in.is_some() {
        return fleet::work(&bench).await;
    }
    let figures = measure(workload, &bench).await;
    bench.stop().await;
    if let Some(postgres) = bench.database.postgres() {
        postgres.drop_schema().await?;
    }

    let mut line = json!({
        "peer": "agentic",
        "version": env!("CARGO_PKG_VERSION"),
        "workload": workload.to_possible_value().map(|it| it.get_name().to_owned()),
        "store": database.store,
        "scale": scale,
        "round_trip_ms": bench.database.postgres().map(|it| it.round_trip_ms),
        "worker_rss_mb": method::memory_mb("VmHWM"),
    });
    #[cfg(feature = "temporal")]
    if temporal.is_some() {
        line["peer"] = "agentic on temporal".into();
    }
    for (key, figure) in figures?.as_object().into_iter().flatten() {
        line[key] = figure.clone();
    }
    round(&mut line);
    println!("{line}");
    Ok(())
}
