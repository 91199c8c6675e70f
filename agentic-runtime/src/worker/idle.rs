//! Whether a worker has anything left that it could do.

use std::time::Duration;

use agentic_core::store::{Backlog, SlotFilter, StoreError};

use super::{Crew, Worker};

/// More lanes, and more runs in a lane, than one look needs.
const MANY: usize = 100_000;

impl Worker {
    /// What it has handed runs back for lack of, such as a tool.
    pub fn lacks(&self) -> Vec<String> {
        self.0.lacks.lock().iter().cloned().collect()
    }
}

impl Crew {
    /// Whether no run is held, and every run that is due within the horizon needs what this worker lacks.
    pub(super) async fn is_idle(&self, backlog: &Backlog, horizon: Duration) -> Result<bool, StoreError> {
        let (soon, lacks) = (backlog.now + horizon, self.lacks.lock().clone());
        let any_due = backlog.next_due.is_some_and(|due| due <= soon);
        if backlog.next_expiry.is_some() || !any_due || lacks.is_empty() {
            return Ok(backlog.next_expiry.is_none() && !any_due);
        }
        let mut session = self.shared.store.begin().await?;
        let quotas =
            Vec::from_iter(session.due_lanes(soon, None, MANY).await?.into_iter().map(|it| (it, MANY)));
        let due = session.lock_slots(SlotFilter::Due { now: soon, quotas: &quotas, tree: self.tree }).await?;
        Ok(due.iter().all(|slot| slot.stall.as_ref().is_some_and(|stall| lacks.contains(&stall.missing))))
    }
}
