//! Capabilities, and the workflows that serve them.

use agentic_runtime::core::definition::Contract;
use agentic_runtime::definitions::Unavailable;
use agentic_runtime::{DefinitionId, Scope, Scopes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::definitions::{Seen, Shown};
use crate::call::Call;
use crate::input::Body;
use crate::output::{Answer, List, records};
use crate::shapes::{self, Id, OneOf};
use crate::table::{GET, POST, Table};

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/capabilities", list_capabilities, &[], "List the host's capabilities");
    table.route(POST, "/definitions/{id}/bind", bind, &[409], "Bind a workflow to a contract, for good");
    table.route(
        POST,
        "/definitions/{id}/activate",
        activate,
        &[409],
        "Make a bound workflow serve its capability",
    );
    table.route(
        POST,
        "/definitions/{id}/deactivate",
        deactivate,
        &[],
        "Stop a workflow serving its capability",
    );
}

/// A capability as the organization has it now.
#[derive(Default, Serialize, JsonSchema)]
struct Capability {
    id: String,
    /// Why it cannot be started, in which case it has no executor and no contract.
    #[schemars(with = "Option<OneOf<Unavailable>>")]
    unavailable: Option<Unavailable>,
    #[schemars(with = "Option<Id>")]
    executor: Option<DefinitionId>,
    #[schemars(with = "Option<shapes::Contract>")]
    contract: Option<Contract>,
    #[schemars(with = "Vec<String>")]
    required_scopes: Scopes,
    /// Whether the caller may start it.
    authorized: bool,
}

records!(Capability);

async fn list_capabilities(call: Call, (): ()) -> Answer<List<Capability>> {
    call.require(Scope::RUN_START).or_else(|_| call.require(Scope::DEFINITION_READ))?;
    let all = call.definitions().capabilities(&call.actor).await?;
    Ok(List::from_iter(all.into_iter().map(|(id, found)| match found {
        Ok(it) => Capability {
            id,
            unavailable: None,
            executor: Some(it.executor),
            contract: Some(it.contract),
            required_scopes: it.required_scopes,
            authorized: it.authorized,
        },
        Err(why) => Capability { id, unavailable: Some(why), ..Capability::default() },
    })))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Bind {
    #[schemars(with = "shapes::Contract")]
    contract: Contract,
    expected_updated_at: String,
}

async fn bind(call: Call, (id, Body(body)): (DefinitionId, Body<Bind>)) -> Answer<Shown> {
    Ok(call.definitions().bind(&call.actor, id, &body.contract, &body.expected_updated_at).await??.into())
}

async fn activate(call: Call, (id, Body(seen)): (DefinitionId, Body<Seen>)) -> Answer<Shown> {
    Ok(call.definitions().activate(&call.actor, id, &seen.expected_updated_at).await??.into())
}

async fn deactivate(call: Call, id: DefinitionId) -> Answer<Shown> {
    Ok(call.definitions().deactivate(&call.actor, id).await??.into())
}
