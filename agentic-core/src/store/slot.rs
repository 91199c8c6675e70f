//! The part of a run's row that changes.

use serde::{Deserialize, Serialize};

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
        }
    }

    /// The run as it is now, given its row as it was inserted.
    pub fn overlay(&self, inserted: Run) -> Run {
        let Self { created_at, lifecycle, cost_cents: cost, due_at, stall, .. } = self.clone();
        Run { created_at, lifecycle, cost, due_at, stall, ..inserted }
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
