//! The inbox.

use agentic_runtime::{DecisionRefusal, RunId, Verdict, Wait, WaitId};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::call::Call;
use crate::input::{Body, Limit, Query, page_size};
use crate::output::{Answer, List};
use crate::shapes::Id;
use crate::table::{GET, POST, Table};

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/approvals", list_approvals, &[], "List what waits for a person, oldest first");
    table.route(GET, "/approvals/{id}", get_approval, &[], "Read an item of the inbox, open or closed");
    table.route(POST, "/approvals/{id}/approve", approve, &[409], "Approve an item");
    table.route(POST, "/approvals/{id}/reject", reject, &[409], "Reject an item");
    table.route(POST, "/approvals/{id}/resolve", resolve, &[409], "Settle a call whose effect is unknown");
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    /// Only the items of the tree with this root.
    #[schemars(with = "Option<Id>")]
    root_run_id: Option<RunId>,
    #[schemars(with = "Option<Id>")]
    cursor: Option<WaitId>,
    limit: Limit,
}

async fn list_approvals(call: Call, Query(which): Query<Which>) -> Answer<List<Wait>> {
    Ok(call.inbox(&call.actor, which.root_run_id, which.cursor, page_size(which.limit)).await??.into())
}

async fn get_approval(call: Call, id: WaitId) -> Answer<Wait> {
    Ok(call.inbox_item(&call.actor, id).await??.ok_or(DecisionRefusal::NotFound)?)
}

async fn decide(call: Call, id: WaitId, verdict: Verdict, comment: Option<String>) -> Answer<Wait> {
    Ok(call.decide(&call.actor, id, verdict, comment.as_deref()).await??)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Approve {
    /// Replaces these keys of the input. The item's `editable` says which may be.
    edit: Option<Map<String, Value>>,
    comment: Option<String>,
}

async fn approve(call: Call, (id, Body(body)): (WaitId, Body<Approve>)) -> Answer<Wait> {
    decide(call, id, body.edit.map_or(Verdict::Approved, |edit| Verdict::Edited(edit.into())), body.comment)
        .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reject {
    comment: Option<String>,
}

async fn reject(call: Call, (id, Body(body)): (WaitId, Body<Reject>)) -> Answer<Wait> {
    decide(call, id, Verdict::Rejected, body.comment).await
}

/// What a person found: the call took effect, it should be made again, or it failed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Finding {
    Done,
    Retry,
    Failed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Resolve {
    outcome: Finding,
    /// With `done`, what the tool would have answered.
    #[serde(default)]
    result: Value,
    comment: Option<String>,
}

async fn resolve(call: Call, (id, Body(body)): (WaitId, Body<Resolve>)) -> Answer<Wait> {
    let verdict = match (body.outcome, body.result) {
        (Finding::Done, result) => Verdict::Done(result),
        (Finding::Retry, Value::Null) => Verdict::Retry,
        (Finding::Failed, Value::Null) => Verdict::Failed,
        _ => return Err(DecisionRefusal::Invalid("only the outcome `done` takes a `result`".into()).into()),
    };
    decide(call, id, verdict, body.comment).await
}
