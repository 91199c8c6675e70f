//! The stored form of an agent, a workflow or a skill.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{DefinitionId, OrganizationId, Scopes, Timestamp, words};

words! {
    /// What a definition describes.
    pub enum Kind {
        /// A model with instructions and tools.
        Agent = "agent",
        /// A tree of nodes.
        Workflow = "workflow",
        /// Instructions that agents share. It never runs alone.
        Skill = "skill",
    }
}

words! {
    /// Where a definition is in its life.
    pub enum DefinitionState {
        /// Never published.
        Draft = "draft",
        /// Published, and open to new runs.
        Active = "active",
        /// Published, and closed to new runs.
        Disabled = "disabled",
    }
}

words! {
    /// Whose a definition is.
    pub enum Origin {
        /// A template, which organizations fork.
        Platform = "platform",
        /// An organization's own.
        Custom = "custom",
    }
}

/// The keys of a workflow's published configuration that publishing derives.
pub const DERIVED_KEYS: [&str; 2] = ["required_scopes", "declared_scopes"];

/// A definition's record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its identity.
    pub id: DefinitionId,
    /// Its owner, which for a template is [`OrganizationId::PLATFORM`].
    pub organization_id: OrganizationId,
    /// What it describes.
    pub kind: Kind,
    /// A label, which need not be unique.
    pub name: String,
    /// The definition that it was forked from.
    pub source_definition_id: Option<DefinitionId>,
    /// Whether a capability's manifest installed it, which makes it read-only to its organization.
    pub managed: bool,
    /// The editable copy.
    pub draft_config: Value,
    /// What runs. A draft has none.
    pub published: Option<Published>,
    /// When it was created.
    pub created_at: Timestamp,
    /// When it last changed. Every write moves it.
    pub updated_at: Timestamp,
}

/// The published side of a definition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// The proved configuration, with a workflow's [`DERIVED_KEYS`].
    pub config: Value,
    /// When it was last published.
    pub at: Timestamp,
    /// The definitions that the configuration names, in order of id.
    pub referenced_ids: Vec<DefinitionId>,
    /// Whether new runs may start.
    pub enabled: bool,
    /// The capability that it can serve.
    pub binding: Option<Binding>,
}

/// A workflow's tie to a capability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// What callers rely on. It never changes once attached.
    pub contract: Contract,
    /// Whether this workflow is the one that serves the capability now.
    pub active: bool,
}

/// The public face of a capability, at one version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contract {
    /// One of the ids that the host registered.
    pub capability_id: String,
    /// A positive number. One version has one pair of schemas.
    #[serde(deserialize_with = "crate::json::whole")]
    pub contract_version: u32,
    /// A name to show.
    pub name: String,
    /// What it does.
    pub description: String,
    /// A closed object schema of the input.
    pub input_schema: Value,
    /// A closed object schema of the output.
    pub output_schema: Value,
}

/// Which capability a run or a snapshot serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CapabilityVersion {
    /// The capability.
    pub capability_id: String,
    /// The version of its contract.
    pub contract_version: u32,
}

impl Definition {
    /// Where it is in its life.
    pub fn state(&self) -> DefinitionState {
        match &self.published {
            None => DefinitionState::Draft,
            Some(published) if published.enabled => DefinitionState::Active,
            Some(_) => DefinitionState::Disabled,
        }
    }

    /// Whether it is published and enabled.
    pub fn is_active(&self) -> bool {
        self.state() == DefinitionState::Active
    }

    /// Whose it is.
    pub fn origin(&self) -> Origin {
        if self.organization_id == OrganizationId::PLATFORM { Origin::Platform } else { Origin::Custom }
    }

    /// The token to send back as `expected_updated_at`. Treat it as opaque: a client that rounds
    /// it to milliseconds makes every write stale.
    pub fn token(&self) -> String {
        self.updated_at.to_string()
    }

    /// Its tie to a capability.
    pub fn binding(&self) -> Option<&Binding> {
        self.published.as_ref()?.binding.as_ref()
    }

    /// The definitions that its published configuration names.
    pub fn referenced_ids(&self) -> &[DefinitionId] {
        self.published.as_ref().map_or(&[], |published| &published.referenced_ids)
    }

    /// Whether the draft holds work that has not been published.
    pub fn has_unpublished_changes(&self) -> bool {
        self.published.as_ref().is_none_or(|it| authored(&it.config) != authored(&self.draft_config))
    }
}

impl Published {
    /// A workflow's stored required and declared scopes, if they can be read.
    pub fn scopes(&self) -> Option<(Scopes, Scopes)> {
        let [required, declared] = DERIVED_KEYS.map(|key| Scopes::deserialize(self.config.get(key)?).ok());
        required.zip(declared)
    }
}

/// A configuration without its [`DERIVED_KEYS`].
pub fn authored(config: &Value) -> Value {
    let mut config = config.clone();
    if let Some(map) = config.as_object_mut() {
        map.retain(|key, _| !DERIVED_KEYS.contains(&key.as_str()));
    }
    config
}
