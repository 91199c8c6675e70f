//! `work`.

use std::time::Duration;

use serde_json::json;

use super::inbox;
use crate::arguments::Options;
use crate::outcome::{Exit, Outcome};
use crate::project::{Project, actor, store};
use crate::signals::Signals;
use crate::{temporal, view};

/// A timer nearer than this is worth waiting for.
pub const HORIZON: Duration = Duration::from_secs(60);

pub async fn work(options: &Options, until_idle: bool, temporal: &temporal::Settings) -> Outcome {
    let mut project = Project::host(options)?;
    project.require_clean()?;
    project.warn_of_unset_keys();
    let mut signals = Signals::listen()?;
    let runtime = signals.during(async { project.runtime(store(options).await?).await }).await?;
    let worker = match &temporal.address {
        Some(address) => signals.during(temporal.spawn_worker(address, &runtime)).await?,
        None if until_idle => runtime.worker(),
        None => runtime.spawn_worker(),
    };
    view::note(if until_idle { "Working until idle." } else { "Working. Stop with Ctrl-C." });
    let working = worker.clone();
    let idle = tokio::spawn(async move {
        if until_idle { working.work_until_idle(HORIZON).await } else { std::future::pending().await }
    });
    let stopped = tokio::select! {
        _ = idle => "idle",
        () = signals.next() => signals.stop(&worker).await.map(|()| "signal")?,
    };
    if stopped == "idle" {
        worker.shutdown().await;
        runtime.sweep().await?;
    }
    let lacks = worker.lacks();
    for missing in &lacks {
        view::note(view::plain(&format!("Some runs are left for a worker that has {missing}.")));
    }
    let open = inbox::all(&runtime, &actor(options), None).await?.len();
    if open > 0 {
        view::note(format!("The inbox holds {}: see `agentic approvals`.", view::count(open, "item")));
    }
    if options.json {
        view::json(&json!({ "stopped": stopped, "lacks": lacks }));
    }
    Ok(Exit::Done)
}
