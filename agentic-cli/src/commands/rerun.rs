//! `rerun`.

use agentic_runtime::RerunRequest;

use super::run::see_through;
use crate::arguments::{Options, Rerun};
use crate::outcome::Outcome;
use crate::project::{Project, actor, existing_store};
use crate::signals::Signals;
use crate::view::Progress;

/// It publishes nothing, since a rerun executes the snapshot of the run that it continues.
pub async fn rerun(options: &Options, Rerun { run, from, repeat_effects, launch }: Rerun) -> Outcome {
    let (mut project, progress) = (Project::host(options)?, Progress::default());
    project.require_clean()?;
    project.warn_of_unset_keys();
    project.stream = Some(progress.stream());
    let mut signals = Signals::listen()?;
    let runtime = signals.during(async { project.runtime(existing_store(options).await?).await }).await?;

    let request = RerunRequest::new(run, launch.key()).repeat_effects(repeat_effects);
    let started =
        runtime.rerun(&actor(options), from.into_iter().fold(request, RerunRequest::from)).await??;
    see_through(&runtime, started, launch.detach, progress, signals, options).await
}
