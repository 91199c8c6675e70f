//! Telling a scheduler of due runs. A due row is its own outbox entry, and only a claim clears it, so
//! no crash can come between a commit and its announcement.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use agentic_core::store::StoreError;
use agentic_core::store::plan::{self, Claim};
use tokio::time::{Instant, sleep, timeout};

use super::{Crew, Ticket};
use crate::time::within_silence;

/// The lanes share this many places in the scheduler's queues. The rest of a backlog waits in the
/// store, where it is ahead of no other lane's run.
const WINDOW: usize = 256;
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A run that nobody has claimed is announced again after a time that doubles between these. Quicker
/// repeats would swamp a scheduler that is merely behind.
const FIRST_REPEAT: Duration = Duration::from_secs(5);
const LAST_REPEAT: Duration = Duration::from_secs(60);

impl Crew {
    pub(super) async fn announce(
        self: Arc<Self>,
        to: impl Fn(Vec<Ticket>),
    ) -> Result<Infallible, StoreError> {
        let (shared, mut bell) = (&self.shared, self.shared.bell.listen());
        let (mut announced, mut after, mut pause) = (HashMap::new(), None, SHORTEST_PAUSE);
        loop {
            bell.mark_unchanged();
            let (lease, take_over) = (self.new_lease(), self.take_over());
            let claim =
                Claim { lease, limit: WINDOW, take_over, suspect: true, tree: None, after, resent: false };
            let due;
            (due, after) = within_silence(plan::claimable(&*shared.store, &claim)).await?;

            let (now, mut tickets) = (Instant::now(), Vec::new());
            announced.retain(|_, &mut (again_at, _)| now < again_at + 2 * LONGEST_PAUSE);
            for slot in &due {
                // Each claim changes the token, so a run that is due anew is announced at once.
                let (again_at, gap) =
                    announced.entry((slot.key, slot.lease_token)).or_insert((now, FIRST_REPEAT));
                if *again_at <= now {
                    (*again_at, *gap) = (now + *gap, LAST_REPEAT.min(*gap * 2));
                    tickets.push(Ticket { run: slot.key, lane: slot.lane });
                }
            }
            // Nothing rings when a claim makes room in the window, so it is watched while it holds any run.
            pause = match (tickets.is_empty(), due.is_empty() && after.is_none()) {
                (false, _) => SHORTEST_PAUSE,
                (true, false) => (pause * 2).min(LONGEST_PAUSE),
                (true, true) => shared.settings.poll_interval,
            };
            if !tickets.is_empty() {
                to(tickets);
            }
            sleep(SHORTEST_PAUSE).await;
            let _ = timeout(pause.min(shared.settings.poll_interval), bell.changed()).await;
        }
    }
}
