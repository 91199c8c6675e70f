//! The storage of what may run: definitions, policy and snapshots.

use std::{collections::BTreeSet, sync::Arc};

use async_trait::async_trait;
use serde_json::Value;

use super::StoreError;
use crate::chore::Chore;
use crate::definition::{Definition, DefinitionState, Kind};
use crate::policy::{LaneLimits, Policy};
use crate::reader::Report;
use crate::trigger::StoredTrigger;
use crate::{DefinitionId, Digest, OrganizationId, Timestamp, snapshot::Frozen};

/// An organization's two counters of change. Both are zero until its first write.
///
/// A writer names the epochs that its reads saw, and the store refuses it if they have moved. That
/// is what lets a process cache definitions and policy and never act on a stale copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epochs {
    /// Moves with every [`Change`].
    pub definitions: i64,
    /// Moves with every [`Change`] that holds a policy or triggers.
    pub policy: i64,
}

/// One atomic write to an organization's definitions and policy.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// The epochs that the writer's reads saw.
    pub expected: Epochs,
    /// Definitions to insert or replace.
    pub put: Vec<Definition>,
    /// Drafts to delete.
    pub delete: Vec<DefinitionId>,
    /// A new policy document.
    pub policy: Option<Value>,
    /// A new list of triggers.
    pub triggers: Option<Vec<StoredTrigger>>,
    /// The first chore of each new schedule.
    pub chores: Vec<Chore>,
}

impl Change {
    /// The lane limits of the new policy, which a store keeps where claims can read them.
    pub fn lane_limits(&self) -> Option<LaneLimits> {
        Some(Policy::read(&Report::default().read(self.policy.as_ref()?))?.lane_limits)
    }

    /// The types of event that the new triggers listen for, which a store keeps where commits can read them.
    pub fn listens(&self) -> Option<BTreeSet<String>> {
        let types = self.triggers.as_ref()?.iter().filter_map(|it| it.config["event_type"].as_str());
        Some(types.map(String::from).collect())
    }

    /// The organization's epochs once this is written.
    pub fn next_epochs(&self) -> Epochs {
        let Epochs { definitions, policy } = self.expected;
        Epochs {
            definitions: definitions + 1,
            policy: policy + i64::from(self.policy.is_some() || self.triggers.is_some()),
        }
    }
}

/// A published definition that names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub struct Referrer {
    /// The definition that is named.
    pub target: DefinitionId,
    /// The definition that names it.
    pub id: DefinitionId,
    /// Whether that one is active.
    pub active: bool,
}

/// Which definitions to read. Every field that is set must match.
#[derive(Clone, Debug, Default)]
pub struct DefinitionFilter {
    /// Only those with one of these ids.
    pub ids: Option<Vec<DefinitionId>>,
    /// Only those with one of these names, which never hold a NUL.
    pub names: Option<Vec<String>>,
    /// Only this kind.
    pub kind: Option<Kind>,
    /// Only this state.
    pub state: Option<DefinitionState>,
    /// Only those that are bound to a capability.
    pub bound: bool,
    /// Only those after this creation time and id.
    pub after: Option<(Timestamp, DefinitionId)>,
    /// At most this many.
    pub limit: Option<usize>,
}

impl DefinitionFilter {
    /// Whether a definition passes, the limit aside.
    pub fn matches(&self, it: &Definition) -> bool {
        self.ids.as_ref().is_none_or(|ids| ids.contains(&it.id))
            && self.names.as_ref().is_none_or(|names| names.contains(&it.name))
            && self.kind.is_none_or(|kind| kind == it.kind)
            && self.state.is_none_or(|state| state == it.state())
            && (!self.bound || it.binding().is_some())
            && self.after.is_none_or(|after| (it.created_at, it.id) > after)
    }
}

/// Keeps definitions, policy and snapshots. No method reads or writes outside its organization.
#[async_trait]
pub trait DefinitionStore: Send + Sync + 'static {
    /// The organization's epochs, and the store's time.
    async fn epochs(&self, organization: OrganizationId) -> Result<(Epochs, Timestamp), StoreError>;

    /// The policy document and its epoch, read together. It is `{}` until one is written.
    async fn policy(&self, organization: OrganizationId) -> Result<(Value, i64), StoreError>;

    /// The triggers.
    async fn triggers(&self, organization: OrganizationId) -> Result<Vec<StoredTrigger>, StoreError>;

    /// The matching definitions, in order of creation time and then id.
    async fn definitions(
        &self,
        organization: OrganizationId,
        filter: &DefinitionFilter,
    ) -> Result<Vec<Definition>, StoreError>;

    /// Every published definition that names one of the targets, once for each, in any order.
    async fn referrers(
        &self,
        organization: OrganizationId,
        targets: &[DefinitionId],
    ) -> Result<Vec<Referrer>, StoreError>;

    /// Writes all of the change and moves the epochs, durably. If the epochs are not the expected
    /// ones it writes nothing and answers false, so changes to one organization are serial.
    async fn change(&self, organization: OrganizationId, change: &Change) -> Result<bool, StoreError>;

    /// Stores those of the snapshots and their event shapes that are new, atomically, and notes the time
    /// on all of them. Their definitions exist.
    async fn put_snapshots(
        &self,
        organization: OrganizationId,
        snapshots: &[Frozen],
    ) -> Result<(), StoreError>;

    /// The text of a snapshot, exactly as it was stored.
    async fn snapshot(
        &self,
        organization: OrganizationId,
        digest: Digest,
    ) -> Result<Option<Arc<str>>, StoreError>;
}
