//! `runs`, `show`, `cancel` and `emit`.

use std::path::Path;

use agentic_runtime::core::run::WaitingOn;
use agentic_runtime::{NewEvent, RunFilter, RunId, Status};
use serde_json::json;
use uuid::Uuid;

use super::{inbox, labels, observer};
use crate::arguments::{Options, Runs};
use crate::outcome::{Exit, Outcome};
use crate::project::{actor, read_json};
use crate::view;

pub async fn list(options: &Options, which: Runs) -> Outcome {
    let Runs {
        status,
        roots,
        definition,
        error_code,
        conversation: conversation_id,
        since,
        until,
        before,
        ..
    } = which;
    let (labels, limit) = (labels(which.label)?, which.limit as usize);
    let mut filter = RunFilter {
        status,
        roots,
        labels,
        definition,
        error_code,
        conversation_id,
        since,
        until,
        before,
        ..RunFilter::default()
    };
    let (runtime, actor, mut runs) = (observer(options).await?, actor(options), Vec::new());
    loop {
        let page = runtime.runs(&actor, filter.clone(), limit - runs.len()).await??;
        runs.extend(page.items);
        filter.before = page.next;
        if page.next.is_none() || runs.len() >= limit {
            break;
        }
    }
    match runs.as_slice() {
        _ if options.json => view::json(&runs),
        [] => view::say("No runs."),
        runs => {
            let asked = runs.iter().any(|run| run.waiting_on == Some(WaitingOn::Approval));
            let items = if asked { inbox::all(&runtime, &actor, None).await? } else { Vec::new() };
            view::run_table(runs, &items, runtime.now()).into_iter().for_each(view::say)
        }
    }
    filter.before.into_iter().for_each(|last| view::note(format!("There are more: add --before {last}")));
    Ok(Exit::Done)
}

pub async fn show(options: &Options, id: RunId) -> Outcome {
    let (runtime, actor) = (observer(options).await?, actor(options));
    let follower = runtime.follow(&actor, id).await??;
    let (run, spans, why) = (follower.run(), follower.spans(), follower.explain().await?);
    if options.json {
        let mut document = json!(run);
        document["spans"] = json!(spans);
        document["explanation"] = json!(why);
        document["rerun_of"] = json!(follower.rerun_of());
        view::json(&document);
    } else if run.is_purged() {
        view::say(format!(
            "Run {id} of `{}` was purged. It had {}, at a cost of {}¢.",
            view::plain(&run.definition_name),
            run.status(),
            run.cost
        ));
    } else {
        let items = inbox::all(&runtime, &actor, Some(run.root_run_id())).await?;
        let lines = [
            view::span_tree(&spans, runtime.now()),
            vec![String::new()],
            view::standing(&follower, &why, &items, runtime.now()),
        ];
        lines.into_iter().flatten().for_each(view::say);
        run.result().into_iter().for_each(|result| view::json(&result.output));
    }
    Ok(Exit::Done)
}

pub async fn cancel(options: &Options, id: RunId, reason: &str) -> Outcome {
    let run = observer(options).await?.cancel(&actor(options), id, reason).await??;
    match run.status() {
        _ if options.json => view::json(&run),
        Status::Cancelled => view::say(format!("Run {id} is cancelled.")),
        status => view::say(format!("Run {id} had already {status}.")),
    }
    Ok(Exit::Done)
}

pub async fn emit(options: &Options, event_type: String, data: Option<&Path>, id: Option<String>) -> Outcome {
    let (data, id) =
        (data.map_or(Ok(json!({})), read_json)?, id.unwrap_or_else(|| Uuid::now_v7().to_string()));
    let emitted =
        observer(options).await?.emit(&actor(options), NewEvent::new(event_type, data, &id)).await??;
    if options.json {
        view::json(&json!({"id": id, "duplicate": emitted.duplicate, "waits_ended": emitted.waits_ended}));
    } else if emitted.duplicate {
        view::say(format!(
            "An event with the id {} was published before, so this one was ignored.",
            view::plain(&id)
        ));
    } else {
        view::say(format!(
            "Published event {}, which ended {}.",
            view::plain(&id),
            view::count(emitted.waits_ended, "wait")
        ));
    }
    Ok(Exit::Done)
}
