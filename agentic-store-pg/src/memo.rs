//! The rows that this process last read or wrote. Any of them may be stale, so they serve only a
//! [guess](crate::guess), which the database checks.

use std::num::NonZeroUsize;

use agentic_core::event::Shape;
use agentic_core::funds::{Account, Balance};
use agentic_core::run::RunKey;
use agentic_core::store::{Slot, Tenant, Writes};
use agentic_core::wait::{Request, Wait};
use agentic_core::{Digest, OrganizationId};
use lru::LruCache;

/// The low half of the id of the transaction that wrote a row, which Postgres keeps as its `xmin`.
pub(crate) type Version = u32;

pub(crate) struct Memo {
    pub slots: LruCache<RunKey, (Slot, Version)>,
    pub tenants: LruCache<OrganizationId, Tenant>,
    pub balances: LruCache<(OrganizationId, Account), Balance>,
    pub shapes: LruCache<(OrganizationId, String), Vec<Shape>>,
    /// The newest open wait under each topic. Most have only one.
    pub waits: LruCache<(OrganizationId, Digest), Wait>,
    /// How many microseconds the database's clock is ahead of this machine's.
    pub clock_offset: i64,
}

/// How many rows are kept of a table that grows with the runs, and of one that grows with the organizations.
const OF_RUNS: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
const OF_ORGANIZATIONS: NonZeroUsize = NonZeroUsize::new(65_536).unwrap();

impl Default for Memo {
    fn default() -> Self {
        Self {
            slots: LruCache::sparse(OF_RUNS),
            tenants: LruCache::sparse(OF_ORGANIZATIONS),
            balances: LruCache::sparse(OF_ORGANIZATIONS),
            shapes: LruCache::sparse(OF_ORGANIZATIONS),
            waits: LruCache::sparse(OF_RUNS),
            clock_offset: 0,
        }
    }
}

/// Rows that a transaction wrote. They enter the memo only once it has committed, since the id of
/// one that a crash undid can be used again.
#[derive(Default)]
pub(crate) struct Written {
    pub slots: Vec<Slot>,
    pub balances: Vec<((OrganizationId, Account), Balance)>,
    pub waits: Vec<Wait>,
}

impl Written {
    pub fn add(&mut self, writes: &Writes) {
        self.slots.extend_from_slice(&writes.slots);
        self.balances.extend(writes.balances.iter().map(|(&key, &it)| (key, it)));
        self.waits
            .extend(writes.waits.values().filter(|it| matches!(it.request, Request::Event { .. })).cloned());
    }
}

impl Memo {
    /// A run that has ended takes no more steps, and its result may be large.
    pub fn note_slot(&mut self, slot: Slot, version: Version) {
        if slot.is_live() {
            self.slots.put(slot.key, (slot, version));
        } else {
            self.slots.pop(&slot.key);
        }
    }

    pub fn note(&mut self, written: Written, version: Version) {
        written.slots.into_iter().for_each(|slot| self.note_slot(slot, version));
        for (key, balance) in written.balances {
            self.balances.put(key, balance);
        }
        for wait in written.waits {
            let Some(key) = wait.request.topic().map(|topic| (wait.organization_id, topic)) else { continue };
            if wait.closed.is_none() {
                self.waits.put(key, wait);
            } else {
                self.waits.pop(&key);
            }
        }
    }
}
