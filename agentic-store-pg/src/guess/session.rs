//! The planner's reads, answered from the memo. What the memo lacks is taken to be empty where that
//! is likely and can be checked, and otherwise ends the guess.

use std::collections::BTreeMap;

use agentic_core::event::{Event, Shape};
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::Entry;
use agentic_core::policy::Ruling;
use agentic_core::run::{Run, RunKey, RunSummary};
use agentic_core::store::{
    Backlog, CLOCK_SLACK, Insertion, LaneKey, Lock, RunFilter, Session, Slot, SlotFilter, Start, StoreError,
    Tenant, WaitFilter, Writes,
};
use agentic_core::wait::{Message, Wait};
use agentic_core::{Digest, OrganizationId, Timestamp};
use async_trait::async_trait;
use uuid::Uuid;

use super::{Draft, Guess, unknown};
use crate::chain::NOW;

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Session for &Guess<'_> {
    async fn now(&mut self) -> Result<Timestamp> {
        self.draft.lock().reads.now = self.store.clock.is_none().then_some(self.now);
        Ok(self.now)
    }

    async fn lock(&mut self, locks: &[Lock]) -> Result<()> {
        self.draft.lock().reads.locks.extend_from_slice(locks);
        Ok(())
    }

    async fn lock_slots(&mut self, filter: SlotFilter<'_>) -> Result<Vec<Slot>> {
        let SlotFilter::Keys(keys) = filter else { return Err(unknown()) };
        let (mut draft, mut memo) = (self.draft.lock(), self.store.memo.lock());
        let slot = |key: &RunKey| {
            let (slot, version) = memo.slots.get(key).ok_or_else(unknown)?;
            draft.reads.slots.push((*key, *version));
            Ok(slot.clone())
        };
        keys.iter().map(slot).collect()
    }

    async fn tenants(
        &mut self,
        organizations: &[OrganizationId],
    ) -> Result<BTreeMap<OrganizationId, Tenant>> {
        let (mut draft, mut memo) = (self.draft.lock(), self.store.memo.lock());
        let tenant = |id: &OrganizationId| {
            let tenant = memo.tenants.get(id).cloned().ok_or_else(unknown)?;
            draft.reads.policies.push((*id, tenant.epochs.policy));
            Ok((*id, tenant))
        };
        organizations.iter().map(tenant).collect()
    }

    /// A commit asks whether its position is taken, which the journal's key checks.
    async fn journals(&mut self, from: &[(RunKey, u32)]) -> Result<Vec<Vec<Entry>>> {
        Ok(vec![Vec::new(); from.len()])
    }

    async fn waits(&mut self, organization: OrganizationId, filter: WaitFilter<'_>) -> Result<Vec<Wait>> {
        let WaitFilter::Topics(topics) = filter else { return Err(unknown()) };
        let (mut draft, mut memo, mut waits) = (self.draft.lock(), self.store.memo.lock(), Vec::new());
        for &topic in topics {
            let wait = memo.waits.get(&(organization, topic));
            // Only the store's own clock may judge a close call.
            if wait.is_some_and(|wait| wait.expires_at <= self.now + CLOCK_SLACK) {
                return Err(unknown());
            }
            draft.reads.waits.push((organization, topic, wait.map(|wait| wait.id)));
            waits.extend(wait.cloned());
        }
        waits.sort_by_key(|wait| wait.id);
        Ok(waits)
    }

    async fn balances(&mut self, organization: OrganizationId, accounts: &[Account]) -> Result<Vec<Balance>> {
        let (mut draft, mut memo) = (self.draft.lock(), self.store.memo.lock());
        let balance = |&account: &Account| {
            let balance = memo.balances.get(&(organization, account)).copied().unwrap_or_default();
            draft.reads.balances.push(((organization, account), balance));
            balance
        };
        Ok(accounts.iter().map(balance).collect())
    }

    async fn shapes(&mut self, organization: OrganizationId, event_type: &str) -> Result<Vec<Shape>> {
        let key = (organization, event_type.to_owned());
        let shapes = self.store.memo.lock().shapes.get(&key).cloned().ok_or_else(unknown)?;
        self.draft.lock().reads.shapes.push((key.0, key.1, shapes.len()));
        Ok(shapes)
    }

    async fn filed_events(
        &mut self,
        organization: OrganizationId,
        topic: Digest,
        since: Timestamp,
        _: usize,
    ) -> Result<Vec<String>> {
        self.draft.lock().reads.unfiled.push((organization, topic, since));
        Ok(Vec::new())
    }

    /// They are inserted last and may be refused, so no approval's row could name one, and no chore could tell of its ending.
    async fn insert_runs(&mut self, starts: &[&Start], _: Timestamp) -> Result<Vec<Insertion>> {
        if starts.iter().any(|start| start.approval.is_some() || !start.run.status().is_live()) {
            return Err(unknown());
        }
        let mut draft = self.draft.lock();
        let call = draft.chain.call(&format!("insert_runs({NOW},"), |args| args.starts(starts));
        draft.insert = Some((call, starts.iter().map(|start| start.run.id).collect()));
        Ok(vec![Insertion::Inserted; starts.len()])
    }

    /// It is inserted as it is delivered.
    async fn insert_event(&mut self, _: &Event) -> Result<bool> {
        Ok(true)
    }

    async fn save(&mut self, writes: &Writes) -> Result<()> {
        let Draft { reads, chain, written, .. } = &mut *self.draft.lock();
        reads.check(chain, &writes.delivered);
        chain.save(writes);
        written.add(writes);
        Ok(())
    }

    async fn commit(&mut self) -> Result<()> {
        Ok(())
    }

    async fn runs(&mut self, _: &[RunKey]) -> Result<Vec<Run>> {
        Err(unknown())
    }

    async fn run_by_key(&mut self, _: OrganizationId, _: Digest) -> Result<Option<Run>> {
        Err(unknown())
    }

    async fn list_runs(&mut self, _: OrganizationId, _: &RunFilter, _: usize) -> Result<Vec<RunSummary>> {
        Err(unknown())
    }

    async fn messages(&mut self, _: &[(RunKey, u32)]) -> Result<Vec<Vec<Message>>> {
        Err(unknown())
    }

    async fn rulings(&mut self, _: OrganizationId, _: Option<Uuid>, _: usize) -> Result<Vec<Ruling>> {
        Err(unknown())
    }

    async fn undelivered_events(&mut self, _: usize) -> Result<Vec<Event>> {
        Err(unknown())
    }

    async fn backlog(&mut self, _: Option<RunKey>) -> Result<Backlog> {
        Err(unknown())
    }

    async fn due_lanes(&mut self, _: Timestamp, _: Option<LaneKey>, _: usize) -> Result<Vec<LaneKey>> {
        Err(unknown())
    }

    async fn leases(&mut self, _: LaneKey) -> Result<u32> {
        Err(unknown())
    }
}
