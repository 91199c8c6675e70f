//! The plain locks, reads and writes from which every operation on runs is built.

use std::collections::{BTreeMap, BTreeSet};
use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde::Deserialize;
use uuid::Uuid;

use super::{
    Batch, Epochs, LaneKey, Offer, Receipts, Slot, Start, StoreError, Throttles, Upkeep, Wakes, plan,
};
use crate::chore::Chore;
use crate::event::{Event, Shape};
use crate::funds::{Account, Balance};
use crate::journal::Entry;
use crate::policy::{LaneLimits, Ruling};
use crate::run::{Lifecycle, Run, RunFilter, RunKey, RunSummary};
use crate::usage::Spend;
use crate::wait::{Message, Wait};
use crate::{Digest, LeaseToken, OrganizationId, RunId, Timestamp, WaitId};

/// A store's shortcut may plan with a time this far from its own, so a holder counts its lease as that much shorter.
pub const CLOCK_SLACK: Duration = Duration::from_millis(50);

/// Keeps runs and everything that belongs to them.
#[async_trait]
pub trait RunStore: Send + Sync {
    /// What tells this store from any other. It is drawn once, and is the same in every process.
    fn id(&self) -> Uuid;

    /// A session that only reads. Each read sees all that was committed before it.
    async fn read(&self) -> Result<Box<dyn Session + '_>, StoreError>;

    /// A transaction. Its writes are all durable once [`Session::commit`] answers, and are all
    /// undone if it is dropped first.
    async fn begin(&self) -> Result<Box<dyn Session + '_>, StoreError>;

    /// Applies a batch in one transaction. A store may override this with a shortcut, as long as
    /// it answers as [`plan::write`] does.
    async fn write(&self, batch: &Batch) -> Result<Receipts, StoreError> {
        plan::write(self, batch).await
    }

    /// Stores and delivers an event in one transaction. A shortcut must answer as [`plan::emit`] does.
    async fn emit(&self, event: &Event, offer: Option<Offer>) -> Result<Option<Wakes>, StoreError> {
        plan::emit(self, event, offer).await
    }

    /// Hints to other processes that a run is due. Losing every hint loses nothing.
    async fn notify(&self) {}

    /// Waits for another process's hint.
    async fn notified(&self) {
        std::future::pending().await
    }

    /// The store's own way to carry live events between processes, if it has one.
    fn relay(&self) -> Option<std::sync::Arc<dyn super::Relay>> {
        None
    }
}

/// A lock on something that has no one row. They are always taken together, in this order, and
/// before any run is locked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lock {
    /// One type of event. An event takes it alone; waits that are opening share it.
    EventType {
        /// Whose events.
        organization: OrganizationId,
        /// The type.
        event_type: String,
        /// Whether others may share it.
        shared: bool,
    },
    /// A lane with a limit, whose leases are about to be counted.
    Lane(LaneKey),
    /// All of an organization's accounts.
    Money(OrganizationId),
    /// The membership of a tree, by its root.
    Tree(RunId),
    /// The rate limit of a tool or a model.
    Throttle(String),
}

/// An organization's row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tenant {
    /// Its epochs.
    pub epochs: Epochs,
    /// The lane limits of its policy.
    pub lane_limits: LaneLimits,
    /// The types of event that its triggers listen for.
    pub listens: Arc<BTreeSet<String>>,
}

/// Which slots to lock.
#[derive(Clone, Copy, Debug)]
pub enum SlotFilter<'a> {
    /// Those of these that exist, locked and answered in this order, waiting for each.
    Keys(&'a [RunKey]),
    /// Those that this token holds.
    Token(LeaseToken),
    /// Those whose lease ran out at or before `now`, by takeovers and then id. It skips locked ones.
    Expired {
        /// The store's time.
        now: Timestamp,
        /// At most this many.
        limit: usize,
        /// Only the tree with this root.
        tree: Option<RunKey>,
    },
    /// Those with no lease that are due at or before `now`. It skips locked ones.
    Due {
        /// The store's time.
        now: Timestamp,
        /// How many to take from each lane, by due time and then id.
        quotas: &'a [(LaneKey, usize)],
        /// Only the tree with this root.
        tree: Option<RunKey>,
    },
}

