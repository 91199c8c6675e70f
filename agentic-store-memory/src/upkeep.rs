//! Chores, usage and retention.

use std::collections::{BTreeMap, BTreeSet};

use agentic_core::chore::Chore;
use agentic_core::funds::Account;
use agentic_core::run::{Lifecycle, RunKey};
use agentic_core::store::{Slot, StoreError, Upkeep};
use agentic_core::usage::{Grouping, Spent, UsageLine};
use agentic_core::{Digest, OrganizationId, RunId, Timestamp, WaitId};
use async_trait::async_trait;
use chrono::NaiveDate;

use crate::session::MemorySession;
use crate::tables::{Tables, under};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Upkeep for MemorySession<'_> {
    async fn lock_chores(&mut self, now: Timestamp, limit: usize) -> Result<Vec<Chore>> {
        let due = self.tables.due_chores.keys().take_while(|(at, _)| *at <= now).take(limit);
        Ok(due.map(|(_, id)| self.tables.chores[id].clone()).collect())
    }

    async fn usage(
        &mut self,
        organization: OrganizationId,
        (first, last): (NaiveDate, NaiveDate),
        by: &Grouping,
    ) -> Result<Vec<UsageLine>> {
        let (mut sums, from) =
            (BTreeMap::<_, Spent>::new(), ((organization, first), RunId(uuid::Uuid::nil()), String::new()));
        for (((_, day), id, model), &spent) in
            self.tables.usage.range(from..).take_while(|((key, ..), _)| *key <= (organization, last))
        {
            let run = &self.tables.runs[&RunKey { organization, id: *id }];
            let key = match by {
                Grouping::Definition => Some(run.definition_name.clone()),
                Grouping::Model => Some(model.clone()).filter(|model| !model.is_empty()),
                Grouping::Day => Some(day.to_string()),
                Grouping::Label(key) => run.labels.get(key).cloned(),
            };
            *sums.entry(key).or_default() += spent;
        }
        Ok(sums.into_iter().map(|(key, spent)| UsageLine { key, spent }).collect())
    }

    async fn descendants(
        &mut self,
        organization: OrganizationId,
        roots: &[RunId],
    ) -> Result<Vec<(RunId, RunId)>> {
        let below = |&id: &RunId| self.tables.descendants.range(under(RunKey { organization, id }));
        Ok(roots.iter().flat_map(below).map(|((root, id), ())| (root.id, RunId(*id))).collect())
    }

    async fn organizations(
        &mut self,
        after: Option<OrganizationId>,
        limit: usize,
    ) -> Result<Vec<OrganizationId>> {
        Ok(self.tables.tenants.keys().copied().filter(|&id| Some(id) > after).take(limit).collect())
    }

    async fn forget_events(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
        limit: usize,
    ) -> Result<usize> {
        let tables = &mut *self.tables;
        let old = tables.delivered.range(
            (organization, Timestamp::from_micros(0), String::new())..(organization, before, String::new()),
        );
        let old =
            Vec::from_iter(old.take(limit).map(|((_, at, id), topics)| (*at, id.clone(), topics.clone())));
        for (at, id, topics) in &old {
            for &topic in topics {
                tables.set(|it| &mut it.filed, ((organization, topic), *at, id.clone()), None);
            }
            tables.set(|it| &mut it.events, (organization, id.clone()), None);
            tables.set(|it| &mut it.delivered, (organization, *at, id.clone()), None);
        }
        Ok(old.len())
    }

    async fn old_snapshots(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<Vec<Digest>> {
        let own = self
            .tables
            .snapshots
            .range((organization, Digest::default())..)
            .take_while(|(key, _)| key.0 == organization);
        Ok(own.filter(|(_, (_, put_at))| *put_at < before).map(|(key, _)| key.1).collect())
    }

    async fn snapshots_of_runs(&mut self, organization: OrganizationId) -> Result<Vec<Digest>> {
        let runs =
            self.tables.runs.values().filter(|run| run.organization_id == organization && !run.is_purged());
        Ok(Vec::from_iter(BTreeSet::from_iter(runs.map(|run| run.snapshot))))
    }

    async fn forget_snapshots(
        &mut self,
        organization: OrganizationId,
        digests: &[Digest],
        before: Timestamp,
    ) -> Result<()> {
        for key in digests.iter().map(|&digest| (organization, digest)) {
            if self.tables.snapshots.get(&key).is_some_and(|(_, put_at)| *put_at < before) {
                self.tables.set(|it| &mut it.snapshots, key, None);
            }
        }
        Ok(())
    }
}

impl Tables {
    /// Writes or removes a chore.
    pub fn put_chore(&mut self, id: uuid::Uuid, chore: Option<Chore>) {
        if let Some(old) = self.chores.get(&id) {
            self.set(|it| &mut it.due_chores, (old.due_at, id), None);
        }
        chore.iter().for_each(|new| self.set(|it| &mut it.due_chores, (new.due_at, id), ()));
        self.set(|it| &mut it.chores, id, chore);
    }

    pub fn erase(&mut self, key: RunKey, lifecycle: Lifecycle) {
        let Some(run) = self.runs.get(&key).cloned() else { return };
        self.set(|it| &mut it.runs, key, run.erased());
        self.put_slot(Slot { lifecycle, ..self.slots[&key].clone() });
        self.set(|it| &mut it.balances, (key.organization, Account::Tree(key.id)), None);
        for row in Vec::from_iter(self.journal.range((key, 0)..=(key, u32::MAX)).map(|(row, _)| *row)) {
            self.set(|it| &mut it.journal, row, None);
        }
        for row in Vec::from_iter(self.messages.range((key, 0)..=(key, u32::MAX)).map(|(row, _)| *row)) {
            self.set(|it| &mut it.messages, row, None);
        }
        for (_, id) in Vec::from_iter(self.waits_of_run.range(under(key)).map(|(row, ())| *row)) {
            if let Some(wait) = self.waits.get(&(key.organization, WaitId(id))) {
                self.set(|it| &mut it.open_waits, ((key.organization, wait.request.topic()), id), None);
            }
            self.set(|it| &mut it.waits, (key.organization, WaitId(id)), None);
            self.set(|it| &mut it.waits_of_run, (key, id), None);
        }
    }
}
