//! What belongs to the organization as a whole: its events, its spending and its policy.

use agentic_runtime::core::funds::{Account, Balance};
use agentic_runtime::core::policy::Ruling;
use agentic_runtime::{Identity, Money, NewEvent, OrganizationId, Scopes, Timestamp};
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::call::Call;
use crate::input::{Body, Limit, Query, Within, page_size};
use crate::output::{Answer, List, Made, NoContent, records};
use crate::shapes::{self, Cents, Id};
use crate::table::{GET, POST, PUT, Table};

const DAY_MICROS: i64 = 24 * 3600 * 1_000_000;

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/me", get_caller, &[], "Read who the caller is");
    table.route(POST, "/events", emit_event, &[], "Publish an event");
    table.route(GET, "/spend", get_spend, &[], "Read each day's spend, and the day cap");
    table.route(GET, "/decisions", list_decisions, &[], "List what the policy decided, newest first");
    table.route(GET, "/policy", get_policy, &[], "Read the policy");
    table.route(PUT, "/policy", set_policy, &[], "Replace the policy");
}

records!(Caller, Emitted, Spend, Policy);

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
struct Days {
    /// How many UTC days, ending with today. It is 30 when absent.
    days: Option<Within<1, 366>>,
}

#[derive(Serialize, JsonSchema)]
struct Spend {
    #[schemars(with = "Option<Cents>")]
    day_cap_cents: Option<Money>,
    /// Oldest first.
    days: Vec<DaySpend>,
}

#[derive(Serialize, JsonSchema)]
struct DaySpend {
    #[schemars(extend("format" = "date"))]
    day: String,
    #[schemars(with = "Cents")]
    spent_cents: Money,
    /// The worst case of calls in flight.
    #[schemars(with = "Cents")]
    reserved_cents: Money,
}

async fn get_spend(call: Call, Query(Days { days }): Query<Days>) -> Answer<Spend> {
    let (day_cap_cents, now) = (call.day_cap(&call.actor).await??, call.now());
    let call = &call;
    let day = |ago: u32| async move {
        let at = Timestamp::from_micros(now.micros() - i64::from(ago) * DAY_MICROS);
        let Balance { spent, reserved } = call.usage(&call.actor, at).await??;
        Answer::Ok(DaySpend {
            day: Account::day_of(at).to_string(),
            spent_cents: spent,
            reserved_cents: reserved,
        })
    };
    Ok(Spend { day_cap_cents, days: try_join_all((0..days.map_or(30, |it| it.0)).rev().map(day)).await? })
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
