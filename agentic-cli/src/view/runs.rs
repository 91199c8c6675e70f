//! Runs and the inbox, in words.

use std::collections::HashSet;

use agentic_runtime::core::run::State;
use agentic_runtime::{Explanation, Follower, Repeat, Request, RunSummary, Status, Timestamp, Wait};

use super::reasons::reasons;
use super::{BAD, GOOD, PENDING, QUIET, STRONG, duration, json_text, paint, plain, tokens};

fn style(status: Status, partial: bool) -> anstyle::Style {
    match status {
        Status::Succeeded if !partial => GOOD,
        Status::Failed | Status::Cancelled => BAD,
        _ => PENDING,
    }
}

pub fn run_table(runs: &[RunSummary], inbox: &[Wait], now: Timestamp) -> Vec<String> {
    let in_doubt = inbox.iter().filter(|item| matches!(item.request, Request::UnknownEffect { .. }));
    let in_doubt: HashSet<_> = in_doubt.map(|item| item.run_id).collect();
    let width = runs.iter().map(|run| run.definition_name.chars().count()).fold(10, usize::max);
    let header = paint(
        QUIET,
        format!(
            "{:36}  {:width$}  {:9}  {:>9}  {:>7}  {:>8}",
            "RUN", "DEFINITION", "STATUS", "CREATED", "TOOK", "COST"
        ),
    );
    let row = |run: &RunSummary| {
        let took = run
            .started_at
            .zip(run.ended_at)
            .map(|(start, end)| duration(end.since(start)))
            .unwrap_or_default();
        let why = (run.error_code.as_deref().map(plain))
            .or(run.partial_reason.map(|reason| format!("partial: {reason}")))
            .or(in_doubt.contains(&run.id).then(|| "on an unknown effect".into()))
            .or(run.waiting_on.map(|on| format!("on {on}")));
        let status = paint(style(run.status, run.partial_reason.is_some()), format!("{:9}", run.status));
        let (age, cost) = (duration(now.since(run.created_at)) + " ago", format!("{}¢", run.cost_cents));
        format!(
            "{}  {:width$}  {status}  {age:>9}  {took:>7}  {cost:>8}  {}",
            run.id,
            plain(&run.definition_name),
            why.unwrap_or_default()
        )
        .trim_end()
        .to_owned()
    };
    [header].into_iter().chain(runs.iter().map(row)).collect()
}

/// How a run ended, or why it is not moving.
pub fn standing(follower: &Follower, why: &Explanation, inbox: &[Wait], now: Timestamp) -> Vec<String> {
    let run = follower.run();
    let partial = run.result().and_then(|result| result.partial_reason);
    let mut headline = paint(style(run.status(), partial.is_some()).bold(), run.status());
    headline += &match &run.lifecycle.state {
        State::Succeeded { result, at } => {
            let short = partial
                .map(|reason| format!(" in part ({reason}: {})", plain(&result.summary)))
                .unwrap_or_default();
            let cut =
                if result.truncated { "; some of the output was too large, and was dropped" } else { "" };
            format!("{short} in {}{cut}", duration(at.since(run.lifecycle.started_at.unwrap_or(*at))))
        }
        State::Failed { error, .. } => plain(&format!(
            "{}: {error}",
            error.node.as_ref().map(|node| format!(" at `{node}`")).unwrap_or_default()
        )),
        State::Cancelled { cancellation, .. } => {
            plain(&format!(" by {}: {}", cancellation.by, cancellation.reason))
        }
        _ => String::new(),
    };
    let spans = follower.spans();
    let counted = spans.iter().any(|span| span.usage.is_some());
    if counted || !run.cost.is_zero() {
        headline += &format!(", having spent {}¢", run.cost);
    }
    if counted {
        headline += &format!(" ({})", tokens(spans.iter().filter_map(|span| span.usage)));
    }
    let mut lines = vec![headline];
    lines.extend(follower.rerun_of().map(|earlier| format!("It is a rerun of {earlier}.")));
    if run.status().is_live() {
        lines.extend(reasons(follower, why, now));
        lines.extend(
            inbox
                .iter()
                .filter(|item| follower.runs().any(|run| run.id == item.run_id))
                .map(|item| format!("\n{}", inbox_item(item, now))),
        );
    }
    lines
}

pub fn repeat(Repeat { node, tool, arguments, unknown, .. }: &Repeat) -> String {
    let doubt = if *unknown { ", which may have taken effect" } else { "" };
    plain(&format!("`{node}` would repeat {tool}{doubt}"))
        + &arguments.as_deref().map(super::arguments).unwrap_or_default()
}

pub fn inbox_item(item: &Wait, now: Timestamp) -> String {
    let (headline, facts) = match &item.request {
        Request::Admission { rule, input, .. } => {
            (format!("Start `{}`? The rule `{rule}` asks.", item.definition_name), input)
        }
        Request::Node { action, summary, input, .. } => (format!("Approval to {action}. {summary}"), input),
        Request::Call { rule, tool, arguments, .. } => {
            (format!("Call `{tool}`? The rule `{rule}` asks."), arguments)
        }
        Request::UnknownEffect { tool, arguments, idempotency_key, cause, .. } => (
            format!(
                "Did `{tool}` take effect? It did not settle: {cause}. Its idempotency key was {idempotency_key}."
            ),
            arguments,
        ),
        Request::Event { .. } | Request::Funds { .. } => return String::new(),
    };
    let how = match &item.request {
        Request::UnknownEffect { .. } => {
            format!("agentic resolve {} --done FILE | --retry | --fail", item.id)
        }
        Request::Node { editable, .. } if !editable.is_empty() => {
            let keys = plain(&Vec::from_iter(editable.keys().map(String::as_str)).join(", "));
            format!("agentic approve {0} [--edit FILE]  (editable: {keys})\n  agentic reject {0}", item.id)
        }
        _ => format!("agentic approve {0}\n  agentic reject {0}", item.id),
    };
    let node = item.node.as_ref().map(|node| format!(" at `{node}`")).unwrap_or_default();
    let who = item.request.approvers().map_or_else(String::new, |approvers| {
        let scopes = approvers.scopes.iter().map(|scope| format!(", needs the scope `{scope}`"));
        scopes
            .chain(approvers.except.iter().map(|starter| format!(", not for {starter} to decide")))
            .collect()
    });
    let place = format!(
        "`{}`{node}, run {}, expires in {}{who}",
        item.definition_name,
        item.run_id,
        duration(item.expires_at.since(now))
    );
    format!(
        "{}\n  {}\n  {}\n  {how}",
        paint(STRONG, plain(headline.trim())),
        paint(QUIET, plain(&place)),
        json_text(facts).replace('\n', "\n  ")
    )
}
