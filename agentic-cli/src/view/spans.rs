//! Spans, as lines and as a tree.

use std::collections::HashMap;

use agentic_runtime::{Identity, Span, SpanKind, SpanStatus, Timestamp};
use serde_json::Value;
use uuid::Uuid;

use super::{BAD, GOOD, PENDING, QUIET, STRONG, duration, paint, plain, tokens};

pub(super) fn line(span: &Span, now: Option<Timestamp>, with_error: bool) -> String {
    let mark = match span.status {
        SpanStatus::Ok => paint(GOOD, "✓"),
        SpanStatus::Error => paint(BAD, "✗"),
        SpanStatus::Running => paint(PENDING, "…"),
    };
    let detail = match span.kind {
        SpanKind::Parallel => "parallel".into(),
        SpanKind::Branch if !span.detail.is_empty() => format!("took {}", span.detail),
        _ => plain(&span.detail),
    };
    let verdict = span
        .output
        .as_ref()
        .filter(|_| matches!(span.kind, SpanKind::Approval | SpanKind::Wait))
        .and_then(|it| it.as_str().map(String::from).or_else(|| decision(span, it)));
    let took =
        span.ended_at.or(now).filter(|_| span.kind != SpanKind::Branch).map(|end| end.since(span.started_at));
    let notes = [
        span.attempt.filter(|&attempt| attempt > 1).map(|attempt| format!("attempt {attempt}")),
        verdict.as_deref().map(plain),
        if span.kept { Some("kept".into()) } else { took.map(duration) },
        span.usage.map(|usage| tokens([usage])),
        (!span.cost_cents.is_zero()).then(|| format!("{}¢", span.cost_cents)),
    ];
    let error = span.error.as_ref().filter(|_| with_error).map(|error| paint(BAD, plain(&error.to_string())));
    let parts = [Some(detail).filter(|it| !it.is_empty())]
        .into_iter()
        .chain(notes.map(|it| Some(paint(QUIET, it?))))
        .chain([error]);
    parts
        .flatten()
        .fold(format!("{mark} {}", paint(STRONG, plain(&span.name))), |line, part| line + "  " + &part)
}

/// The output of an editable approval, in a few words.
fn decision(span: &Span, output: &Value) -> Option<String> {
    let by: Identity = serde_json::from_value(output["decided_by"].clone()).ok()?;
    let edited = if span.input.as_deref() == output.get("input") { "" } else { " with an edit" };
    Some(format!("approved{edited} by {by}"))
}

/// The first span is the top, and each comes after its parent.
pub fn span_tree(spans: &[Span], now: Timestamp) -> Vec<String> {
    let mut below: HashMap<Uuid, Vec<&Span>> = HashMap::new();
    for span in spans.iter().skip(1) {
        below.entry(span.parent_span_id.unwrap_or_default()).or_default().push(span);
    }
    below.values_mut().for_each(|siblings| siblings.sort_by_key(|span| span.started_at));
    let (mut lines, mut pending) =
        (Vec::new(), Vec::from_iter(spans.first().map(|top| (top, String::new(), ""))));
    while let Some((span, indent, twig)) = pending.pop() {
        let children = below.remove(&span.id).unwrap_or_default();
        // An error is shown where it arose, and not again on everything around it.
        let with_error = !children
            .iter()
            .any(|child| child.error.as_ref().map(|it| &it.code) == span.error.as_ref().map(|it| &it.code));
        lines.push(format!(
            "{}{}",
            paint(QUIET, format!("{indent}{twig}")),
            line(span, Some(now), with_error)
        ));
        let indent = indent
            + match twig {
                "├─ " => "│  ",
                "└─ " => "   ",
                _ => "",
            };
        pending.extend(
            children
                .into_iter()
                .rev()
                .enumerate()
                .map(|(at, child)| (child, indent.clone(), if at == 0 { "└─ " } else { "├─ " })),
        );
    }
    lines
}
