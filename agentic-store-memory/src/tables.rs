//! The records, their indexes, and the log that undoes an unfinished transaction.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use agentic_core::chore::Chore;
use agentic_core::definition::Definition;
use agentic_core::event::{Event, Shape};
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::Entry;
use agentic_core::policy::Ruling;
use agentic_core::run::{Run, RunKey};
use agentic_core::store::{LaneKey, Slot, Tenant};
use agentic_core::throttle::{Held, Throttle};
use agentic_core::trigger::StoredTrigger;
use agentic_core::usage::Spent;
use agentic_core::wait::{Message, Wait};
use agentic_core::{DefinitionId, Digest, OrganizationId, RunId, Timestamp, WaitId};
use chrono::NaiveDate;
use serde_json::Value;
use uuid::Uuid;

type Org = OrganizationId;
type Index<K> = BTreeMap<K, ()>;
type Undo = Box<dyn FnOnce(&mut Tables) + Send>;

#[derive(Default)]
pub(crate) struct Tables {
    pub tenants: BTreeMap<Org, (Tenant, Value)>,
    pub definitions: BTreeMap<Org, BTreeMap<DefinitionId, Definition>>,
    pub triggers: BTreeMap<Org, Vec<StoredTrigger>>,
    /// Each with the time at which it was last put.
    pub snapshots: BTreeMap<(Org, Digest), (Arc<str>, Timestamp)>,
    pub shapes: BTreeMap<(Org, String), BTreeSet<Shape>>,

    /// Each run as it was inserted.
    pub runs: BTreeMap<RunKey, Run>,
    pub slots: BTreeMap<RunKey, Slot>,
    pub start_keys: BTreeMap<(Org, Digest), RunId>,
    pub descendants: Index<(RunKey, Uuid)>,
    pub due: Index<(LaneKey, Timestamp, Uuid)>,
    pub leased: Index<RunKey>,
    pub journal: BTreeMap<(RunKey, u32), Entry>,
    pub messages: BTreeMap<(RunKey, u32), Message>,
    pub waits: BTreeMap<(Org, WaitId), Wait>,
    pub waits_of_run: Index<(RunKey, Uuid)>,
    pub open_waits: Index<((Org, Option<Digest>), Uuid)>,
    pub balances: BTreeMap<(Org, Account), Balance>,
    pub rulings: BTreeMap<(Org, Uuid), Ruling>,
    pub usage: BTreeMap<((Org, NaiveDate), RunId, String), Spent>,
    pub chores: BTreeMap<Uuid, Chore>,
    pub due_chores: Index<(Timestamp, Uuid)>,
    pub throttles: BTreeMap<String, Throttle>,
    pub lines: BTreeMap<(String, u64, Uuid), Held>,
    pub places: BTreeMap<(RunKey, String), u64>,
    pub events: Index<(Org, String)>,
    pub undelivered: BTreeMap<(Timestamp, Org, String), Event>,
    pub delivered: BTreeMap<(Org, Timestamp, String), Vec<Digest>>,
    pub filed: Index<((Org, Digest), Timestamp, String)>,
    pub tokens: BTreeMap<Digest, agentic_core::store::Token>,

    pub undo: Vec<Undo>,
}

/// Every key of an index that starts with `prefix`.
pub(crate) fn under<P: Copy>(prefix: P) -> RangeInclusive<(P, Uuid)> {
    (prefix, Uuid::nil())..=(prefix, Uuid::max())
}

impl Tables {
    /// Writes or removes one row.
    pub fn set<K, V>(
        &mut self,
        table: fn(&mut Self) -> &mut BTreeMap<K, V>,
        key: K,
        value: impl Into<Option<V>>,
    ) where
        K: Ord + Clone + Send + 'static,
        V: Send + 'static,
    {
        let swap = move |tables: &mut Self, key: K, value: Option<V>| match value {
            Some(value) => table(tables).insert(key, value),
            None => table(tables).remove(&key),
        };
        let old = swap(self, key.clone(), value.into());
        self.undo.push(Box::new(move |tables| drop(swap(tables, key, old))));
    }

    pub fn put_slot(&mut self, slot: Slot) {
        let due = |slot: &Slot| {
            Some((slot.lane_key(), slot.due_at.filter(|_| slot.leased_until.is_none())?, slot.key.id.0))
        };
        if let Some(old) = self.slots.get(&slot.key).and_then(due) {
            self.set(|it| &mut it.due, old, None);
        }
        if let Some(new) = due(&slot) {
            self.set(|it| &mut it.due, new, ());
        }
        self.set(|it| &mut it.leased, slot.key, slot.leased_until.map(drop));
        self.set(|it| &mut it.slots, slot.key, slot);
    }

    pub fn run(&self, key: RunKey) -> Option<Run> {
        Some(self.slots.get(&key)?.overlay(self.runs.get(&key)?.clone()))
    }

    pub fn is_in(&self, tree: Option<RunKey>, slot: &Slot) -> bool {
        tree.is_none_or(|root| slot.key == root || self.descendants.contains_key(&(root, slot.key.id.0)))
    }

    pub fn leased_slots(&self) -> impl Iterator<Item = &Slot> {
        self.leased.keys().map(|key| &self.slots[key])
    }

    /// The scheduled runs of a lane, by due time.
    pub fn scheduled(&self, lane: LaneKey) -> impl Iterator<Item = &Slot> {
        let from = self.due.range((lane, Timestamp::from_micros(0), Uuid::nil())..);
        let keys = from.map_while(move |(&(it, _, id), ())| {
            (it == lane).then_some(RunKey { organization: lane.organization_id, id: RunId(id) })
        });
        keys.map(|key| &self.slots[&key])
    }

    /// Each lane after this one that has a scheduled run, with its first due time.
    pub fn lanes(&self, after: Option<LaneKey>) -> impl Iterator<Item = (LaneKey, Timestamp)> {
        let next = |after: Option<LaneKey>| {
            let found = match after {
                Some(lane) => self.due.range((lane, Timestamp::from_micros(i64::MAX), Uuid::max())..).next(),
                None => self.due.iter().next(),
            };
            found.map(|(&(lane, due, _), ())| (lane, due))
        };
        std::iter::successors(next(after), move |&(lane, _)| next(Some(lane)))
    }
}