/// Which waits to read.
#[derive(Clone, Copy, Debug)]
pub enum WaitFilter<'a> {
    /// The one with this id.
    Id(WaitId),
    /// All those of these runs, open or closed.
    Runs(&'a [RunId]),
    /// The open ones with any of these topics.
    Topics(&'a [Digest]),
    /// The open ones with no topic that can still be answered.
    Inbox {
        /// The store's time.
        now: Timestamp,
        /// Only those of the tree with this root.
        tree: Option<RunId>,
        /// Only those after this one.
        after: Option<WaitId>,
        /// At most this many.
        limit: usize,
    },
}

/// What became of one run that was to be inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Insertion {
    /// It is inserted.
    Inserted,
    /// Its key is taken, or its epochs have moved.
    Refused,
    /// An open transaction has its key.
    Busy,
}

/// What is left to do.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Backlog {
    /// When the first lease expires, if any run is under one.
    pub next_expiry: Option<Timestamp>,
    /// When the first run with no lease is due.
    pub next_due: Option<Timestamp>,
    /// When the first chore is due. A tree has none.
    pub next_chore: Option<Timestamp>,
    /// The runs under a lease whose holders have news.
    pub nudged: Vec<RunKey>,
    /// Whether any event has yet to be delivered.
    pub undelivered: bool,
    /// The store's time.
    pub now: Timestamp,
}

impl Backlog {
    /// The times to come at which something falls due.
    pub fn timers(&self) -> impl Iterator<Item = Timestamp> {
        [self.next_due, self.next_expiry, self.next_chore].into_iter().flatten().filter(|&at| at > self.now)
    }
}

/// Rows to write. Every run that they mention exists, and is locked.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    /// Slots to replace.
    pub slots: Vec<Slot>,
    /// Journal entries to insert.
    pub entries: Vec<(RunKey, Entry)>,
    /// Messages to insert, each with its number from one.
    pub messages: Vec<(RunKey, u32, Message)>,
    /// Waits to insert or replace.
    pub waits: BTreeMap<WaitId, Wait>,
    /// Balances to insert or replace.
    pub balances: BTreeMap<(OrganizationId, Account), Balance>,
    /// Events to mark as delivered, each with the topics to file it under. Only their ids and times are kept.
    pub delivered: Vec<(Event, Vec<Digest>)>,
    /// Lines of the decision log to insert.
    pub rulings: Vec<Ruling>,
    /// Usage to add.
    pub spends: Vec<(RunKey, Spend)>,
    /// Chores to insert or replace.
    pub chores: Vec<Chore>,
    /// Chores to delete.
    pub done: Vec<Uuid>,
    /// Runs to replace by [`Run::erased`], each with its erased ending. Their journals, messages, waits,
    /// labels and balances go too.
    pub erased: Vec<(RunKey, Lifecycle)>,
}

/// A connection to a store. No method reads or writes outside the organizations that it is given,
/// except those that find work for a worker or keep a rate limit. A store that runs one transaction at a time need take no lock.
#[async_trait]
pub trait Session: Upkeep + Throttles {
    /// The store's time.
    async fn now(&mut self) -> Result<Timestamp, StoreError>;

    /// The rows of those of the organizations that have one.
    async fn tenants(
        &mut self,
        organizations: &[OrganizationId],
    ) -> Result<BTreeMap<OrganizationId, Tenant>, StoreError>;

    /// Those of the runs that exist, in any order.
    async fn runs(&mut self, keys: &[RunKey]) -> Result<Vec<Run>, StoreError>;

    /// The run that has a start key.
    async fn run_by_key(
        &mut self,
        organization: OrganizationId,
        key: Digest,
    ) -> Result<Option<Run>, StoreError>;

    /// At most `limit` matching runs, in order of id, as they all stood at one instant: a run
    /// whose status changes meanwhile is not missed. It reads none of their payloads.
    async fn list_runs(
        &mut self,
        organization: OrganizationId,
        filter: &RunFilter,
        limit: usize,
    ) -> Result<Vec<RunSummary>, StoreError>;

