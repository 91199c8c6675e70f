//! The rows that one transaction has locked, and the changes that it has yet to write.

use std::collections::{BTreeMap, BTreeSet};

use crate::run::RunKey;
use crate::store::{Lock, Session, Slot, SlotFilter, StoreError, WaitFilter, Writes};
use crate::wait::{Closed, Message, Verdict, Wait};
use crate::{OrganizationId, RunId, Timestamp};

pub(super) struct Ledger<'s> {
    pub session: &'s mut dyn Session,
    /// Read once the locks are held, so that it orders this transaction after those it waited for.
    pub now: Timestamp,
    pub writes: Writes,
    /// Each slot as it is now, and as it was read.
    slots: BTreeMap<RunKey, (Slot, Slot)>,
}

/// Takes the locks, in order.
pub(super) async fn lock(session: &mut dyn Session, locks: BTreeSet<Lock>) -> Result<(), StoreError> {
    if locks.is_empty() { Ok(()) } else { session.lock(&Vec::from_iter(locks)).await }
}

impl<'s> Ledger<'s> {
    /// Locks the runs, all at once and in order.
    pub async fn open(session: &'s mut dyn Session, runs: BTreeSet<RunKey>) -> Result<Self, StoreError> {
        let runs = Vec::from_iter(runs);
        let slots =
            if runs.is_empty() { Vec::new() } else { session.lock_slots(SlotFilter::Keys(&runs)).await? };
        let slots = slots.into_iter().map(|slot| (slot.key, (slot.clone(), slot))).collect();
        Ok(Self { now: session.now().await?, session, writes: Writes::default(), slots })
    }

    pub fn slot(&mut self, key: RunKey) -> Option<&mut Slot> {
        self.slots.get_mut(&key).map(|(slot, _)| slot)
    }

    /// Stores a message and makes its run due. One for a run that has ended is dropped.
    pub fn send(&mut self, to: RunKey, message: Message) {
        let now = self.now;
        if let Some(slot) = self.slot(to).filter(|slot| slot.is_live()) {
            slot.messages += 1;
            slot.due_at = Some(slot.due_at.map_or(now, |due| due.min(now)));
            let number = slot.messages;
            self.writes.messages.push((to, number, message));
        }
    }

    /// Tells a run's parent how it ended.
    pub fn report_ending(&mut self, child: &Slot) {
        if let Some(parent) = child.parent_run_id {
            let lifecycle = Box::new(child.lifecycle.clone());
            self.send(child.key.sibling(parent), Message::ChildEnded { id: child.key.id, lifecycle });
        }
    }

    /// The waits of locked runs, with this transaction's changes.
    pub async fn waits_of(
        &mut self,
        organization: OrganizationId,
        runs: &[RunId],
    ) -> Result<Vec<Wait>, StoreError> {
        let stored = self.session.waits(organization, WaitFilter::Runs(runs)).await?;
        let unchanged = stored.into_iter().filter(|wait| !self.writes.waits.contains_key(&wait.id));
        Ok(unchanged
            .chain(self.writes.waits.values().filter(|wait| runs.contains(&wait.run_id)).cloned())
            .collect())
    }

    /// Moves an open wait to closed, and tells its run.
    pub fn close_as(&mut self, mut wait: Wait, closed: Closed) -> Wait {
        self.send(wait.run(), Message::WaitClosed { id: wait.id, closed: closed.clone() });
        wait.closed = Some(closed);
        self.writes.waits.insert(wait.id, wait.clone());
        wait
    }

    pub fn close(&mut self, wait: Wait, verdict: Verdict) {
        self.close_as(wait, Closed { verdict, by: None, comment: None, at: self.now });
    }

    /// Writes what changed.
    pub async fn save(mut self) -> Result<&'s mut dyn Session, StoreError> {
        self.writes.slots =
            self.slots.into_values().filter(|(now, read)| now != read).map(|(now, _)| now).collect();
        self.session.save(&self.writes).await?;
        Ok(self.session)
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        self.save().await?.commit().await
    }
}
