//! Choosing the definition that a start names, and freezing its whole tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentic_core::definition::{Contract, Definition, DefinitionState, Kind};
use agentic_core::snapshot::{Frozen, Snapshot};
use agentic_core::store::{Epochs, StoreError};
use agentic_core::{DefinitionId, Digest, OrganizationId, limits};

use crate::prove::{Parsed, Prover, too_large};
use crate::staging::{Staging, Stop, transact};
use crate::{Definitions, Unavailable};

/// How a start names what it runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// A definition's id.
    Id(DefinitionId),
    /// The name of exactly one published definition.
    Name(String),
    /// Whichever workflow serves this capability now.
    Capability(String),
}

impl From<DefinitionId> for Selector {
    fn from(id: DefinitionId) -> Self {
        Self::Id(id)
    }
}

/// Text that is a UUID is an id, and any other is a name.
impl From<&str> for Selector {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Name(text.to_owned()), Self::Id)
    }
}

/// Why a definition cannot be frozen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unrunnable {
    /// The organization has no such definition.
    NotFound,
    /// Several published definitions have the name.
    Ambiguous,
    /// It is a draft, disabled, or a skill.
    NotPublished(String),
    /// One snapshot of its tree is over [`limits::SNAPSHOT_BYTES`]. A snapshot is never cut.
    TooLarge(String),
    /// This process lacks something that it was published with.
    Unbuildable(String),
    /// No workflow serves the capability.
    Unavailable(Unavailable),
}

/// A definition and all that it reaches, frozen at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrozenTree {
    /// The organization's epochs at that moment.
    pub epochs: Epochs,
    /// The definition itself.
    pub root: Snapshot,
    /// The hash of `root`.
    pub digest: Digest,
    /// The stored form of every snapshot of the tree, `root` included.
    pub snapshots: Vec<Frozen>,
    /// The contract that the definition is bound to.
    pub contract: Option<Contract>,
}

impl Definitions {
    /// Freezes a definition with its whole dependency tree, so that no later publish reaches a run
    /// of it or any of that run's children. It writes nothing.
    pub async fn freeze(
        &self,
        organization: OrganizationId,
        selector: &Selector,
    ) -> Result<Result<FrozenTree, Unrunnable>, StoreError> {
        transact!(self, organization, |staging| {
            let definition = staging.select(selector).await?;
            staging.load_trees(vec![definition.id]).await?;
            let (mut prover, mut frozen) = (Prover::new(&staging.graph, &self.registry), BTreeMap::new());
            let root =
                prover.freeze(definition.id, limits::WORKFLOW_DEPTH, &mut frozen).map_err(Stop::Refused)?;
            Ok(FrozenTree {
                epochs: staging.epochs,
                digest: frozen[&definition.id].digest,
                root,
                snapshots: frozen.into_values().collect(),
                contract: definition.binding().map(|binding| binding.contract.clone()),
            })
        })
    }
}

impl Staging<'_> {
    async fn select(&mut self, selector: &Selector) -> Result<Arc<Definition>, Stop<Unrunnable>> {
        let mut found = match selector {
            _ if self.organization == OrganizationId::PLATFORM => Vec::new(),
            Selector::Name(name) => self.named(vec![name.clone()]).await?,
            Selector::Id(id) => {
                self.load(&[*id]).await?;
                self.graph.get(*id).cloned().into_iter().collect()
            }
            Selector::Capability(id) => {
                vec![self.executor(id).await?.map_err(|why| Stop::Refused(Unrunnable::Unavailable(why)))?]
            }
        };
        if found.iter().any(|definition| definition.published.is_some()) {
            found.retain(|definition| definition.published.is_some());
        }
        let not_published =
            |it: &Definition, why| Unrunnable::NotPublished(format!("`{}` is {why}", it.name));
        Err(Stop::Refused(match found.as_slice() {
            [] => Unrunnable::NotFound,
            [it, ..] if it.state() == DefinitionState::Draft => not_published(it, "a draft"),
            [it] if it.kind == Kind::Skill => not_published(it, "a skill, which never runs alone"),
            [it] if !it.is_active() => not_published(it, "disabled"),
            [it] => return Ok(it.clone()),
            _ => Unrunnable::Ambiguous,
        }))
    }
}

impl Prover<'_> {
    /// Freezes the children first, since a parent names them by hash.
    fn freeze(
        &mut self,
        id: DefinitionId,
        levels_below: usize,
        frozen: &mut BTreeMap<DefinitionId, Frozen>,
    ) -> Result<Snapshot, Unrunnable> {
        let graph = self.graph;
        let definition =
            graph.get(id).ok_or_else(|| Unrunnable::Unbuildable(format!("definition {id} is gone")))?;
        let unbuildable =
            |why| Unrunnable::Unbuildable(format!("`{}` cannot be frozen: {why}", definition.name));
        if definition.kind == Kind::Workflow {
            let below =
                levels_below.checked_sub(1).ok_or_else(|| unbuildable("workflows nest too deep".into()))?;
            for &child in definition.referenced_ids() {
                if !frozen.contains_key(&child) {
                    self.freeze(child, below, frozen)?;
                }
            }
        }
        let snapshot = self.snapshot(definition, |child| frozen[&child].digest).map_err(unbuildable)?;
        let stored = snapshot.freeze(match &self.read(id).parsed {
            Parsed::Workflow(workflow) => workflow.event_shapes(),
            _ => Vec::new(),
        });
        if let Some(why) = too_large(stored.text.len()) {
            return Err(Unrunnable::TooLarge(format!("`{}`: {why}", definition.name)));
        }
        frozen.insert(id, stored);
        Ok(snapshot)
    }
}
