//! Advancing one leased run until it ends or parks: decide, commit, and only then call.

use std::collections::HashSet;
use std::{sync::Arc, time::Duration};

use agentic_core::funds::{Account, Funds};
use agentic_core::journal::{Facts, Site};
use agentic_core::run::{RunError, Stall};
use agentic_core::store::plan::Claimed;
use agentic_core::store::{Commit, Decision, Hold, Recorded, StoreError};
use agentic_core::{Principal, Timestamp};
use agentic_machine::{Answer, Call, Environment, Machine, Need, Step, idempotency_key};
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::place::{Place, Quit};
use super::stall::{give_up, stall};
use crate::catalog::LivePolicy;
use crate::{Shared, tool};

/// How long a run rests when its policy, its meter or its actor's rights cannot be read.
const REST: Duration = Duration::from_secs(2);

/// When the balances are read before a reservation, rather than left for the commit to check.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meter {
    Unread,
    /// A run that was parked may have been waiting for money.
    ReadOnce,
    /// A decision was refused, so the budget may be near its end.
    ReadAlways,
}

pub(super) struct Driver {
    place: Place,
    shared: Arc<Shared>,
    machine: Machine,
    policy: Option<Arc<LivePolicy>>,
    principal: Arc<Principal>,
    position: u32,
    /// What the store last said: whether the run is live, and how many messages it has been sent.
    live: bool,
    messages: u32,
    attempts: JoinSet<(Site, Answer)>,
    in_flight: HashSet<Site>,
    cancelled: CancellationToken,
    /// The error with which to end the run instead of advancing it.
    doom: Option<RunError>,
    suspect: Option<OwnedSemaphorePermit>,
    /// Whether the machine's row is the stored row in every field, cost included.
    knows_row: bool,
    meter: Meter,
}

impl Driver {
    fn new(place: Place, machine: Machine, position: u32) -> Self {
        let (shared, principal) = (place.crew.shared.clone(), Arc::new(machine.run().principal.clone()));
        let live = machine.run().status().is_live();
        let (policy, messages, attempts, in_flight, cancelled, doom, suspect, knows_row) = Default::default();
        Self {
            place,
            shared,
            machine,
            policy,
            principal,
            position,
            live,
            messages,
            attempts,
            in_flight,
            cancelled,
            doom,
            suspect,
            knows_row,
            meter: Meter::Unread,
        }
    }

    pub fn fresh(place: Place, machine: Machine, policy: Arc<LivePolicy>, position: u32) -> Self {
        Self { policy: Some(policy), knows_row: true, ..Self::new(place, machine, position) }
    }

    pub fn resumed(
        place: Place,
        machine: Machine,
        claimed: &Claimed,
        doom: Option<RunError>,
        suspect: Option<OwnedSemaphorePermit>,
    ) -> Self {
        let position = claimed.journal.last().map_or(0, |entry| entry.position + 1);
        let mut driver = Self {
            messages: claimed.messages,
            doom,
            suspect,
            meter: Meter::ReadOnce,
            ..Self::new(place, machine, position)
        };
        driver.settle_lost_calls();
        driver
    }

    /// Drives the run, starting with calls that are already on record as begun.
    pub async fn drive(mut self, begun: Vec<Call>) {
        if let Err(quit) = self.run(begun).await {
            tracing::warn!(run = %self.place.run.id, %quit, "a run was let go");
            // A write is never stopped in the middle. It is told, and left to finish.
            self.cancelled.cancel();
            self.attempts.detach_all();
        }
    }

    async fn run(&mut self, begun: Vec<Call>) -> Result<(), Quit> {
        self.perform(begun).await?;
        let mut wake_at = None;
        loop {
            let nudged = !self.attempts.is_empty() && self.await_news(wake_at).await;
            let (now, resume_at) = self.think().await;
            let mut step = self.machine.take_step();
            let calls = std::mem::take(&mut step.calls);
            wake_at = resume_at.map(|_| now + REST).or(step.wake_at);

            let hold = match resume_at {
                _ if !(self.attempts.is_empty() && calls.is_empty()) => self.keep(),
                Some(due_at) => Hold::HandBack { due_at, stall: (due_at > now).then(|| self.stall(now)) },
                None => Hold::Park { until: step.wake_at },
            };
            if hold == Hold::Keep && step.record.is_empty() && !step.decides() && !nudged {
                continue;
            }
            let recorded = self.commit(step, hold, now).await?;
            if !recorded.decided {
                self.refold().await?;
                self.meter = Meter::ReadAlways;
                wake_at = Some(now);
            } else if recorded.held {
                if self.live && resume_at.is_none() && self.messages > self.machine.messages_read() {
                    wake_at = Some(now);
                }
                self.perform(calls).await?;
            } else {
                self.released(recorded);
                return Ok(());
            }
        }
    }

