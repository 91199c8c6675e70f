//! Rate limits: who may call a tool or a model next.
//!
//! A limit protects the callee, so it holds across all workers and organizations. Runs that find no
//! room stand in one line, in which organizations take turns.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::run::RunKey;
use crate::{LeaseToken, OrganizationId, RunId, Timestamp};

/// How long a start counts. The half second covers the commit between a grant and its call.
const MINUTE: Duration = Duration::from_millis(60_500);
/// How long room is kept for a run that has been woken to take it.
const OFFER: Duration = Duration::from_secs(10);

/// How much a tool or a model may be called. Every attempt counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RateLimit {
    /// The most calls in flight at once.
    pub max_concurrency: Option<u32>,
    /// The most calls that begin in any sixty seconds.
    pub max_per_minute: Option<u32>,
}

impl RateLimit {
    /// The largest `max_concurrency`, since every call in flight is on record in one row.
    pub const MOST_AT_ONCE: u32 = 1_000;
    /// The largest `max_per_minute`.
    pub const MOST_PER_MINUTE: u32 = 1_000_000;

    /// Whether it limits anything.
    pub fn is_set(self) -> bool {
        self != Self::default()
    }

    /// The first setting that is out of range, with the rule that it breaks.
    pub fn fault(self) -> Option<(&'static str, String)> {
        [
            ("max_concurrency", self.max_concurrency, Self::MOST_AT_ONCE),
            ("max_per_minute", self.max_per_minute, Self::MOST_PER_MINUTE),
        ]
        .into_iter()
        .find(|(_, limit, most)| limit.is_some_and(|limit| !(1..=*most).contains(&limit)))
        .map(|(key, _, most)| (key, format!("`{key}` is 1 to {most}")))
    }
}

/// What a run's holder tells a throttle. It gives totals, so sending it twice frees nothing twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    /// The run.
    pub run: RunKey,
    /// Its lease. The calls of an earlier holder count apart, since they may still be under way.
    pub token: LeaseToken,
    /// How many calls it has in flight.
    pub in_flight: u32,
    /// How many more it would begin. With none, it keeps any place that it has in the line.
    pub wants: u32,
    /// Whether it was woken to take room. It then goes first, even if it comes late.
    pub woken: bool,
}

/// A run in the line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    /// The tool's name, or `provider/model`.
    pub callee: String,
    /// The run's owner.
    pub organization_id: OrganizationId,
    /// The run.
    pub run_id: RunId,
    /// The line is in order of this, and then of run.
    pub place: u64,
    /// How many calls it would begin.
    pub calls: u32,
}

impl Held {
    /// The run.
    pub fn run(&self) -> RunKey {
        RunKey { organization: self.organization_id, id: self.run_id }
    }
}

/// Calls in flight under a lease, or with no lease, room that is kept for a woken run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Share {
    run: RunId,
    token: Option<LeaseToken>,
    calls: u32,
    until: Timestamp,
}

/// What is taken of one callee's limit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throttle {
    /// The limit, as the last worker that has the callee gave it.
    pub limit: RateLimit,
    shares: Vec<Share>,
    /// How many starts cease to count at each whole second.
    starts: BTreeMap<Timestamp, u32>,
    /// The place last served, and the last place of each organization that has a later one.
    served: u64,
    tails: BTreeMap<OrganizationId, u64>,
}

impl Throttle {
    /// Frees what has lapsed.
    pub fn expire(&mut self, now: Timestamp) {
        self.shares.retain(|share| share.until > now);
        self.starts.retain(|&until, _| until > now);
    }

    /// When room next comes free, if no call settles first.
    pub fn next_lapse(&self) -> Option<Timestamp> {
        self.shares.iter().map(|share| share.until).chain(self.starts.keys().next().copied()).min()
    }

    /// How many more calls may begin.
    pub fn room(&self) -> u32 {
        let calls = |offers_only: bool| -> u32 {
            self.shares.iter().filter(|it| !offers_only || it.token.is_none()).map(|it| it.calls).sum()
        };
        let left = |limit: Option<u32>, taken| limit.map_or(u32::MAX, |limit| limit.saturating_sub(taken));
        left(self.limit.max_concurrency, calls(false))
            .min(left(self.limit.max_per_minute, calls(true) + self.starts.values().sum::<u32>()))
    }

    /// Sets how many calls an asker has in flight, which count until then unless it says so again,
    /// and takes back the room that was kept for it.
    pub fn report(&mut self, ask: &Ask, calls: u32, until: Timestamp) {
        let (run, token) = (ask.run.id, Some(ask.token));
        self.shares.retain(|it| it.run != run || !(it.token == token || it.token.is_none() && ask.woken));
        if calls > 0 && self.limit.max_concurrency.is_some() {
            self.shares.push(Share { run, token, calls, until });
        }
    }

    /// Counts calls that begin now.
    pub fn begin(&mut self, calls: u32, now: Timestamp) {
        if self.limit.max_per_minute.is_some() {
            let second = ((now + MINUTE).micros() / 1_000_000 + 1) * 1_000_000;
            *self.starts.entry(Timestamp::from_micros(second)).or_default() += calls;
        }
    }

    /// Keeps room for a run that is about to be woken.
    pub fn offer(&mut self, run: RunId, calls: u32, now: Timestamp) {
        if self.limit.is_set() {
            self.shares.push(Share { run, token: None, calls, until: now + OFFER });
        }
    }

    /// A place behind the organization's own runs, but not behind more than one of any other's.
    pub fn next_place(&mut self, organization: OrganizationId) -> u64 {
        let tail = self.tails.entry(organization).or_insert(self.served);
        *tail += 1;
        *tail
    }

    /// Moves the head of the line to a place.
    pub fn serve(&mut self, place: u64) {
        self.served = self.served.max(place);
        self.tails.retain(|_, tail| *tail > self.served);
    }
}
