//! The rows that one transaction has locked, and the changes that it has yet to write.

use std::collections::{BTreeMap, BTreeSet};

use crate::run::RunKey;
use crate::store::{
    Leased, Lock, Offer, Session, Slot, SlotFilter, StoreError, Tenant, WaitFilter, Wakes, Writes,
};
use crate::wait::{Closed, Message, Verdict, Wait};
use crate::{OrganizationId, RunId, Timestamp};

pub(super) struct Ledger<'s> {
    pub session: &'s mut dyn Session,
    /// Read once the locks are held, so that it orders this transaction after those it waited for.
    pub now: Timestamp,
    pub writes: Writes,
    pub tenants: BTreeMap<OrganizationId, Tenant>,
    /// The roots that end in this transaction.
    pub ended_roots: Vec<RunKey>,
    /// The slots in order of key, as they are now and as they were read.
    slots: Vec<Slot>,
    read: Vec<Slot>,
}

/// Takes the locks, in order.
pub(super) async fn lock(session: &mut dyn Session, locks: BTreeSet<Lock>) -> Result<(), StoreError> {
    if locks.is_empty() { Ok(()) } else { session.lock(&Vec::from_iter(locks)).await }
}

impl<'s> Ledger<'s> {
    /// Locks the runs, all at once and in order.
    pub async fn open(session: &'s mut dyn Session, runs: BTreeSet<RunKey>) -> Result<Self, StoreError> {
        let runs = Vec::from_iter(runs);
        let read =
            if runs.is_empty() { Vec::new() } else { session.lock_slots(SlotFilter::Keys(&runs)).await? };
        let (writes, tenants, ended_roots) = Default::default();
        Ok(Self {
            now: session.now().await?,
            session,
            writes,
            tenants,
            ended_roots,
            slots: read.clone(),
            read,
        })
    }

    /// Reads those of the organizations' rows that are not in hand.
    pub async fn load_tenants(&mut self, mut wanted: BTreeSet<OrganizationId>) -> Result<(), StoreError> {
        wanted.retain(|id| !self.tenants.contains_key(id));
        if !wanted.is_empty() {
            let mut found = self.session.tenants(&Vec::from_iter(wanted.iter().copied())).await?;
            self.tenants.extend(wanted.into_iter().map(|id| (id, found.remove(&id).unwrap_or_default())));
        }
        Ok(())
    }

    pub fn slot(&mut self, key: RunKey) -> Option<&mut Slot> {
        self.read.binary_search_by_key(&key, |slot| slot.key).ok().map(|at| &mut self.slots[at])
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

    /// Tells a run's parent how it ended, or for a root the triggers.
    pub fn report_ending(&mut self, child: &Slot) {
        if let Some(parent) = child.parent_run_id {
            let lifecycle = Box::new(child.lifecycle.clone());
            self.send(child.key.sibling(parent), Message::ChildEnded { id: child.key.id, lifecycle });
        } else {
            self.ended_roots.push(child.key);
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
        if let Some(slot) = self.slot(wait.run()).filter(|_| wait.cancels_its_run()) {
            slot.must_read = slot.messages;
        }
        wait.closed = Some(closed);
        self.writes.waits.insert(wait.id, wait.clone());
        wait
    }

    pub fn close(&mut self, wait: Wait, verdict: Verdict) {
        self.close_as(wait, Closed { verdict, by: None, comment: None, at: self.now });
    }

    /// Leases to the offer the parked runs that have just been sent a message. One in a lane with a
    /// limit must be counted by a claim, and one that was handed back must wait its turn.
    async fn take_woken(&mut self, offer: Offer) -> Result<Vec<Leased>, StoreError> {
        let woken = |&at: &usize| {
            let (now, read) = (&self.slots[at], &self.read[at]);
            let parked =
                now.is_live() && now.leased_until.is_none() && now.stall.is_none() && now.takeovers == 0;
            parked && now.messages > read.messages
        };
        let mut woken = Vec::from_iter((0..self.slots.len()).filter(woken));
        self.load_tenants(woken.iter().map(|&at| self.read[at].key.organization).collect()).await?;
        woken.retain(|&at| {
            self.tenants[&self.read[at].key.organization].lane_limits.of(self.read[at].lane).is_none()
        });
        Ok(woken.into_iter().take(offer.room).map(|at| self.slots[at].lease(offer.lease, self.now)).collect())
    }

    /// Writes what changed.
    pub async fn save(mut self, offer: Option<Offer>) -> Result<Wakes, StoreError> {
        let mut wakes = Wakes::default();
        if let Some(offer) = offer {
            wakes.leased = self.take_woken(offer).await?;
        }
        wakes.due = self.tell_triggers().await?;
        let mut read = self.read.iter();
        self.slots.retain(|slot| Some(slot) != read.next());
        for slot in &self.slots {
            if slot.due_at.is_some_and(|due| due <= self.now) {
                match slot.lease_token.filter(|_| slot.leased_until.is_some()) {
                    Some(token) => wakes.nudged.push((slot.key, token)),
                    None => wakes.due = true,
                }
            }
        }
        self.writes.slots = self.slots;
        self.session.save(&self.writes).await?;
        Ok(Wakes { messages: self.writes.messages, ..wakes })
    }
}
