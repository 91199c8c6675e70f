//! Finding work.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use agentic_core::LeaseToken;
use agentic_core::limits::SUSPECT_TAKEOVERS;
use agentic_core::store::plan::{self, Claim, Claims};
use agentic_core::store::{Backlog, Lease, StoreError};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::Crew;
use crate::time::back_off;

const CLAIM_AT_ONCE: usize = 128;
/// A connection that has said nothing for this long is given up.
const SILENCE: Duration = Duration::from_secs(30);

impl Crew {
    /// Works until it is stopped or, given a horizon, idle.
    pub(super) async fn work(self: Arc<Self>, horizon: Option<Duration>) {
        let (shared, mut bell, mut failures) = (self.shared.clone(), self.shared.bell.listen(), 0);
        self.awaited.fetch_or(horizon.is_some(), SeqCst);
        let _listener = AbortOnDropHandle::new(tokio::spawn(async move {
            loop {
                shared.store.notified().await;
                shared.bell.ring_here();
            }
        }));
        while !self.stopping.is_cancelled() {
            bell.mark_unchanged();
            let backlog = match self.turn().await {
                Ok((_, backlog)) => backlog,
                Err(fault) => {
                    tracing::warn!(%fault, "cannot look for work");
                    self.shared.time.note_outage();
                    failures += 1;
                    back_off(failures).await;
                    continue;
                }
            };
            failures = 0;
            let idle = |horizon| {
                backlog.next_expiry.is_none()
                    && backlog.next_due.is_none_or(|due| due > backlog.now + horizon)
            };
            if horizon.is_some_and(idle) {
                return;
            }
            // What is due already and was not claimed waits for a slot, whose release rings.
            let upcoming =
                backlog.next_due.into_iter().chain(backlog.next_expiry).filter(|&at| at > backlog.now);
            let pause = upcoming
                .map(|at| at.since(backlog.now))
                .fold(self.shared.settings.poll_interval, Duration::min);
            tokio::select! {
                () = self.stopping.cancelled() => {}
                _ = bell.changed() => {}
                () = sleep(pause) => {}
            }
        }
    }

    pub(super) async fn advance_due(self: &Arc<Self>) -> Result<(), StoreError> {
        let mut bell = self.shared.bell.listen();
        self.awaited.store(true, SeqCst);
        loop {
            bell.mark_unchanged();
            let was_busy = self.is_busy();
            let (claimed, _) = self.turn().await?;
            if self.is_busy() {
                let _ = timeout(self.shared.settings.poll_interval, bell.changed()).await;
            } else if claimed == 0 && !was_busy {
                return Ok(());
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.slots.available_permits() < self.shared.settings.slots
    }

    /// Claims all that it can. Answers how many, and what is left.
    async fn turn(self: &Arc<Self>) -> Result<(usize, Backlog), StoreError> {
        let (shared, mut total) = (&self.shared, 0);
        loop {
            let claimed = self.claim().await?;
            total += claimed;
            let backlog = async { shared.store.read().await?.backlog(self.tree).await };
            let backlog = within_silence(shared.time.observe(backlog, |it| it.now)).await?;
            for run in &backlog.nudged {
                self.nudges.lock().get(run).into_iter().for_each(|(_, nudge)| nudge.notify_one());
            }
            let due = backlog.next_due.is_some_and(|due| due <= backlog.now);
            let starved = due && self.slots.available_permits() == 0;
            self.behind.store(starved || (due && claimed > 0), SeqCst);
            if backlog.undelivered {
                within_silence(plan::deliver_events(&*shared.store)).await?;
                shared.ring();
            } else if !due || claimed == 0 {
                return Ok((total, backlog));
            }
        }
    }

    async fn claim(self: &Arc<Self>) -> Result<usize, StoreError> {
        let (lease, asked_at) = (self.shared.settings.lease, Instant::now());
        let (last_turn, after) = *self.last_turn.lock();
        self.last_turn.lock().0 = Some(asked_at);
        // A process that was paused finds its own leases expired, just as one does after an outage.
        if last_turn.is_some_and(|last| asked_at - last > lease / 2 + self.shared.settings.poll_interval)
            && self.is_busy()
        {
            self.shared.time.note_outage();
        }
        let mut permits: Vec<_> =
            std::iter::from_fn(|| self.slots.clone().try_acquire_owned().ok()).take(CLAIM_AT_ONCE).collect();
        if permits.is_empty() || self.stopping.is_cancelled() {
            return Ok(0);
        }
        let mut suspect = self.suspect.clone().try_acquire_owned().ok();
        let claim = Claim {
            lease: Lease { token: LeaseToken(Uuid::now_v7()), duration: lease },
            limit: permits.len(),
            // After an outage every lease looks expired. Their holders get one period to renew them.
            take_over: self
                .shared
                .time
                .last_outage()
                .is_none_or(|it| it.elapsed() > lease)
                .then(|| self.shared.time.now()),
            suspect: suspect.is_some(),
            tree: self.tree,
            after,
            resent: false,
        };
        let Claims { runs, served, .. } = self.send(claim).await?;
        self.last_turn.lock().1 = served;
        let count = runs.len();
        for (claimed, permit) in runs.into_iter().zip(permits.drain(..)) {
            let suspect = suspect.take_if(|_| claimed.takeovers >= SUSPECT_TAKEOVERS);
            self.place(claimed.run.key(), permit, claim.lease.token, asked_at).resume(claimed, suspect);
        }
        Ok(count)
    }

    /// A claim whose answer is lost may have leased runs, so it is sent again while that lease could last.
    async fn send(&self, mut claim: Claim) -> Result<Claims, StoreError> {
        let (shared, first_sent, mut failures) = (&self.shared, Instant::now(), 0);
        loop {
            match within_silence(shared.time.observe(plan::claim(&*shared.store, &claim), |it| it.now)).await
            {
                Err(StoreError::Unavailable(_))
                    if first_sent.elapsed() < claim.lease.duration && !self.stopping.is_cancelled() =>
                {
                    shared.time.note_outage();
                    (claim.resent, claim.take_over, failures) = (true, None, failures + 1);
                    back_off(failures).await;
                }
                answer => return answer,
            }
        }
    }
}

async fn within_silence<T>(request: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
    timeout(SILENCE, request)
        .await
        .unwrap_or_else(|_| Err(StoreError::Unavailable(format!("no answer in {SILENCE:?}"))))
}