    /// Each run's journal from a position on, in order, with one list for each run asked about.
    async fn journals(&mut self, from: &[(RunKey, u32)]) -> Result<Vec<Vec<Entry>>, StoreError>;

    /// Each run's messages after so many, in order, with one list for each run asked about.
    async fn messages(&mut self, after: &[(RunKey, u32)]) -> Result<Vec<Vec<Message>>, StoreError>;

    /// The matching waits, in order of id.
    async fn waits(
        &mut self,
        organization: OrganizationId,
        filter: WaitFilter<'_>,
    ) -> Result<Vec<Wait>, StoreError>;

    /// One balance for each account, which is zero until it is written.
    async fn balances(
        &mut self,
        organization: OrganizationId,
        accounts: &[Account],
    ) -> Result<Vec<Balance>, StoreError>;

    /// At most `limit` lines of the decision log before this id, by descending id.
    async fn rulings(
        &mut self,
        organization: OrganizationId,
        before: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Ruling>, StoreError>;

    /// Every stored shape of one type of event.
    async fn shapes(
        &mut self,
        organization: OrganizationId,
        event_type: &str,
    ) -> Result<Vec<Shape>, StoreError>;

    /// The ids of at most `limit` events filed under a topic at or after a time, by time and then id.
    async fn filed_events(
        &mut self,
        organization: OrganizationId,
        topic: Digest,
        since: Timestamp,
        limit: usize,
    ) -> Result<Vec<String>, StoreError>;

    /// At most `limit` undelivered events of any organization, oldest first.
    async fn undelivered_events(&mut self, limit: usize) -> Result<Vec<Event>, StoreError>;

    /// What is left to do, in one tree or in all organizations.
    async fn backlog(&mut self, tree: Option<RunKey>) -> Result<Backlog, StoreError>;

    /// At most `limit` lanes after this one, in order, that have a run due. It scans no lane's backlog.
    async fn due_lanes(
        &mut self,
        now: Timestamp,
        after: Option<LaneKey>,
        limit: usize,
    ) -> Result<Vec<LaneKey>, StoreError>;

    /// How many runs of a lane are under a lease, expired or not.
    async fn leases(&mut self, lane: LaneKey) -> Result<u32, StoreError>;

    /// Takes the locks in order, and holds them until the transaction ends.
    async fn lock(&mut self, locks: &[Lock]) -> Result<(), StoreError>;

    /// Locks slots until the transaction ends, and answers them as they are once locked.
    async fn lock_slots(&mut self, filter: SlotFilter<'_>) -> Result<Vec<Slot>, StoreError>;

    /// Inserts the rows of [`plan::new_rows`] for each start whose key is free and whose epochs, if
    /// it names any, are current. It never waits for another transaction.
    async fn insert_runs(&mut self, starts: &[&Start], now: Timestamp) -> Result<Vec<Insertion>, StoreError>;

    /// Inserts an event as undelivered, unless its id is taken. Answers whether it did.
    async fn insert_event(&mut self, event: &Event) -> Result<bool, StoreError>;

    /// Writes rows.
    async fn save(&mut self, writes: &Writes) -> Result<(), StoreError>;

    /// Ends the transaction, durably. A session that joined a host's transaction leaves that to the host.
    async fn commit(&mut self) -> Result<(), StoreError>;
}

impl dyn Session + '_ {
    /// One run.
    pub async fn run(&mut self, key: RunKey) -> Result<Option<Run>, StoreError> {
        Ok(self.runs(&[key]).await?.pop())
    }

    /// One run's journal from a position on.
    pub async fn journal(&mut self, key: RunKey, from: u32) -> Result<Vec<Entry>, StoreError> {
        Ok(self.journals(&[(key, from)]).await?.pop().unwrap_or_default())
    }

    /// One wait.
    pub async fn wait(
        &mut self,
        organization: OrganizationId,
        id: WaitId,
    ) -> Result<Option<Wait>, StoreError> {
        Ok(self.waits(organization, WaitFilter::Id(id)).await?.pop())
    }
}