    /// Reads messages and advances the machine. Answers the time of the step and, if it was not
    /// allowed or not able to decide, when somebody should try again.
    async fn think(&mut self) -> (Timestamp, Option<Timestamp>) {
        let mut now = self.shared.time.now();
        if !self.live {
            return (now, None);
        }
        if self.place.crew.stopping.is_cancelled() {
            return (now, Some(now));
        }
        match self.decide(&mut now).await {
            Ok(()) => (now, None),
            Err(fault) => {
                tracing::warn!(run = %self.place.run.id, %fault, "a run begins nothing until this can be read");
                // No decision is stored without the policy's epoch.
                match give_up(&self.stall(now), now).or(self.doom.clone()).filter(|_| self.policy.is_some()) {
                    Some(error) => {
                        self.machine.abandon(error, now);
                        (now, None)
                    }
                    None => (now, Some(now + REST)),
                }
            }
        }
    }

    fn stall(&self, now: Timestamp) -> Stall {
        stall(self.machine.run(), "a way to read this run's policy, meter, messages or rights".into(), now)
    }

    async fn decide(&mut self, at: &mut Timestamp) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let (shared, key) = (&*self.shared, self.place.run);
        if self.messages > self.machine.messages_read() {
            let unread = shared.store.read().await?.messages(key, self.machine.messages_read()).await?;
            unread.into_iter().for_each(|message| self.machine.receive(message, shared.time.now()));
        }
        let policy = match &self.policy {
            Some(policy) => policy.clone(),
            None => self.policy.insert(shared.policy(key.organization).await?).clone(),
        };
        let rights = match &shared.rights {
            Some(rights) => Some(
                tokio::time::timeout(
                    shared.settings.lease / 3,
                    rights.scopes(key.organization, &self.principal.identity),
                )
                .await??,
            ),
            None => None,
        };
        *at = shared.time.now();
        let (now, new_id) = (*at, &mut Uuid::now_v7);
        if let Some(error) = self.doom.clone() {
            self.machine.abandon(error, now);
        }
        let mut env = Environment {
            now,
            policy: &policy.policy,
            registry: &shared.registry,
            rights: rights.as_ref(),
            funds: None,
            assume_room: self.meter == Meter::Unread,
            new_id,
        };
        while self.machine.advance(&mut env) == Need::Funds {
            let [tree, day] = shared
                .balances(
                    key.organization,
                    [Account::Tree(self.machine.run().root_run_id()), Account::day_of(now)],
                )
                .await?;
            env.funds = Some(Funds { tree, day });
            if self.meter == Meter::ReadOnce {
                self.meter = Meter::Unread;
            }
        }
        Ok(())
    }

    fn keep(&self) -> Hold {
        let lease = self.shared.settings.lease;
        if self.place.leased_at.elapsed() >= lease / 3 { Hold::Renew(lease) } else { Hold::Keep }
    }

    async fn commit(&mut self, step: Step, hold: Hold, at: Timestamp) -> Result<Recorded, Quit> {
        let (decides, progress) = (step.decides(), step.progress || matches!(hold, Hold::Park { .. }));
        let (record, facts) = (Facts::encode(&step.record), Facts::encode(&step.decision));
        let (records, journals) = (record.is_some(), facts.is_some());
        let policy_epoch = self.policy.as_ref().map_or(0, |policy| policy.epoch);
        let commit = Commit {
            at,
            record,
            settled: step.settled,
            messages_read: self.machine.messages_read(),
            progress,
            decision: decides.then_some(Decision {
                policy_epoch,
                facts,
                lifecycle: step.lifecycle,
                effects: step.effects,
            }),
            ..self.place.blank_commit(self.machine.run(), self.position, hold)
        };
        self.knows_row &= commit.is_plain();
        let recorded = self.place.commit(commit).await?;
        self.position += u32::from(records || (journals && recorded.decided));
        (self.live, self.messages) = (recorded.live, recorded.messages);
        self.suspect.take_if(|_| progress);
        if !self.live && recorded.held {
            self.cancelled.cancel();
        }
        Ok(recorded)
    }

    /// After a refused decision the machine is ahead of its journal, and the policy may be stale.
    async fn refold(&mut self) -> Result<(), Quit> {
        let (shared, key) = (&*self.shared, self.place.run);
        let read = || async {
            let mut session = shared.store.read().await?;
            Ok((session.run(key).await?, session.journal(key, 0).await?))
        };
        let (run, journal) = self.place.persist(read).await?;
        let machine = run.and_then(|run| Machine::resume(self.machine.program().clone(), run, &journal).ok());
        self.machine = machine.ok_or(StoreError::Unreadable("a run's own journal".into()))?;
        (self.policy, self.knows_row) = (shared.fresh_policy(key.organization).await.ok(), false);
        self.settle_lost_calls();
        Ok(())
    }

    fn settle_lost_calls(&mut self) {
        for site in self.machine.calls_in_flight().into_iter().filter(|site| !self.in_flight.contains(site)) {
            self.machine.settle(site, Answer::Lost, &self.shared.registry, self.shared.time.now());
        }
    }

    /// Makes calls that are durably begun, but never on a lease that may have lapsed: by then
    /// another worker could have judged them lost.
    async fn perform(&mut self, calls: Vec<Call>) -> Result<(), Quit> {
        while !calls.is_empty() && self.place.leased_at.elapsed() >= self.shared.settings.lease {
            self.commit(Step::default(), self.keep(), self.shared.time.now()).await?;
        }
        let unmade = || Answer::Transient { message: "the call was not made".into(), retry_after: None };
        for Call { site, callee, attempt } in calls {
            if !self.live {
                self.machine.settle(site, unmade(), &self.shared.registry, self.shared.time.now());
                continue;
            }
            let call = tool::Call {
                organization: self.place.run.organization,
                principal: self.principal.clone(),
                run_id: self.place.run.id,
                attempt,
                idempotency_key: idempotency_key(self.place.run.id, &site),
                cancelled: self.cancelled.child_token(),
            };
            let attempt = super::attempt::attempt(self.shared.clone(), call, callee);
            self.in_flight.insert(site.clone());
            self.attempts.spawn(async move { (site, attempt.await.unwrap_or_else(unmade)) });
        }
        Ok(())
    }

    /// Waits for an answer, a timer or the time to renew, and settles every answer that is in. Answers
    /// whether the store has news.
    async fn await_news(&mut self, wake_at: Option<Timestamp>) -> bool {
        let renew_at = self.place.leased_at + self.shared.settings.lease / 3;
        let pause = wake_at.map(|at| at.since(self.shared.time.now()).min(self.shared.settings.lease));
        let until = pause.map_or(renew_at, |pause| renew_at.min(Instant::now() + pause));
        let (first, nudged) = tokio::select! {
            biased;
            first = self.attempts.join_next() => (first, false),
            () = std::future::ready(()), if pause == Some(Duration::ZERO) => (None, false),
            () = self.place.nudge.notified() => (None, true),
            () = sleep_until(until) => (None, false),
        };
        // A task ends in an error only when the whole runtime is going down.
        for (site, answer) in
            first.into_iter().chain(std::iter::from_fn(|| self.attempts.try_join_next())).flatten()
        {
            self.in_flight.remove(&site);
            self.machine.settle(site, answer, &self.shared.registry, self.shared.time.now());
        }
        nudged
    }

    fn released(&mut self, recorded: Recorded) {
        let run = self.machine.run();
        let capped = self.policy.as_ref().is_some_and(|live| live.policy.lane_limits.of(run.lane).is_some());
        if capped || self.place.crew.stopping.is_cancelled() {
            self.shared.ring();
        } else if recorded.live {
            // The poller may be asleep past this run's timer.
            self.shared.bell.ring_here();
        }
        self.place.ended = Some(run).filter(|run| self.knows_row && !run.status().is_live()).cloned();
    }
}
