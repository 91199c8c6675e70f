//! One operation's reads and writes, which land together or not at all.

use std::collections::{BTreeSet, HashSet};
use std::{sync::Arc, time::Duration};

use agentic_core::chore::Chore;
use agentic_core::definition::{Definition, Kind};
use agentic_core::store::{Change, DefinitionFilter, DefinitionStore, Epochs, Referrer, StoreError};
use agentic_core::trigger::StoredTrigger;
use agentic_core::{Actor, DefinitionId, OrganizationId, Scope, Timestamp};
use serde_json::Value;

use crate::graph::Graph;
use crate::{Definitions, Refusal};

/// Why an operation stopped, so that `?` serves for both kinds.
pub(crate) enum Stop<R = Refusal> {
    Refused(R),
    Fault(StoreError),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<R> From<StoreError> for Stop<R> {
    fn from(fault: StoreError) -> Self {
        Self::Fault(fault)
    }
}

/// Runs an operation on a fresh [`Staging`] until no other write to the organization overlaps it.
/// A macro, because a borrowing async closure cannot yet be declared `Send`.
macro_rules! transact {
    ($service:expr, $organization:expr, |$staging:ident| $body:expr) => {
        loop {
            let mut opened = $crate::staging::Staging::open($service, $organization).await?;
            let $staging = &mut opened;
            let outcome = async { $body }.await;
            if let Some(answer) = opened.close(outcome).await? {
                break Ok::<_, agentic_core::store::StoreError>(answer);
            }
        }
    };
}
pub(crate) use transact;

pub(crate) struct Staging<'s> {
    pub service: &'s Definitions,
    pub organization: OrganizationId,
    pub epochs: Epochs,
    pub now: Timestamp,
    /// What has been read, as it is stored.
    pub before: Graph,
    /// The same, with the staged writes.
    pub graph: Graph,
    pub policy: Option<Value>,
    pub triggers: Option<Vec<StoredTrigger>>,
    pub chores: Vec<Chore>,
    asked: HashSet<DefinitionId>,
    written: BTreeSet<DefinitionId>,
    deleted: Vec<DefinitionId>,
}

impl<'s> Staging<'s> {
    pub async fn open(service: &'s Definitions, organization: OrganizationId) -> Result<Self, StoreError> {
        let (epochs, now) = service.store.epochs(organization).await?;
        let (before, graph, policy, triggers, chores, asked, written, deleted) = Default::default();
        Ok(Self {
            service,
            organization,
            epochs,
            now,
            before,
            graph,
            policy,
            triggers,
            chores,
            asked,
            written,
            deleted,
        })
    }

    /// Writes what was staged. `None` means that another write came between, so start again.
    pub async fn close<T, R>(self, outcome: Result<T, Stop<R>>) -> Result<Option<Result<T, R>>, StoreError> {
        let answer = match outcome {
            Ok(value) => Ok(value),
            Err(Stop::Refused(refusal)) => Err(refusal),
            Err(Stop::Fault(fault)) => return Err(fault),
        };
        let store = self.store();
        let put: Vec<_> =
            self.written.iter().filter_map(|&id| Some(Definition::clone(self.graph.get(id)?))).collect();
        let Self { epochs: expected, deleted: delete, policy, triggers, chores, .. } = self;
        let settled = if answer.is_ok()
            && !(put.is_empty() && delete.is_empty() && policy.is_none() && triggers.is_none())
        {
            let change = Change { expected, put, delete, policy, triggers, chores };
            store.change(self.organization, &change).await?
        } else {
            store.epochs(self.organization).await?.0 == self.epochs
        };
        Ok(settled.then_some(answer))
    }

