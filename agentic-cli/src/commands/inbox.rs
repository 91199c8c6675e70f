//! `approvals`, `approve`, `reject` and `resolve`, and asking in place.

use agentic_runtime::{Actor, Request, RunId, Runtime, Verdict, Wait};

use super::observer;
use crate::arguments::{Decision, Options};
use crate::outcome::{Exit, Outcome};
use crate::project::actor;
use crate::view;

pub async fn all(runtime: &Runtime, actor: &Actor, tree: Option<RunId>) -> Outcome<Vec<Wait>> {
    let (mut items, mut after) = (Vec::new(), None);
    loop {
        let page = runtime.inbox(actor, tree, after, usize::MAX).await??;
        items.extend(page.items);
        after = page.next;
        if after.is_none() {
            return Ok(items);
        }
    }
}

pub async fn list(options: &Options) -> Outcome {
    let runtime = observer(options).await?;
    match all(&runtime, &actor(options), None).await? {
        items if options.json => view::json(&items),
        items if items.is_empty() => view::say("Nothing waits for a person."),
        items => view::say(
            items.iter().map(|item| view::inbox_item(item, runtime.now())).collect::<Vec<_>>().join("\n\n"),
        ),
    }
    Ok(Exit::Done)
}

pub async fn decide(options: &Options, decision: Decision, verdict: Verdict) -> Outcome {
    let said = verdict.describe();
    let item = observer(options)
        .await?
        .decide(&actor(options), decision.id, verdict, decision.comment.as_deref())
        .await??;
    if options.json {
        view::json(&item);
    } else {
        view::say(format!(
            "It is {said}. A worker now takes run {} on; if none is running, use `agentic work --until-idle`.",
            item.run_id
        ));
    }
    Ok(Exit::Done)
}

/// Asks at the terminal about each item that the actor may decide. Answers whether any was decided,
/// here or elsewhere meanwhile.
pub async fn ask(runtime: &Runtime, actor: &Actor, items: &[Wait]) -> Outcome<bool> {
    let mut decided = false;
    for item in items.iter().filter(|item| !item.request.bars(&actor.identity)) {
        let choices = match item.request {
            Request::UnknownEffect { .. } => [("retry", Verdict::Retry), ("fail", Verdict::Failed)],
            _ => [("approve", Verdict::Approved), ("reject", Verdict::Rejected)],
        };
        view::note(format!("\n{}", view::inbox_item(item, runtime.now())));
        let verdict = loop {
            view::prompt(&format!("Type {} or {}, or nothing to decide later: ", choices[0].0, choices[1].0));
            let typed = read_line().await.trim().to_lowercase();
            match choices.iter().find(|(word, _)| word.starts_with(&typed)) {
                _ if typed.is_empty() => break None,
                Some((_, verdict)) => break Some(verdict.clone()),
                None => {}
            }
        };
        if let Some(verdict) = verdict {
            decided = true;
            if let Err(refusal) = runtime.decide(actor, item.id, verdict, None).await? {
                view::note(format!("Too late: {}.", view::plain(&refusal.to_string())));
            }
        }
    }
    Ok(decided)
}

/// On a thread that nothing joins, so that a signal can end the process while it waits.
async fn read_line() -> String {
    let (sender, line) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| {
        sender.send(std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default())
    });
    line.await.unwrap_or_default()
}
