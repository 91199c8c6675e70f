//! Listing runs, looking into one, and cancelling it.

use std::{collections::BTreeMap, sync::Arc};

use agentic_runtime::conversation::Message;
use agentic_runtime::core::run::gather_labels;
use agentic_runtime::core::snapshot::Snapshot;
use agentic_runtime::{Explanation, NodeState, Run, RunFilter, RunId, RunSummary, Span, Status, Timestamp};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Problem;
use crate::call::Call;
use crate::input::{Body, Label, Limit, Query, page_size};
use crate::output::{Answer, List, records};
use crate::shapes::{self, Id, OneOf, Time};
use crate::table::{GET, POST, Table};

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/runs", list_runs, &[422], "List runs, newest first");
    table.route(
        GET,
        "/runs/{id}/spans",
        get_spans,
        &[],
        "Read the runs and spans of a run's tree, from it down",
    );
    table.route(GET, "/runs/{id}/conversation", get_conversation, &[], "Read an agent's conversation");
    table.route(GET, "/runs/{id}/definition", get_frozen_definition, &[], "Read a run's frozen definition");
    table.route(POST, "/runs/{id}/cancel", cancel_run, &[], "Cancel a run and everything below it");
}

records!(Tree, Frozen);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    #[schemars(with = "Option<OneOf<Status>>")]
    status: Option<Status>,
    /// Leave out child runs.
    #[serde(default)]
    roots: bool,
    /// Only the descendants of this root.
    #[schemars(with = "Option<Id>")]
    root_run_id: Option<RunId>,
    /// Only runs with all of these labels.
    #[serde(default)]
    label: Vec<Label>,
    /// Only runs of the definition with this name.
    definition: Option<String>,
    error_code: Option<String>,
    #[schemars(with = "Option<Id>")]
    conversation_id: Option<Uuid>,
    /// Only runs created at or after this time.
    #[schemars(with = "Option<Time>")]
    since: Option<Timestamp>,
    /// Only runs created before it.
    #[schemars(with = "Option<Time>")]
    until: Option<Timestamp>,
    #[schemars(with = "Option<Id>")]
    cursor: Option<RunId>,
    limit: Limit,
}

async fn list_runs(call: Call, Query(which): Query<Which>) -> Answer<List<RunSummary>> {
    let labels = gather_labels(which.label.into_iter().map(|Label(key, value)| (key, value)))
        .map_err(|why| Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", why))?;
    let filter = RunFilter {
        status: which.status,
        roots: which.roots,
        below: which.root_run_id,
        labels,
        definition: which.definition,
        error_code: which.error_code,
        conversation_id: which.conversation_id,
        since: which.since,
        until: which.until,
        before: which.cursor,
        ..RunFilter::default()
    };
    Ok(call.runs(&call.actor, filter, page_size(which.limit)).await??.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Detail {
    /// With false, each span's `input` and `output` are null.
    payloads: Option<bool>,
    /// Leave out every span but this one.
    #[schemars(with = "Option<Id>")]
    span_id: Option<Uuid>,
}

/// A run, and everything below it.
#[derive(Serialize, JsonSchema)]
struct Tree {
    /// Oldest first.
    #[schemars(with = "Vec<shapes::RunSummary>")]
    runs: Vec<RunSummary>,
    /// Each comes after its parent.
    #[schemars(with = "Vec<shapes::Span>")]
    spans: Vec<Span>,
    /// How each node of the run's own workflow stands, by its id.
    #[schemars(with = "BTreeMap<String, OneOf<NodeState>>")]
    nodes: BTreeMap<Arc<str>, NodeState>,
    #[schemars(with = "shapes::Explanation")]
    explanation: Explanation,
    /// The run that it continues.
    #[schemars(with = "Option<Id>")]
    rerun_of: Option<RunId>,
}

async fn get_spans(call: Call, (id, Query(detail)): (RunId, Query<Detail>)) -> Answer<Tree> {
    let tree = call.follow(&call.actor, id).await??;
    let (mut runs, mut spans) = (Vec::from_iter(tree.runs().map(Run::summary)), tree.spans());
    runs.sort_by_key(|run| run.id);
    spans.retain(|span| detail.span_id.is_none_or(|id| id == span.id));
    if detail.payloads == Some(false) {
        spans.iter_mut().for_each(|span| (span.input, span.output) = (None, None));
    }
    Ok(Tree {
        runs,
        spans,
        nodes: tree.nodes(),
        explanation: tree.explain().await?,
        rerun_of: tree.rerun_of(),
    })
}

async fn get_conversation(call: Call, id: RunId) -> Answer<List<Message>> {
    Ok(List::from_iter(call.conversation(&call.actor, id).await??))
}

/// What a run executes, whatever has been published since.
#[derive(Serialize, JsonSchema)]
struct Frozen {
    #[schemars(with = "shapes::Snapshot")]
    definition: Snapshot,
    /// The definitions that its nodes name.
    #[schemars(with = "Vec<shapes::Snapshot>")]
    children: Vec<Snapshot>,
}

async fn get_frozen_definition(call: Call, id: RunId) -> Answer<Frozen> {
    let (definition, children) = call.snapshots(&call.actor, id).await??;
    Ok(Frozen { definition, children })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Cancel {
    reason: Option<String>,
}

async fn cancel_run(call: Call, (id, Body(body)): (RunId, Body<Cancel>)) -> Answer<Run> {
    Ok(call.cancel(&call.actor, id, body.reason.as_deref().unwrap_or("cancelled over HTTP")).await??)
}
