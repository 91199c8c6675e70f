//! What belongs to the organization as a whole: its events, its policy and its triggers.

use agentic_runtime::core::policy::Ruling;
use agentic_runtime::core::trigger::StoredTrigger;
use agentic_runtime::{Identity, NewEvent, OrganizationId, Scopes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::call::Call;
use crate::input::{Body, Limit, Query, page_size};
use crate::output::{Answer, List, Made, NoContent, records};
use crate::shapes::{self, Id};
use crate::table::{GET, POST, PUT, Table};

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/me", get_caller, &[], "Read who the caller is");
    table.route(POST, "/events", emit_event, &[], "Publish an event");
    table.route(GET, "/decisions", list_decisions, &[], "List what the policy decided, newest first");
    table.route(GET, "/policy", get_policy, &[], "Read the policy");
    table.route(PUT, "/policy", set_policy, &[], "Replace the policy");
    table.route(GET, "/triggers", list_triggers, &[], "List the triggers");
    table.route(PUT, "/triggers", set_triggers, &[], "Replace the triggers");
}

records!(Caller, Emitted, Policy);

#[derive(Serialize, JsonSchema)]
struct Caller {
    #[schemars(with = "Id")]
    organization_id: OrganizationId,
    #[schemars(with = "shapes::Identity")]
    identity: Identity,
    #[schemars(with = "Vec<String>")]
    scopes: Scopes,
}

async fn get_caller(Call { actor, .. }: Call, (): ()) -> Answer<Caller> {
    Ok(Caller { organization_id: actor.organization, identity: actor.identity, scopes: actor.scopes })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Event {
    /// A second event with the same id is ignored. It is a new one when absent.
    id: Option<String>,
    r#type: String,
    #[serde(default)]
    data: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
struct Emitted {
    id: String,
    waits_ended: usize,
}

async fn emit_event(call: Call, Body(event): Body<Event>) -> Answer<Made<Emitted>> {
    let id = event.id.unwrap_or_else(|| Uuid::now_v7().to_string());
    let emitted = call.emit(&call.actor, NewEvent::new(event.r#type, event.data.into(), &id)).await??;
    Ok(Made { record: Emitted { id, waits_ended: emitted.waits_ended }, duplicate: emitted.duplicate })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    #[schemars(with = "Option<Id>")]
    cursor: Option<Uuid>,
    limit: Limit,
}

async fn list_decisions(call: Call, Query(which): Query<Which>) -> Answer<List<Ruling>> {
    Ok(call.decisions(&call.actor, which.cursor, page_size(which.limit)).await??.into())
}

// It is under a key, so that a request with no body cannot clear it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Policy {
    #[schemars(with = "shapes::Object")]
    policy: Value,
}

async fn get_policy(call: Call, (): ()) -> Answer<Policy> {
    Ok(Policy { policy: call.policy(&call.actor).await?? })
}

async fn set_policy(call: Call, Body(body): Body<Policy>) -> Answer<NoContent> {
    Ok(call.definitions().set_policy(&call.actor, body.policy).await?.map(|()| NoContent)?)
}

async fn list_triggers(call: Call, (): ()) -> Answer<List<StoredTrigger>> {
    Ok(List::from_iter(call.definitions().triggers(&call.actor).await??))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Triggers {
    /// Their runs start with the caller's scopes, even after the caller's own are revoked.
    triggers: Vec<Map<String, Value>>,
}

async fn set_triggers(call: Call, Body(body): Body<Triggers>) -> Answer<NoContent> {
    Ok(call.definitions().set_triggers(&call.actor, Value::from(body.triggers)).await?.map(|()| NoContent)?)
}
