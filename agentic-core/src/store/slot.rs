//! The part of a run's row that changes.

use serde::{Deserialize, Serialize};

use super::{Lease, Leased, Start};
use crate::run::{Lane, Lifecycle, Run, RunKey, Stall};
use crate::{LeaseToken, Money, OrganizationId, RunId, Timestamp};

/// One queue. They are ordered with every interactive lane before any batch lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LaneKey {
    /// Which of the two.
    pub lane: Lane,
    /// Whose.
    pub organization_id: OrganizationId,
}

/// A run's status and schedule, without its input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The run.
    #[serde(flatten)]
    pub key: RunKey,
    /// The run that started it.
    pub parent_run_id: Option<RunId>,
    /// Its queue.
    pub lane: Lane,
    /// When it was created.
    pub created_at: Timestamp,
    /// Its status.
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    /// See [`Run::cost`].
    pub cost_cents: Money,
    /// See [`Run::due_at`].
    pub due_at: Option<Timestamp>,
    /// See [`Run::stall`].
    pub stall: Option<Stall>,
    /// The newest claim's token. It outlasts the lease, so that a repeated release is recognised.
    pub lease_token: Option<LeaseToken>,
    /// When the lease expires, while there is one.
    pub leased_until: Option<Timestamp>,
    /// How often the run has been taken over since it last made progress.
    pub takeovers: u32,
    /// How many messages it has been sent.
    pub messages: u32,
    /// How many of them it must have read before it decides anything but its ending.
    pub must_read: u32,
}

impl Slot {
    /// The slot of a new run that nobody holds.
    pub fn new(run: &Run) -> Self {
        Self {
            key: run.key(),
            parent_run_id: run.parent_run_id(),
            lane: run.lane,
            created_at: run.created_at,
            lifecycle: run.lifecycle.clone(),
            cost_cents: run.cost,
            due_at: run.due_at,
            stall: run.stall.clone(),
            lease_token: None,
            leased_until: None,
            takeovers: 0,
            messages: 0,
            must_read: 0,
        }
    }

    /// The slot of a start that is inserted at this time.
    pub fn inserted(start: &Start, now: Timestamp) -> Self {
        let mut slot = Self { created_at: now, ..Self::new(&start.run) };
        slot.lifecycle.started_at = slot.lifecycle.started_at.map(|_| now);
        slot.lease_token = start.lease.map(|lease| lease.token);
        slot.leased_until = start.lease.map(|lease| now + lease.duration);
        slot
    }

    /// The run as it is now, given its row as it was inserted.
    pub fn overlay(&self, inserted: Run) -> Run {
        let Self { created_at, lifecycle, cost_cents: cost, due_at, stall, .. } = self.clone();
        Run { created_at, lifecycle, cost, due_at, stall, ..inserted }
    }

    /// Puts the run under a new lease.
    pub(super) fn lease(&mut self, lease: Lease, now: Timestamp) -> Leased {
        let taken_over = self.leased_until.is_some() && self.takeovers > 0;
        let last_token = self.lease_token.replace(lease.token);
        (self.leased_until, self.due_at) = (Some(now + lease.duration), None);
        Leased { slot: self.clone(), last_token, taken_over }
    }

    /// Whether the run has yet to end.
    pub fn is_live(&self) -> bool {
        self.lifecycle.state.status().is_live()
    }

    /// Its queue.
    pub fn lane_key(&self) -> LaneKey {
        LaneKey { lane: self.lane, organization_id: self.key.organization }
    }
}
