//! Erasing trees, down to a tombstone for each run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::ledger::{Ledger, lock};
use crate::chore::{Chore, Task};
use crate::run::RunKey;
use crate::store::{Lock, RunStore, StoreError};
use crate::{OrganizationId, RunId};

/// How long until a worker looks again at a tree that could not be erased.
const RETRY: Duration = Duration::from_secs(2);

/// What a purge did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Purged {
    /// How many runs it erased.
    pub runs: usize,
    /// How many trees still had a call in flight. A worker erases each once that has settled.
    pub pending_trees: usize,
}

impl std::ops::AddAssign for Purged {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.pending_trees += other.pending_trees;
    }
}

/// Erases the trees of roots that have ended. One in which a worker has yet to settle a call gets a
/// chore instead, since that call's result and its reservation both need the journal.
pub async fn purge(
    store: &(impl RunStore + ?Sized),
    organization: OrganizationId,
    roots: &[RunId],
) -> Result<Purged, StoreError> {
    let (mut session, key) = (store.begin().await?, |id| RunKey { organization, id });
    lock(&mut *session, roots.iter().map(|&root| Lock::Tree(root)).collect()).await?;
    let mut trees: BTreeMap<_, _> = roots.iter().map(|&root| (root, vec![key(root)])).collect();
    for (root, id) in session.descendants(organization, roots).await? {
        trees.entry(root).or_default().push(key(id));
    }
    let mut ledger =
        Ledger::open(&mut *session, trees.values().flatten().copied().collect::<BTreeSet<_>>()).await?;
    let mut purged = Purged::default();
    for (root, tree) in trees {
        let chore = Chore::new(organization, Task::Purge(root), ledger.now + RETRY);
        let busy = |&key: &RunKey| {
            ledger.slot(key).is_some_and(|slot| slot.is_live() || slot.leased_until.or(slot.due_at).is_some())
        };
        if tree.iter().any(busy) {
            ledger.writes.chores.push(chore);
            purged.pending_trees += 1;
            continue;
        }
        ledger.writes.done.push(chore.id);
        for key in tree {
            if let Some(slot) = ledger.slot(key) {
                let ending = slot.lifecycle.erased();
                ledger.writes.erased.push((key, ending));
                purged.runs += 1;
            }
        }
    }
    ledger.save(None).await?;
    session.commit().await?;
    Ok(purged)
}
