//! One run's place in a worker: its slot and its lease, and the two ways to come by them.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use agentic_core::journal::Facts;
use agentic_core::run::{Run, RunKey, Status};
use agentic_core::store::plan::Claimed;
use agentic_core::store::{Commit, Hold, Lease, Receipt, Recorded, Start, StartReceipt, StoreError};
use agentic_core::{LeaseToken, Timestamp};
use agentic_machine::{Environment, Machine, Need, Program};
use tokio::sync::{Notify, OwnedSemaphorePermit, oneshot};
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::Crew;
use super::driver::Driver;
use crate::catalog::LivePolicy;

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

pub(crate) struct Place {
    pub(super) crew: Arc<Crew>,
    pub(super) run: RunKey,
    pub(super) token: LeaseToken,
    /// When the lease was last asked for, by this process's own clock. The store granted it no earlier.
    pub(super) leased_at: Instant,
    pub(super) nudge: Arc<Notify>,
    /// The run's final row, if this worker knows all of it.
    pub(super) ended: Option<Run>,
    permit: Option<OwnedSemaphorePermit>,
}

impl Crew {
    /// A place for a run that this process is about to start, unless older work or a limit comes first.
    pub fn offer(self: Arc<Self>, run: &Run, policy: &LivePolicy) -> Option<Place> {
        let must_queue = self.behind.load(SeqCst) || policy.policy.lane_limits.of(run.lane).is_some();
        if must_queue || run.status() != Status::Queued || self.stopping.is_cancelled() {
            return None;
        }
        let permit = self.slots.clone().try_acquire_owned().ok()?;
        Some(self.place(run.key(), permit, LeaseToken(run.id.0), Instant::now()))
    }

    pub(super) fn place(
        self: &Arc<Self>,
        run: RunKey,
        permit: OwnedSemaphorePermit,
        token: LeaseToken,
        leased_at: Instant,
    ) -> Place {
        let nudge = Arc::new(Notify::new());
        self.nudges.lock().insert(run, (token, nudge.clone()));
        self.shared.watchers.hold(run);
        Place { crew: self.clone(), run, token, leased_at, nudge, ended: None, permit: Some(permit) }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let crew = &self.crew;
        if let std::collections::hash_map::Entry::Occupied(entry) = crew.nudges.lock().entry(self.run)
            && entry.get().0 == self.token
        {
            entry.remove();
        }
        self.permit = None;
        crew.shared.watchers.release(self.run, self.ended.as_ref());
        if crew.behind.load(SeqCst) || crew.awaited.load(SeqCst) {
            crew.shared.bell.ring_here();
        }
    }
}

impl Place {
    /// Inserts a run under this place's lease, with its first step if that touches no other row.
    /// It goes on in a task of its own, so a caller that gives up leaves no leased run behind.
    pub async fn start(
        self,
        mut start: Start,
        program: Arc<Program>,
        policy: Arc<LivePolicy>,
    ) -> Result<(StartReceipt, Timestamp), StoreError> {
        let (shared, (reply, answer)) = (self.crew.shared.clone(), oneshot::channel());
        start.run.due_at = None;
        start.lease = Some(Lease { token: self.token, duration: shared.settings.lease });
        self.crew.drivers.clone().spawn(async move {
            let (now, new_id) = (shared.time.now(), &mut Uuid::now_v7);
            let mut env = Environment {
                now,
                policy: &policy.policy,
                registry: &shared.registry,
                rights: None,
                funds: None,
                assume_room: false,
                new_id,
            };
            let mut machine = Machine::new(program.clone(), start.run.clone());
            let ready = shared.rights.is_none() && machine.advance(&mut env) == Need::Nothing;
            let mut step = machine.take_step();
            if ready && step.effects.is_empty() && !step.calls.is_empty() && step.wake_at.is_none() {
                (start.run.lifecycle, start.decision) =
                    (machine.run().lifecycle.clone(), Facts::encode(&step.decision));
            } else {
                (machine, step) = (Machine::new(program, start.run.clone()), Default::default());
            }
            let position = u32::from(start.decision.is_some());
            let written = shared.write_start(start).await;
            let _ = reply.send(written.clone());
            if let Ok((StartReceipt::Inserted, created_at)) = written {
                machine.created(created_at);
                Driver::fresh(self, machine, policy, position).drive(step.calls).await;
            }
        });
        answer.await.unwrap_or_else(|_| Err(StoreError::Unavailable("the runtime is shutting down".into())))
    }

    pub(super) fn resume(self, claimed: Claimed, suspect: Option<OwnedSemaphorePermit>) {
        self.crew.drivers.clone().spawn(self.take_up(claimed, suspect));
    }

    /// A commit with nothing in it.
    pub(super) fn blank_commit(&self, run: &Run, position: u32, hold: Hold) -> Commit {
        Commit {
            run: self.run,
            ancestors: run.ancestors().to_vec(),
            token: self.token,
            position,
            at: self.crew.shared.time.now(),
            record: None,
            settled: Vec::new(),
            messages_read: 0,
            progress: false,
            decision: None,
            hold,
        }
    }

    pub(super) async fn commit(&mut self, commit: Commit) -> Result<Recorded, Quit> {
        let (sent_at, renews) = (Instant::now(), matches!(commit.hold, Hold::Renew(_)));
        match self.unless_stopped(self.crew.shared.write_commit(commit)).await?? {
            Receipt::Fenced => Err(Quit::Fenced),
            Receipt::Recorded(recorded) => {
                if renews && recorded.decided {
                    self.leased_at = sent_at;
                }
                Ok(recorded)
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
            self.crew.stopping.cancelled().await;
            sleep_until(Instant::now() + self.crew.shared.settings.lease).await;
        };
        tokio::select! {
            biased;
            answer = request => Ok(answer),
            () = give_up => Err(Quit::Stopped),
        }
    }
}
