//! `run`.

use std::io::IsTerminal;
use std::time::Duration;

use agentic_runtime::core::diagnostic::nearest;
use agentic_runtime::{Actor, Follower, Run, Runtime, StartRefusal, StartRequest, Started, Worker};
use serde_json::json;

use super::work::HORIZON;
use super::{inbox, labels, publish};
use crate::arguments::{self, Options};
use crate::outcome::{Exit, Failure, Outcome};
use crate::project::{Project, actor, read_json};
use crate::signals::Signals;
use crate::view::{self, Progress};

const REFRESH: Duration = Duration::from_millis(50);

pub async fn run(options: &Options, request: arguments::Run) -> Outcome {
    let input = request.input.as_deref().map_or(Ok(json!({})), read_json)?;
    let labels = labels(request.label)?;
    let (mut project, actor) = (Project::load(options)?, actor(options));
    let progress = Progress::default();
    project.stream = Some(progress.stream());
    if !request.launch.detach {
        project.require_keys();
    }
    let mut signals = Signals::listen()?;
    let (runtime, applied) = signals.during(project.apply()).await?;
    publish::changes(&applied).for_each(view::note);

    let (name, key) = (request.name.as_str(), request.launch.key());
    let labelled = |start: StartRequest, (key, value)| start.label(key, value);
    let start = labels.into_iter().fold(StartRequest::new(name, input, key), labelled);
    let started = runtime.start_with(&actor, start).await?.map_err(|refusal| match refusal {
        StartRefusal::DefinitionNotFound => {
            let hint = nearest(name, project.names())
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            Failure::refused(refusal.code(), format!("there is no definition `{name}`{hint}"))
        }
        StartRefusal::PolicyUnavailable(_) => Failure::failed(refusal.code(), refusal),
        refusal => refusal.into(),
    })?;
    see_through(&runtime, started, request.launch.detach, progress, signals, options).await
}

/// Works on a run that has been started, unless it is to be left to a worker, and says how it stands.
pub(super) async fn see_through(
    runtime: &Runtime,
    Started { run, duplicate, .. }: Started,
    detach: bool,
    progress: Progress,
    signals: Signals,
    options: &Options,
) -> Outcome {
    let actor = actor(options);
    view::note(format!("run {}{}", run.id, if duplicate { " (this key started it earlier)" } else { "" }));

    if detach && run.status().is_live() {
        if options.json {
            view::json(&run)
        } else {
            view::say(run.id.to_string())
        }
        return Ok(Exit::Done);
    }
    let follower = attend(runtime, &actor, &run, progress, signals, options).await?;
    let run = follower.run();
    let (why, items) = (follower.explain().await?, inbox::all(runtime, &actor, Some(run.id)).await?);
    view::standing(&follower, &why, &items, runtime.now()).into_iter().for_each(view::note);
    match run.result() {
        _ if options.json => view::json(run),
        Some(result) => view::json(&result.output),
        None => {}
    }
    Ok(Exit::of(run))
}

/// Works on the run's tree and shows its progress, until it ends or nobody here can move it.
async fn attend(
    runtime: &Runtime,
    actor: &Actor,
    run: &Run,
    mut progress: Progress,
    mut signals: Signals,
    options: &Options,
) -> Outcome<Follower> {
    let mut follower = runtime.follow(actor, run.id).await??;
    let worker = runtime.worker_for(run.key());
    let can_ask = !options.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    loop {
        let interrupted = watch(&worker, &mut signals, &mut follower, &mut progress).await?;
        follower.refresh().await?;
        progress.show(&follower.spans());
        let items = if can_ask && !interrupted {
            inbox::all(runtime, actor, Some(run.id)).await?
        } else {
            Vec::new()
        };
        let decided = tokio::select! {
            decided = inbox::ask(runtime, actor, &items) => decided?,
            () = signals.next() => false,
        };
        if !decided {
            return Ok(follower);
        }
    }
}

/// Answers whether a signal stopped the work before it was idle.
async fn watch(
    worker: &Worker,
    signals: &mut Signals,
    follower: &mut Follower,
    progress: &mut Progress,
) -> Outcome<bool> {
    let working = worker.clone();
    let mut idle = tokio::spawn(async move { working.work_until_idle(HORIZON).await });
    loop {
        tokio::select! {
            _ = &mut idle => return Ok(false),
            () = signals.next() => return signals.stop(worker).await.map(|()| true),
            // The worker outlasts an outage and says so, and progress catches up afterwards.
            () = tokio::time::sleep(REFRESH) => if follower.refresh().await.is_ok() {
                progress.show(&follower.spans());
            },
        }
    }
}
