//! Runs, and everything that belongs to them.

use std::collections::BTreeMap;

use agentic_core::event::{Event, Shape};
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::Entry;
use agentic_core::policy::Ruling;
use agentic_core::run::{Run, RunKey, RunSummary};
use agentic_core::store::{
    Backlog, Insertion, LaneKey, Lock, RunFilter, Session, Slot, SlotFilter, Start, StoreError, Tenant,
    WaitFilter, Writes, plan,
};
use agentic_core::wait::{Message, Wait};
use agentic_core::{Clock, Digest, OrganizationId, RunId, Timestamp, WaitId};
use async_trait::async_trait;
use futures_util::lock::MutexGuard;
use uuid::Uuid;

use crate::tables::{Tables, under};

type Result<T> = std::result::Result<T, StoreError>;

pub(crate) struct MemorySession<'s> {
    pub tables: MutexGuard<'s, Tables>,
    pub clock: &'s dyn Clock,
}

impl Drop for MemorySession<'_> {
    fn drop(&mut self) {
        while let Some(undo) = self.tables.undo.pop() {
            undo(&mut self.tables);
        }
    }
}

#[async_trait]
impl Session for MemorySession<'_> {
    async fn now(&mut self) -> Result<Timestamp> {
        Ok(self.clock.now())
    }

    async fn tenants(
        &mut self,
        organizations: &[OrganizationId],
    ) -> Result<BTreeMap<OrganizationId, Tenant>> {
        Ok(organizations
            .iter()
            .filter_map(|id| Some((*id, self.tables.tenants.get(id)?.0.clone())))
            .collect())
    }

    async fn runs(&mut self, keys: &[RunKey]) -> Result<Vec<Run>> {
        Ok(keys.iter().filter_map(|&key| self.tables.run(key)).collect())
    }

    async fn run_by_key(&mut self, organization: OrganizationId, key: Digest) -> Result<Option<Run>> {
        Ok(self
            .tables
            .start_keys
            .get(&(organization, key))
            .and_then(|&id| self.tables.run(RunKey { organization, id })))
    }

    async fn list_runs(
        &mut self,
        organization: OrganizationId,
        filter: &RunFilter,
        limit: usize,
    ) -> Result<Vec<RunSummary>> {
        let (tables, key) = (&*self.tables, |id| RunKey { organization, id: RunId(id) });
        let (start, end) =
            (filter.after.map_or(Uuid::nil(), |id| id.0), filter.before.map_or(Uuid::max(), |id| id.0));
        let end = end.max(start);
        let mut keys: Box<dyn DoubleEndedIterator<Item = RunKey>> = match filter.below.map(|root| key(root.0))
        {
            Some(root) => {
                Box::new(tables.descendants.range((root, start)..(root, end)).map(|((_, id), ())| key(*id)))
            }
            None => Box::new(tables.slots.range(key(start)..key(end)).map(|(key, _)| *key)),
        };
        if filter.after.is_none() {
            keys = Box::new(keys.rev());
        }
        let statuses = filter.statuses();
        let likely = |key: &RunKey| {
            statuses.contains(&tables.slots[key].lifecycle.state.status()) && !tables.runs[key].is_purged()
        };
        let summaries = keys.filter(likely).filter_map(|key| Some(tables.run(key)?.summary()));
        Ok(summaries.filter(|run| filter.matches(run)).take(limit).collect())
    }

    async fn journals(&mut self, from: &[(RunKey, u32)]) -> Result<Vec<Vec<Entry>>> {
        let tail = |&(run, from)| {
            self.tables.journal.range((run, from)..=(run, u32::MAX)).map(|(_, it)| it.clone()).collect()
        };
        Ok(from.iter().map(tail).collect())
    }

    async fn messages(&mut self, after: &[(RunKey, u32)]) -> Result<Vec<Vec<Message>>> {
        let unread = |&(run, after): &(_, u32)| {
            self.tables.messages.range((run, after + 1)..=(run, u32::MAX)).map(|(_, it)| it.clone()).collect()
        };
        Ok(after.iter().map(unread).collect())
    }

    async fn waits(&mut self, organization: OrganizationId, filter: WaitFilter<'_>) -> Result<Vec<Wait>> {
        let tables = &*self.tables;
        let get = |id: Uuid| tables.waits.get(&(organization, WaitId(id)));
        let open = |topic| {
            tables.open_waits.range(under((organization, topic))).filter_map(|((_, id), ())| get(*id))
        };
        let of_run = |&id| {
            tables.waits_of_run.range(under(RunKey { organization, id })).filter_map(|((_, id), ())| get(*id))
        };
        let mut found: Vec<_> = match filter {
            WaitFilter::Id(id) => get(id.0).into_iter().collect(),
            WaitFilter::Runs(runs) => runs.iter().flat_map(of_run).collect(),
            WaitFilter::Topics(topics) => topics.iter().flat_map(|&topic| open(Some(topic))).collect(),
            WaitFilter::Inbox { now, tree, after, limit } => open(None)
                .filter(|it| {
                    it.expires_at >= now
                        && Some(it.id) > after
                        && tree.is_none_or(|root| root == it.root_run_id)
                })
                .take(limit)
                .collect(),
        };
        found.sort_by_key(|wait| wait.id);
        Ok(found.into_iter().cloned().collect())
    }

    async fn balances(&mut self, organization: OrganizationId, accounts: &[Account]) -> Result<Vec<Balance>> {
        Ok(accounts
            .iter()
            .map(|&it| self.tables.balances.get(&(organization, it)).copied().unwrap_or_default())
            .collect())
    }

    async fn rulings(
        &mut self,
        organization: OrganizationId,
        before: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Ruling>> {
        let older = self
            .tables
            .rulings
            .range((organization, Uuid::nil())..(organization, before.unwrap_or(Uuid::max())));
        Ok(older.rev().take(limit).map(|(_, it)| it.clone()).collect())
    }

    async fn shapes(&mut self, organization: OrganizationId, event_type: &str) -> Result<Vec<Shape>> {
        Ok(self
            .tables
            .shapes
            .get(&(organization, event_type.to_owned()))
            .into_iter()
            .flatten()
            .cloned()
            .collect())
    }

    async fn filed_events(
        &mut self,
        organization: OrganizationId,
        topic: Digest,
        since: Timestamp,
        limit: usize,
    ) -> Result<Vec<String>> {
        let from = self.tables.filed.range(((organization, topic), since, String::new())..);
        Ok(from
            .map_while(|((key, _, id), ())| (*key == (organization, topic)).then(|| id.clone()))
            .take(limit)
            .collect())
    }

    async fn undelivered_events(&mut self, limit: usize) -> Result<Vec<Event>> {
        Ok(self.tables.undelivered.values().take(limit).cloned().collect())
    }

    async fn backlog(&mut self, tree: Option<RunKey>) -> Result<Backlog> {
        let tables = &*self.tables;
        let leased = || tables.leased_slots().filter(|slot| tables.is_in(tree, slot));
        let first_due = |(lane, _)| tables.scheduled(lane).find(|slot| tables.is_in(tree, slot))?.due_at;
        Ok(Backlog {
            next_expiry: leased().filter_map(|slot| slot.leased_until).min(),
            next_due: tables.lanes(None).filter_map(first_due).min(),
            next_chore: tables.due_chores.keys().next().filter(|_| tree.is_none()).map(|&(at, _)| at),
            nudged: leased().filter(|slot| slot.due_at.is_some()).map(|slot| slot.key).collect(),
            undelivered: !tables.undelivered.is_empty(),
            now: self.clock.now(),
        })
    }

    async fn due_lanes(
        &mut self,
        now: Timestamp,
        after: Option<LaneKey>,
        limit: usize,
    ) -> Result<Vec<LaneKey>> {
        Ok(self
            .tables
            .lanes(after)
            .filter(|&(_, due)| due <= now)
            .map(|(lane, _)| lane)
            .take(limit)
            .collect())
    }

    async fn leases(&mut self, lane: LaneKey) -> Result<u32> {
        Ok(self.tables.leased_slots().filter(|slot| slot.lane_key() == lane).count() as u32)
    }

    async fn lock(&mut self, _: &[Lock]) -> Result<()> {
        Ok(())
    }

    async fn lock_slots(&mut self, filter: SlotFilter<'_>) -> Result<Vec<Slot>> {
        let tables = &*self.tables;
        Ok(match filter {
            SlotFilter::Keys(keys) => keys.iter().filter_map(|key| tables.slots.get(key)).cloned().collect(),
            SlotFilter::Token(token) => {
                tables.leased_slots().filter(|slot| slot.lease_token == Some(token)).cloned().collect()
            }
            SlotFilter::Expired { now, limit, tree } => {
                let mut expired: Vec<_> = tables
                    .leased_slots()
                    .filter(|it| it.leased_until <= Some(now) && tables.is_in(tree, it))
                    .collect();
                expired.sort_by_key(|slot| (slot.takeovers, slot.key.id));
                expired.into_iter().take(limit).cloned().collect()
            }
            SlotFilter::Due { now, quotas, tree } => {
                let due = |lane| {
                    tables
                        .scheduled(lane)
                        .take_while(|it| it.due_at <= Some(now))
                        .filter(|it| tables.is_in(tree, it))
                };
                quotas.iter().flat_map(|&(lane, quota)| due(lane).take(quota)).cloned().collect()
            }
        })
    }

    async fn insert_runs(&mut self, starts: &[&Start], now: Timestamp) -> Result<Vec<Insertion>> {
        let tables = &mut *self.tables;
        let insert = |start: &&Start| {
            let (run, key) = (&start.run, start.run.key());
            let current =
                tables.tenants.get(&key.organization).map(|(tenant, _)| tenant.epochs).unwrap_or_default();
            if tables.start_keys.contains_key(&(key.organization, run.idempotency_key))
                || start.epochs.is_some_and(|it| it != current)
            {
                return Insertion::Refused;
            }
            let (slot, entry) = plan::new_rows(start, now);
            tables.set(|it| &mut it.runs, key, run.clone());
            tables.set(|it| &mut it.start_keys, (key.organization, run.idempotency_key), key.id);
            tables.set(
                |it| &mut it.descendants,
                (key.sibling(run.root_run_id()), key.id.0),
                run.parent_run_id().map(drop),
            );
            tables.set(|it| &mut it.journal, (key, 0), entry);
            tables.put_slot(slot);
            Insertion::Inserted
        };
        Ok(starts.iter().map(insert).collect())
    }

    async fn insert_event(&mut self, event: &Event) -> Result<bool> {
        let key = (event.organization_id, event.id.clone());
        let new = !self.tables.events.contains_key(&key);
        if new {
            self.tables.set(|it| &mut it.undelivered, (event.at, key.0, key.1.clone()), event.clone());
            self.tables.set(|it| &mut it.events, key, ());
        }
        Ok(new)
    }

    async fn save(&mut self, writes: &Writes) -> Result<()> {
        let (tables, writes) = (&mut *self.tables, writes.clone());
        writes.slots.into_iter().for_each(|slot| tables.put_slot(slot));
        writes
            .entries
            .into_iter()
            .for_each(|(run, entry)| tables.set(|it| &mut it.journal, (run, entry.position), entry));
        writes
            .messages
            .into_iter()
            .for_each(|(run, number, message)| tables.set(|it| &mut it.messages, (run, number), message));
        writes
            .balances
            .into_iter()
            .for_each(|(key, balance)| tables.set(|it| &mut it.balances, key, balance));
        writes
            .rulings
            .into_iter()
            .for_each(|ruling| tables.set(|it| &mut it.rulings, (ruling.organization_id, ruling.id), ruling));
        for (id, wait) in writes.waits {
            let open = wait.closed.is_none().then_some(());
            tables.set(|it| &mut it.open_waits, ((wait.organization_id, wait.request.topic()), id.0), open);
            tables.set(|it| &mut it.waits_of_run, (wait.run(), id.0), ());
            tables.set(|it| &mut it.waits, (wait.organization_id, id), wait);
        }
        for (Event { organization_id, at, id, .. }, topics) in writes.delivered {
            topics.iter().for_each(|&topic| {
                tables.set(|it| &mut it.filed, ((organization_id, topic), at, id.clone()), ())
            });
            tables.set(|it| &mut it.delivered, (organization_id, at, id.clone()), topics);
            tables.set(|it| &mut it.undelivered, (at, organization_id, id), None);
        }
        for (run, spend) in writes.spends {
            let key = ((run.organization, spend.day), run.id, spend.model);
            let mut sum = tables.usage.get(&key).copied().unwrap_or_default();
            sum += spend.spent;
            tables.set(|it| &mut it.usage, key, sum);
        }
        writes.chores.into_iter().for_each(|chore| tables.put_chore(chore.id, Some(chore)));
        writes.done.into_iter().for_each(|id| tables.put_chore(id, None));
        writes.erased.into_iter().for_each(|(run, ending)| tables.erase(run, ending));
        Ok(())
    }

    async fn commit(&mut self) -> Result<()> {
        self.tables.undo.clear();
        Ok(())
    }
}