    pub fn store(&self) -> &'s dyn DefinitionStore {
        &*self.service.store
    }

    /// Reads definitions into the graph, and answers them with the staged writes applied.
    pub async fn find(&mut self, filter: DefinitionFilter) -> Result<Vec<Arc<Definition>>, StoreError> {
        let stored = self.store().definitions(self.organization, &filter).await?;
        let remember = |definition: Definition| match self.graph.get(definition.id) {
            Some(known) => known.clone(),
            None => self.graph.share(self.before.insert(definition)),
        };
        Ok(stored.into_iter().map(remember).collect())
    }

    /// Reads those of the definitions that are not yet in hand.
    pub async fn load(&mut self, ids: &[DefinitionId]) -> Result<(), StoreError> {
        let new = |id: &DefinitionId| self.graph.get(*id).is_none() && self.asked.insert(*id);
        let ids: Vec<_> = ids.iter().copied().filter(new).collect();
        if !ids.is_empty() {
            self.find(DefinitionFilter { ids: Some(ids), ..Default::default() }).await?;
        }
        Ok(())
    }

    /// Reads the definitions and all that they name, before or after the staged writes, with
    /// one query a level.
    pub async fn load_trees(&mut self, mut level: Vec<DefinitionId>) -> Result<(), StoreError> {
        let mut seen: HashSet<_> = level.iter().copied().collect();
        while !level.is_empty() {
            self.load(&level).await?;
            let loaded =
                level.iter().flat_map(|&id| self.graph.get(id).into_iter().chain(self.before.get(id)));
            level =
                loaded.flat_map(|it| it.referenced_ids()).copied().filter(|&id| seen.insert(id)).collect();
        }
        Ok(())
    }

    /// The definitions that have these names. A name never identifies one that a manifest manages.
    pub async fn named(&mut self, mut names: Vec<String>) -> Result<Vec<Arc<Definition>>, StoreError> {
        names.retain(|name| !name.contains('\0'));
        let mut found = self.find(DefinitionFilter { names: Some(names), ..Default::default() }).await?;
        found.retain(|definition| !definition.managed);
        Ok(found)
    }

    pub async fn referrers(&self, targets: &[DefinitionId]) -> Result<Vec<Referrer>, StoreError> {
        if targets.is_empty() {
            Ok(Vec::new())
        } else {
            self.store().referrers(self.organization, targets).await
        }
    }

    pub async fn get(&mut self, id: DefinitionId) -> Result<Definition, Stop> {
        self.load(&[id]).await?;
        Ok(Definition::clone(self.graph.get(id).ok_or(Refusal::NotFound)?))
    }

    /// A definition that the actor may write.
    pub async fn get_writable(&mut self, id: DefinitionId, actor: &Actor) -> Result<Definition, Stop> {
        let definition = self.get(id).await?;
        authorize(actor)?;
        if definition.managed { Err(Refusal::Forbidden.into()) } else { Ok(definition) }
    }

    /// A new draft, not yet staged.
    pub fn draft(&self, kind: Kind, name: &str, config: Value) -> Definition {
        Definition {
            id: DefinitionId((self.service.new_id)()),
            organization_id: self.organization,
            kind,
            name: name.to_owned(),
            source_definition_id: None,
            managed: false,
            draft_config: config,
            published: None,
            created_at: self.now,
            updated_at: self.now,
        }
    }

    /// Stages a write. The token always moves, even if the clock has not.
    pub fn put(&mut self, mut definition: Definition) -> Definition {
        let next = self.before.get(definition.id).map(|stored| stored.updated_at + Duration::from_micros(1));
        definition.updated_at = next.map_or(self.now, |next| next.max(self.now));
        self.written.insert(definition.id);
        self.graph.insert(definition.clone());
        definition
    }

    pub fn delete(&mut self, id: DefinitionId) {
        self.deleted.push(id);
    }
}

/// One scope guards every write, drafts included: a draft is what the next publish makes runnable.
pub(crate) fn authorize(actor: &Actor) -> Result<(), Refusal> {
    actor.scopes.allow(Scope::DEFINITION_PUBLISH).ok_or(Refusal::Forbidden)
}

/// Any spelling of the same microsecond is the same token.
pub(crate) fn check_token(definition: &Definition, token: &str) -> Result<(), Refusal> {
    (token.parse() == Ok(definition.updated_at)).ok_or(Refusal::Stale)
}
