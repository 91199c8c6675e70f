//! A definition as a run sees it: frozen, and stored once by the hash of its content.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::definition::{CapabilityVersion, Kind};
use crate::event::Shape;
use crate::language::{ContextPolicy, ModelChoice};
use crate::registry::SideEffects;
use crate::{Ceilings, DefinitionId, Digest, Scopes, json::canonical};

/// Everything about one definition that stays fixed for the life of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// The definition.
    pub definition_id: DefinitionId,
    /// Its name.
    pub name: String,
    /// The capability that it is bound to.
    pub capability: Option<CapabilityVersion>,
    /// Its bounds, before policy caps them.
    pub ceilings: Ceilings,
    /// The scopes without which a start is denied.
    pub required_scopes: Scopes,
    /// The scopes that its whole tree may use.
    pub declared_scopes: Scopes,
    /// What it does.
    pub body: Body,
}

/// The part of a snapshot that depends on its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Body {
    /// A workflow.
    Workflow {
        /// Its `root`, `result`, `input_schema` and `cancel_on`, as published.
        config: Value,
        /// The snapshot of each definition that its nodes name.
        children: BTreeMap<DefinitionId, Digest>,
    },
    /// An agent.
    Agent {
        /// Its model, with the host's defaults filled in.
        model: ModelChoice,
        /// Its instructions, followed by its skills.
        instructions: String,
        /// Its own tools, as the model sees them.
        tools: Vec<ToolContract>,
        /// What it is told at the start.
        context_policy: ContextPolicy,
        /// The shape of its answer.
        output_schema: Option<Value>,
    },
}

/// A tool as a model sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolContract {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// Its arguments.
    pub input_schema: Value,
    /// What it does to the world.
    pub side_effects: SideEffects,
}

/// A snapshot in its stored form.
#[derive(Clone, Debug, PartialEq)]
pub struct Frozen {
    /// The SHA-256 of `text`.
    pub digest: Digest,
    /// The definition.
    pub definition_id: DefinitionId,
    /// Its kind.
    pub kind: Kind,
    /// The snapshot as canonical JSON.
    pub text: Arc<str>,
    /// How it matches events.
    pub shapes: Vec<Shape>,
}

impl Snapshot {
    /// The kind of its definition.
    pub fn kind(&self) -> Kind {
        match self.body {
            Body::Workflow { .. } => Kind::Workflow,
            Body::Agent { .. } => Kind::Agent,
        }
    }

    /// Its stored form.
    pub fn freeze(&self, shapes: Vec<Shape>) -> Frozen {
        let text = canonical(json!(self));
        Frozen {
            digest: Digest::of(&text),
            definition_id: self.definition_id,
            kind: self.kind(),
            text: text.into(),
            shapes,
        }
    }
}
