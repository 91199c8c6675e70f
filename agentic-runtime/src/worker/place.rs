//! One run's place in a worker: its slot and its lease.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use agentic_core::run::{Lane, Run, RunKey};
use agentic_core::store::{Commit, Hold, Receipt, Recorded, StoreError};
use agentic_core::wait::Message;
use agentic_core::{LeaseToken, Timestamp};
use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedSemaphorePermit};
use tokio::time::{Instant, sleep_until};

use tokio_util::sync::CancellationToken;

use super::Crew;

/// Why a worker lets go of a run without saying so to the store. Its lease will expire.
#[derive(Debug, thiserror::Error)]
pub(super) enum Quit {
    #[error("another worker has taken the run over")]
    Fenced,
    #[error("the worker is stopping, and the store does not answer")]
    Stopped,
    #[error(transparent)]
    Fault(#[from] StoreError),
}

/// Where the rest of this process leaves news for a run's driver.
pub(super) struct Mailbox {
    pub token: LeaseToken,
    pub lane: Lane,
    pub nudge: Notify,
    /// Stored messages by number, which the driver therefore need not read.
    pub messages: Mutex<BTreeMap<u32, Message>>,
}

pub(crate) struct Place {
    pub(super) crew: Arc<Crew>,
    pub(super) run: RunKey,
    pub(super) token: LeaseToken,
    /// When the lease was last asked for, by this process's own clock. The store granted it no earlier.
    pub(super) leased_at: Instant,
    pub(super) mailbox: Arc<Mailbox>,
    /// The worker's one place for a suspect, until this run makes progress.
    pub(super) suspect: Option<OwnedSemaphorePermit>,
    /// The run's final row, if it ended here.
    pub(super) ended: Option<Box<Run>>,
    permit: Option<OwnedSemaphorePermit>,
    /// A child of the worker's, so that runs do not contend for one lock at every step.
    pub(super) stopping: CancellationToken,
}

impl Crew {
    pub(super) fn place(
        self: &Arc<Self>,
        (run, lane): (RunKey, Lane),
        permit: OwnedSemaphorePermit,
        token: LeaseToken,
        leased_at: Instant,
    ) -> Place {
        let mailbox = Arc::new(Mailbox { token, lane, nudge: Notify::new(), messages: Mutex::default() });
        self.held.lock().insert(run, mailbox.clone());
        self.shared.watchers.hold(run);
        self.shared.meters.held.increment(1);
        Place {
            crew: self.clone(),
            run,
            token,
            leased_at,
            mailbox,
            suspect: None,
            ended: None,
            permit: Some(permit),
            stopping: self.stopping.child_token(),
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let crew = &self.crew;
        if let Entry::Occupied(entry) = crew.held.lock().entry(self.run)
            && entry.get().token == self.token
        {
            entry.remove();
        }
        self.permit = None;
        crew.shared.meters.held.decrement(1);
        crew.shared.watchers.release(self.run, self.ended.take());
        crew.note_free_slot();
        if crew.awaited.load(SeqCst) {
            crew.shared.bell.ring_here();
        }
    }
}

impl Place {
    /// A commit with nothing in it.
    pub(super) fn blank_commit(&self, position: u32, hold: Hold, at: Timestamp) -> Commit {
        Commit {
            run: self.run,
            ancestors: Vec::new(),
            token: self.token,
            position,
            at,
            record: None,
            settled: Vec::new(),
            spends: Vec::new(),
            messages_read: 0,
            progress: false,
            decision: None,
            hold,
        }
    }

    /// Answers the receipt, and the store's time.
    pub(super) async fn commit(&mut self, commit: Box<Commit>) -> Result<(Recorded, Timestamp), Quit> {
        let sent_at = Instant::now();
        let renewed_at = matches!(commit.hold, Hold::Renew(_)).then_some(sent_at);
        match self.unless_stopped(self.crew.shared.write_commit(commit)).await?? {
            (Receipt::Fenced, _) => Err(Quit::Fenced),
            (Receipt::Recorded(recorded), now) => {
                self.crew.shared.meters.commit.record(sent_at.elapsed());
                self.leased_at = renewed_at.filter(|_| recorded.decided).unwrap_or(self.leased_at);
                Ok((recorded, now))
            }
        }
    }

    /// Reads through an outage.
    pub(super) async fn persist<T, F: Future<Output = Result<T, StoreError>>>(
        &self,
        read: impl Fn() -> F,
    ) -> Result<T, Quit> {
        let retrying = async {
            for failures in 0.. {
                match read().await {
                    Err(StoreError::Unavailable(_)) => crate::time::back_off(failures).await,
                    answer => return answer,
                }
            }
            read().await
        };
        Ok(self.unless_stopped(retrying).await??)
    }

    /// A worker that is stopping waits for the store only for one lease period.
    async fn unless_stopped<T>(&self, request: impl Future<Output = T>) -> Result<T, Quit> {
        let give_up = async {
            self.stopping.cancelled().await;
            sleep_until(Instant::now() + self.crew.shared.settings.lease).await;
        };
        tokio::select! {
            biased;
            answer = request => Ok(answer),
            () = give_up => Err(Quit::Stopped),
        }
    }
}
