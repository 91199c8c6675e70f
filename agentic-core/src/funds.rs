//! Money that is spent or spoken for, and whether there is room for more.

use std::fmt;

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use crate::{Money, RunId, Timestamp};

/// One of an organization's meters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Account {
    /// A tree of runs, by its root.
    Tree(RunId),
    /// A UTC day. A call is charged to the day on which it began.
    Day(NaiveDate),
}

impl Account {
    /// The day that holds an instant.
    pub fn day_of(at: Timestamp) -> Self {
        Self::Day(Self::date_of(at))
    }

    /// The same, as a date.
    pub fn date_of(at: Timestamp) -> NaiveDate {
        DateTime::<Utc>::from(at).date_naive()
    }
}

/// Its key in a store.
impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tree(root) => root.fmt(f),
            Self::Day(date) => date.fmt(f),
        }
    }
}

/// What an account reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    /// The cost of settled calls.
    pub spent: Money,
    /// The worst case of calls in flight.
    pub reserved: Money,
}

impl Balance {
    /// Turns a reservation into what the call really cost.
    pub fn settle(&mut self, settlement: &Settlement) {
        *self = Self { spent: self.spent + settlement.cost, reserved: self.reserved - settlement.reserved };
    }

    fn room(self, amount: Money, limit: Option<Money>) -> Room {
        match limit {
            Some(limit) if self.spent + amount > limit => Room::Exhausted,
            Some(limit) if self.spent + self.reserved + amount > limit => Room::Blocked,
            _ => Room::Enough,
        }
    }
}

/// The end of a reservation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settlement {
    /// The day on which it was made.
    pub day: Account,
    /// What was reserved.
    pub reserved: Money,
    /// What the call cost.
    pub cost: Money,
}

/// The two limits that a call must stay within.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    /// That of its tree.
    pub tree: Money,
    /// That of its organization's day.
    pub day: Option<Money>,
}

/// Whether a call can be paid for. The later of these outweighs the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Room {
    /// It can.
    Enough,
    /// Only the reservations of calls in flight stand in its way, so it waits for them.
    Blocked,
    /// What is spent leaves too little.
    Exhausted,
}

/// The two balances that a call draws on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Funds {
    /// That of its tree.
    pub tree: Balance,
    /// That of its organization's day.
    pub day: Balance,
}

impl Funds {
    /// Whether there is room to reserve an amount.
    pub fn room(self, amount: Money, budget: Budget) -> Room {
        self.tree.room(amount, Some(budget.tree)).max(self.day.room(amount, budget.day))
    }

    /// What settled calls have left of both limits.
    pub fn unspent(self, budget: Budget) -> Money {
        (budget.tree - self.tree.spent).min(budget.day.map_or(Money::MAX, |cap| cap - self.day.spent))
    }

    /// Reserves an amount on both.
    pub fn reserve(&mut self, amount: Money) {
        self.tree.reserved += amount;
        self.day.reserved += amount;
    }
}
