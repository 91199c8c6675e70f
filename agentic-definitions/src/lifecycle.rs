//! Drafts, and the moves between draft, active and disabled.

use agentic_core::definition::{Definition, DefinitionState, Kind, Origin};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::reader::Report;
use agentic_core::store::{DefinitionFilter, Page, StoreError};
use agentic_core::{Actor, DefinitionId, OrganizationId, Timestamp};
use serde_json::{Value, json};

use crate::document::check_limits;
use crate::prove::Prover;
use crate::staging::{Staging, Stop, authorize, check_token, transact};
use crate::{Answer, Definitions, Refusal};

/// A draft as saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The definition, with its new token.
    pub definition: Definition,
    /// What a publish would find wrong with it. A draft saves all the same.
    pub diagnostics: Vec<Diagnostic>,
}

/// Which definitions to list.
#[derive(Clone, Debug, Default)]
pub struct ListQuery {
    /// Only this kind.
    pub kind: Option<Kind>,
    /// Only templates, or only the organization's own.
    pub origin: Option<Origin>,
    /// Only this state.
    pub state: Option<DefinitionState>,
    /// The `next` of the page before.
    pub after: Option<(Timestamp, DefinitionId)>,
}

impl Definitions {
    /// One of the organization's definitions, or an active template.
    pub async fn get(&self, actor: &Actor, id: DefinitionId) -> Result<Option<Definition>, StoreError> {
        let filter = DefinitionFilter { ids: Some(vec![id]), ..Default::default() };
        Ok(self.visible(actor.organization, None, filter).await?.pop())
    }

    /// A page of the organization's definitions and the active templates, oldest first.
    pub async fn list(
        &self,
        actor: &Actor,
        query: &ListQuery,
        limit: usize,
    ) -> Result<Page<Definition, (Timestamp, DefinitionId)>, StoreError> {
        let ListQuery { kind, origin, state, after } = *query;
        let size = Page::<(), ()>::size(limit);
        let filter = DefinitionFilter { kind, state, after, limit: Some(size + 1), ..Default::default() };
        let mut found = self.visible(actor.organization, origin, filter).await?;
        found.sort_by_key(|definition| (definition.created_at, definition.id));
        Ok(Page::cut(found, size, |last| (last.created_at, last.id)))
    }

    async fn visible(
        &self,
        organization: OrganizationId,
        origin: Option<Origin>,
        filter: DefinitionFilter,
    ) -> Result<Vec<Definition>, StoreError> {
        let own = if organization == OrganizationId::PLATFORM { Origin::Platform } else { Origin::Custom };
        let mut found = Vec::new();
        if origin.is_none_or(|origin| origin == own) {
            found = self.store.definitions(organization, &filter).await?;
        }
        let active = DefinitionState::Active;
        if own == Origin::Custom && origin != Some(own) && filter.state.is_none_or(|state| state == active) {
            let templates = DefinitionFilter { state: Some(active), ..filter };
            let mut templates = self.store.definitions(OrganizationId::PLATFORM, &templates).await?;
            // Unpublished work on a template is the platform's own.
            for template in &mut templates {
                template.draft_config =
                    template.published.as_ref().map(|it| it.config.clone()).unwrap_or_default();
            }
            found.append(&mut templates);
        }
        Ok(found)
    }

    /// Creates a draft. Its configuration may be any mapping: nothing is proved until it publishes.
    pub async fn create_draft(
        &self,
        actor: &Actor,
        kind: Kind,
        name: &str,
        config: Value,
    ) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            authorize(actor)?;
            Report::strict(&json!({ "name": name }), |it| it.entries()?.required("name")?.name().map(drop))
                .map_err(Refusal::Invalid)?;
            check_config(&config)?;
            Ok::<_, Stop>(staging.put(staging.draft(kind, name, config.clone())))
        })
    }

    /// Replaces each top-level key that the patch names, whole, and removes those that it sets to null.
    pub async fn update_draft(
        &self,
        actor: &Actor,
        id: DefinitionId,
        patch: Value,
        expected_updated_at: &str,
    ) -> Answer<Saved> {
        transact!(self, actor.organization, |staging| {
            let mut definition = staging.get_writable(id, actor).await?;
            check_config(&patch)?;
            let keys = patch.as_object().filter(|keys| !keys.is_empty()).ok_or_else(|| {
                Refusal::Invalid(vec![Diagnostic::new(
                    Code::InvalidValue,
                    &Path::ROOT,
                    "the patch names no key",
                )])
            })?;
            if let Some(config) = definition.draft_config.as_object_mut() {
                config.extend(keys.clone());
                config.retain(|key, _| !keys.get(key).is_some_and(Value::is_null));
            }
            check_config(&definition.draft_config)?;
            check_token(&definition, expected_updated_at)?;
            let definition = staging.put(definition);
            Ok::<_, Stop>(Saved { diagnostics: staging.try_draft(&definition).await?, definition })
        })
    }

    /// What a publish would find wrong with the draft itself. It writes nothing.
    pub async fn validate_draft(&self, actor: &Actor, id: DefinitionId) -> Answer<Vec<Diagnostic>> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get(id).await?;
            Ok::<_, Stop>(staging.try_draft(&definition).await?)
        })
    }

    /// Deletes a definition that has never been published.
    pub async fn delete_draft(&self, actor: &Actor, id: DefinitionId) -> Answer<()> {
        transact!(
            self,
            actor.organization,
            |staging| match staging.get_writable(id, actor).await?.published {
                Some(_) => Err(Stop::from(Refusal::NotADraft)),
                None => {
                    staging.delete(id);
                    Ok(())
                }
            }
        )
    }

    /// Refuses new runs of a definition. Runs under way go on. It takes no token, because it is
    /// the emergency switch.
    pub async fn disable(&self, actor: &Actor, id: DefinitionId) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get_writable(id, actor).await?;
            staging.set_enabled(definition, false).await
        })
    }

    /// Proves a disabled definition again, as it is stored, and returns it to service.
    pub async fn enable(&self, actor: &Actor, id: DefinitionId) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get_writable(id, actor).await?;
            staging.set_enabled(definition, true).await
        })
    }
}

impl Staging<'_> {
    pub async fn set_enabled(
        &mut self,
        mut definition: Definition,
        enabled: bool,
    ) -> Result<Definition, Stop> {
        let id = definition.id;
        let published = definition.published.as_mut().ok_or(Refusal::NotPublished)?;
        if std::mem::replace(&mut published.enabled, enabled) == enabled {
            return Ok(definition);
        }
        if let Some(binding) = &mut published.binding {
            binding.active = false;
        }
        let definition = self.put(definition);
        if enabled {
            self.prove_stored(id).await?;
        } else if let Some(user) = self.referrers(&[id]).await?.iter().filter(|it| it.active).min() {
            return Err(Refusal::DefinitionInUse { by: user.id, name: self.get(user.id).await?.name }.into());
        }
        Ok(definition)
    }

    /// Proves a published definition as it stands, its derived scopes included.
    pub async fn prove_stored(&mut self, id: DefinitionId) -> Result<(), Stop> {
        self.load_trees(vec![id]).await?;
        Ok(Refusal::unless_clean(Prover::new(&self.graph, &self.service.registry).prove(id))?)
    }
}

fn check_config(config: &Value) -> Result<(), Refusal> {
    check_limits(config).map_err(|diagnostic| Refusal::Invalid(vec![diagnostic]))?;
    Report::strict(config, |it| it.entries().map(drop)).map_err(Refusal::Invalid)
}
