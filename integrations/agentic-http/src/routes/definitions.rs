//! Definitions, from draft to disabled.

use agentic_runtime::core::definition::{Definition, DefinitionState, Kind, Origin};
use agentic_runtime::core::diagnostic::Diagnostic;
use agentic_runtime::definitions::{Applied, ListQuery, Referrers, Refusal, Settings};
use agentic_runtime::{DefinitionId, Document, Page, Scope, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Problem;
use crate::call::Call;
use crate::input::{Body, Limit, Query, page_size};
use crate::output::{Answer, List, Made, NoContent, records};
use crate::shapes::{self, Id, OneOf};
use crate::table::{DELETE, GET, PATCH, POST, Table};

pub(super) fn add(table: &mut Table) {
    table.route(GET, "/definitions", list_definitions, &[], "List definitions and templates, oldest first");
    table.route(POST, "/definitions", create_draft, &[], "Create a draft");
    table.route(POST, "/apply", apply, &[409], "Publish documents by name, all or none");
    table.route(POST, "/publish", publish_drafts, &[404, 409], "Publish several drafts as one");
    table.route(
        GET,
        "/definitions/{id}",
        get_definition,
        &[],
        "Read a definition, with the mistakes in its draft",
    );
    table.route(
        DELETE,
        "/definitions/{id}",
        delete_draft,
        &[409],
        "Delete a definition that was never published",
    );
    table.route(PATCH, "/definitions/{id}/draft", update_draft, &[409], "Change a draft");
    table.route(POST, "/definitions/{id}/publish", publish, &[409], "Prove a draft and publish it");
    table.route(POST, "/definitions/{id}/disable", disable, &[409], "Refuse new runs");
    table.route(POST, "/definitions/{id}/enable", enable, &[409, 422], "Return a definition to service");
    table.route(
        POST,
        "/definitions/{id}/fork",
        fork,
        &[409, 422],
        "Copy a definition or a template into drafts",
    );
}

/// A definition, with what its record implies.
#[derive(Serialize)]
pub(super) struct Shown {
    #[serde(flatten)]
    definition: Definition,
    state: DefinitionState,
    origin: Origin,
    has_unpublished_changes: bool,
    expected_updated_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnostics: Option<Vec<Diagnostic>>,
}

records!(Shown as shapes::Definition);

impl From<Definition> for Shown {
    fn from(definition: Definition) -> Self {
        Self {
            state: definition.state(),
            origin: definition.origin(),
            has_unpublished_changes: definition.has_unpublished_changes(),
            expected_updated_at: definition.token(),
            diagnostics: None,
            definition,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    #[schemars(with = "Option<OneOf<Kind>>")]
    kind: Option<Kind>,
    #[schemars(with = "Option<OneOf<Origin>>")]
    origin: Option<Origin>,
    #[schemars(with = "Option<OneOf<DefinitionState>>")]
    state: Option<DefinitionState>,
    /// Give each the mistakes in its draft.
    #[serde(default)]
    diagnostics: bool,
    #[schemars(pattern("^[0-9]{1,18}_[0-9a-f]{32}$"))]
    cursor: Option<String>,
    limit: Limit,
}

async fn list_definitions(call: Call, Query(which): Query<Which>) -> Answer<List<Shown>> {
    call.require(Scope::DEFINITION_READ)?;
    let Which { kind, origin, state, diagnostics, cursor, limit } = which;
    let read = |cursor: String| {
        let (micros, id) = cursor.split_once('_')?;
        Some((Timestamp::from_micros(micros.parse().ok()?), id.parse().ok()?))
    };
    let unknown = || Problem::malformed("the cursor is not the `next` of a page of this list");
    let after = cursor.map(|cursor| read(cursor).ok_or_else(unknown)).transpose()?;
    let query = ListQuery { kind, origin, state, after };
    let Page { items, next } = call.definitions().list(&call.actor, &query, page_size(limit)).await?;
    let next = next.map(|(at, id)| format!("{}_{}", at.micros(), id.0.simple()));
    let mut shown = Vec::new();
    for definition in items {
        shown.push(if diagnostics { diagnosed(&call, definition).await? } else { definition.into() });
    }
    Ok(Page { items: shown, next }.into())
}

async fn diagnosed(call: &Call, definition: Definition) -> Answer<Shown> {
    // A template's draft is not the organization's to prove.
    let diagnostics = call.definitions().validate_draft(&call.actor, definition.id).await?.ok();
    Ok(Shown { diagnostics, ..definition.into() })
}

async fn get_definition(call: Call, id: DefinitionId) -> Answer<Shown> {
    call.require(Scope::DEFINITION_READ)?;
    diagnosed(&call, call.definitions().get(&call.actor, id).await?.ok_or(Refusal::NotFound)?).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewDraft {
    #[schemars(with = "OneOf<Kind>")]
    kind: Kind,
    name: String,
    /// Nothing in it is proved until it publishes.
    #[serde(default)]
    config: Map<String, Value>,
}

async fn create_draft(call: Call, Body(body): Body<NewDraft>) -> Answer<Made<Shown, false>> {
    let draft =
        call.definitions().create_draft(&call.actor, body.kind, &body.name, body.config.into()).await??;
    Ok(Made { record: draft.into(), duplicate: false })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DraftChange {
    /// Each top-level key replaces the draft's, whole. Null removes it.
    config: Map<String, Value>,
    expected_updated_at: String,
}

async fn update_draft(call: Call, (id, Body(body)): (DefinitionId, Body<DraftChange>)) -> Answer<Shown> {
    let saved = call
        .definitions()
        .update_draft(&call.actor, id, body.config.into(), &body.expected_updated_at)
        .await??;
    Ok(Shown { diagnostics: Some(saved.diagnostics), ..saved.definition.into() })
}

async fn delete_draft(call: Call, id: DefinitionId) -> Answer<NoContent> {
    Ok(call.definitions().delete_draft(&call.actor, id).await?.map(|()| NoContent)?)
}

/// Proof that the caller has seen the definition as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Seen {
    pub expected_updated_at: String,
}

async fn publish(call: Call, (id, Body(seen)): (DefinitionId, Body<Seen>)) -> Answer<Shown> {
    Ok(call.definitions().publish(&call.actor, id, &seen.expected_updated_at).await??.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SeenDraft {
    #[schemars(with = "Id")]
    id: DefinitionId,
    expected_updated_at: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Drafts {
    drafts: Vec<SeenDraft>,
    /// Store the new scopes of the workflows that name them, rather than refuse.
    #[serde(default)]
    refresh_scopes: bool,
}

async fn publish_drafts(call: Call, Body(body): Body<Drafts>) -> Answer<List<Shown>> {
    let drafts = Vec::from_iter(body.drafts.iter().map(|it| (it.id, it.expected_updated_at.as_str())));
    let referrers = if body.refresh_scopes { Referrers::RefreshScopes } else { Referrers::Keep };
    Ok(call
        .definitions()
        .publish_all(&call.actor, &drafts, referrers)
        .await??
        .into_iter()
        .map(Shown::from)
        .collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Documents {
    /// Each holds `kind`, `name` and that kind's configuration, as a definition file does.
    definitions: Vec<Map<String, Value>>,
    /// Replaces the policy in the same change.
    policy: Option<Map<String, Value>>,
    /// Replaces the triggers in the same change.
    triggers: Option<Vec<Map<String, Value>>>,
}

async fn apply(call: Call, Body(body): Body<Documents>) -> Answer<List<Applied>> {
    let documents = Vec::from_iter(body.definitions.into_iter().map(|it| Document::from(Value::from(it))));
    let (policy, triggers) = (body.policy.map(Value::from), body.triggers.map(Value::from));
    let settings = Settings { policy: policy.as_ref(), triggers: triggers.as_ref() };
    Ok(List::from_iter(call.definitions().apply_with(&call.actor, &documents, settings).await??))
}

async fn disable(call: Call, id: DefinitionId) -> Answer<Shown> {
    Ok(call.definitions().disable(&call.actor, id).await??.into())
}

async fn enable(call: Call, id: DefinitionId) -> Answer<Shown> {
    Ok(call.definitions().enable(&call.actor, id).await??.into())
}

async fn fork(call: Call, id: DefinitionId) -> Answer<Made<List<Shown>, false>> {
    let copies = call.definitions().fork(&call.actor, id).await??;
    Ok(Made { record: copies.into_iter().map(Shown::from).collect(), duplicate: false })
}
