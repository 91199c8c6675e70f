//! `usage` and `purge`.

use agentic_runtime::{Grouping, Purge, Spent};
use chrono::{DateTime, Days, Utc};

use super::observer;
use crate::arguments::{self, Options};
use crate::outcome::{Exit, Failure, Outcome};
use crate::project::actor;
use crate::view;

pub async fn usage(options: &Options, arguments::Usage { by, from, to }: arguments::Usage) -> Outcome {
    let runtime = observer(options).await?;
    let last = to.unwrap_or_else(|| DateTime::<Utc>::from(runtime.now()).date_naive());
    let first = from.or(last.checked_sub_days(Days::new(29))).unwrap_or(last);
    if first > last {
        return Err(Failure::refused("usage", format!("--from {first} is after {last}")));
    }
    let lines = runtime.usage_by(&actor(options), &by, first..=last).await??;
    if options.json {
        view::json(&lines);
    } else if lines.is_empty() {
        view::say(format!("Nothing was spent from {first} to {last}."));
    } else {
        let (heading, none) = match &by {
            Grouping::Definition => ("DEFINITION", ""),
            Grouping::Model => ("MODEL", "(tools)"),
            Grouping::Day => ("DAY", ""),
            Grouping::Label(key) => (key.as_str(), "(none)"),
        };
        let mut total = Spent::default();
        lines.iter().for_each(|line| total += line.spent);
        let rows = lines.iter().map(|line| (line.key.as_deref().unwrap_or(none), line.spent));
        view::usage_table(heading, rows.chain([("total", total)]).collect()).into_iter().for_each(view::say);
        view::note(format!("From {first} to {last}, in UTC."));
    }
    Ok(Exit::Done)
}

pub async fn purge(options: &Options, which: arguments::Purge) -> Outcome {
    let which = match which {
        arguments::Purge { run: Some(id), .. } => Purge::Run(id),
        arguments::Purge { label: Some((key, value)), .. } => Purge::Label(key, value),
        _ => Purge::Organization,
    };
    let purged = observer(options).await?.purge(&actor(options), which).await??;
    if options.json {
        view::json(&purged);
    } else {
        view::say(format!("Purged {}.", view::count(purged.runs, "run")));
    }
    if purged.pending_trees > 0 {
        let trees = view::count(purged.pending_trees, "tree");
        view::note(format!("A worker will purge {trees} more, once calls in flight have settled."));
        return Ok(Exit::Waiting);
    }
    Ok(Exit::Done)
}
