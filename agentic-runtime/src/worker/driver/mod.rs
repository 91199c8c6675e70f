//! Advancing one leased run until it ends or parks: decide, commit, and only then call.

mod attempt;
mod calls;
mod room;
mod think;

use std::collections::HashMap;
use std::{pin::Pin, sync::Arc, time::Duration};

use agentic_core::journal::{Facts, Site};
use agentic_core::run::{Run, RunError, Stall};
use agentic_core::store::{Commit, Decision, Hold, Recorded, Slot, Start, StoreError};
use agentic_core::{Principal, Timestamp};
use agentic_machine::{Answer, Attempt, Step};
use tokio::task::JoinSet;
use tokio::time::{Sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::folded::Folded;
use super::newborn::Newborn;
use super::place::{Place, Quit};
use crate::Shared;
use crate::catalog::LivePolicy;
use room::Rooms;
use think::ReadFunds;

/// How long a run rests when its policy, its meter or its actor's rights cannot be read.
const REST: Duration = Duration::from_secs(2);

pub(super) struct Driver {
    place: Place,
    shared: Arc<Shared>,
    folded: Box<Folded>,
    policy: Option<Arc<LivePolicy>>,
    principal: Arc<Principal>,
    /// What the store last said: whether the run is live, and how many messages it has been sent.
    live: bool,
    messages: u32,
    stall: Option<Stall>,
    attempts: JoinSet<(Site, Answer)>,
    /// The sites of those attempts, each with its callee if that has a rate limit.
    in_flight: HashMap<Site, Option<String>>,
    rooms: Rooms,
    cancelled: CancellationToken,
    /// The error with which to end the run instead of advancing it.
    doom: Option<RunError>,
    read_funds: ReadFunds,
    /// Kept from step to step, since it seldom moves.
    alarm: Pin<Box<Sleep>>,
}

impl Driver {
    fn new(place: Place, folded: Box<Folded>) -> Box<Self> {
        let (shared, run) = (place.crew.shared.clone(), folded.machine.run());
        let (principal, live, read_funds) =
            (Arc::new(run.principal.clone()), run.status().is_live(), ReadFunds::Never);
        let alarm = Box::pin(sleep_until(place.leased_at));
        let (policy, messages, stall, attempts, in_flight, rooms, cancelled, doom) = Default::default();
        Box::new(Self {
            place,
            shared,
            folded,
            policy,
            principal,
            live,
            messages,
            stall,
            attempts,
            in_flight,
            rooms,
            cancelled,
            doom,
            read_funds,
            alarm,
        })
    }

    pub fn fresh(place: Place, folded: Box<Folded>, policy: Arc<LivePolicy>) -> Box<Self> {
        let mut driver = Self::new(place, folded);
        driver.policy = Some(policy);
        driver
    }

    pub fn resumed(place: Place, folded: Box<Folded>, slot: &Slot, doom: Option<RunError>) -> Box<Self> {
        let mut driver = Self::new(place, folded);
        (driver.messages, driver.stall, driver.doom, driver.read_funds) =
            (slot.messages, slot.stall.clone(), doom, ReadFunds::Once);
        driver.settle_lost_calls();
        driver
    }

    /// Drives the run, starting with calls that are already on record as begun.
    pub async fn drive(mut self: Box<Self>, begun: Vec<Attempt>) {
        match self.run(begun).await {
            Ok((recorded, due_at)) => self.released(recorded, due_at),
            Err(quit) => {
                tracing::warn!(run = %self.place.run.id, %quit, "a run was let go");
                // A write is never stopped in the middle. It is told, and left to finish.
                self.cancelled.cancel();
                self.attempts.detach_all();
            }
        }
    }

    /// Answers the receipt that ended the lease, and when the run is next due.
    async fn run(&mut self, begun: Vec<Attempt>) -> Result<(Recorded, Option<Timestamp>), Quit> {
        self.perform(begun).await?;
        let mut wake_at = None;
        loop {
            let nudged = !self.attempts.is_empty() && self.await_news(wake_at).await;
            self.rooms.count(self.in_flight.values());
            let (now, resume_at) = self.think().await;
            let mut step = self.folded.machine.take_step();
            let calls = std::mem::take(&mut step.calls);
            if !self.rooms.is_empty() {
                self.rooms.count(self.in_flight.values().chain(calls.iter().map(|call| &call.limited)));
                Box::pin(self.rooms.report(&self.place)).await;
                step.wake_at = step.wake_at.into_iter().chain(self.rooms.recheck.take()).min();
            }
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
                Box::pin(self.refold()).await?;
                self.read_funds = ReadFunds::Always;
                wake_at = Some(now);
            } else if recorded.held {
                if self.live && resume_at.is_none() && self.messages > self.folded.machine.messages_read() {
                    wake_at = Some(now);
                }
                self.perform(calls).await?;
            } else {
                return Ok((recorded, resume_at.or(wake_at)));
            }
        }
    }

    fn keep(&self) -> Hold {
        let lease = self.shared.settings.lease;
        if self.place.leased_at.elapsed() >= lease / 3 { Hold::Renew(lease) } else { Hold::Keep }
    }

    async fn commit(&mut self, mut step: Step, hold: Hold, at: Timestamp) -> Result<Recorded, Quit> {
        let (decides, progress) = (step.decides(), step.progress || matches!(hold, Hold::Park { .. }));
        let (record, facts) = (Facts::encode(&step.record), Facts::encode(&step.decision));
        let (records, journals) = (record.is_some(), facts.is_some());
        let policy_epoch = self.policy.as_ref().map_or(0, |policy| policy.epoch);
        let newborns =
            step.effects.children.iter_mut().filter_map(|child| self.bear(child)).collect::<Vec<_>>();
        let commit = Box::new(Commit {
            ancestors: self.folded.machine.run().ancestors().to_vec(),
            record,
            settled: step.settled,
            spends: step.spends,
            messages_read: self.folded.machine.messages_read(),
            progress,
            decision: decides.then_some(Decision {
                policy_epoch,
                facts,
                lifecycle: step.lifecycle,
                effects: step.effects,
            }),
            ..self.place.blank_commit(self.folded.position, hold, at)
        });
        self.folded.journal_bytes += commit.bytes();
        let (recorded, now) = self.place.commit(commit).await?;
        for newborn in newborns.into_iter().filter(|_| recorded.decided) {
            self.place.crew.drivers.spawn(newborn.drive(now));
        }
        self.folded.position += u32::from(records || (journals && recorded.decided));
        (self.live, self.messages) = (recorded.live, recorded.messages);
        if progress {
            (self.place.suspect, self.stall) = (None, None);
        }
        if !self.live && recorded.held {
            self.cancelled.cancel();
        }
        Ok(recorded)
    }

    /// Takes a new child in the write that creates it, if this worker can.
    fn bear(&self, child: &mut Start) -> Option<Newborn> {
        let (policy, program) =
            (self.policy.as_ref()?, self.folded.machine.program().child_with(child.run.snapshot)?);
        // One that is born with facts must be folded from them.
        if child.decision.is_some() || program.missing(&self.shared.registry).is_some() {
            return None;
        }
        Some(self.place.crew.offer(&child.run, policy)?.bear(child, program.clone(), policy.clone()))
    }

    /// After a refused decision the machine is ahead of its journal, and the policy may be stale.
    async fn refold(&mut self) -> Result<(), Quit> {
        self.folded =
            self.place.fold().await?.map_err(|_| StoreError::Unreadable("a run's own journal".into()))?;
        self.policy = self.shared.fresh_policy(self.place.run.organization).await.ok();
        self.settle_lost_calls();
        Ok(())
    }

    fn released(self: Box<Self>, recorded: Recorded, due_at: Option<Timestamp>) {
        let Self { mut place, shared, folded, policy, doom, .. } = *self;
        let run = folded.machine.run();
        let capped = policy.is_some_and(|live| live.policy.lane_limits.of(run.lane).is_some());
        if capped || place.crew.stopping.is_cancelled() {
            shared.ring();
        } else if recorded.live
            && due_at.is_some_and(|due| due <= shared.time.now() + shared.settings.poll_interval)
        {
            // The poller may be asleep past this run's timer.
            shared.bell.ring_here();
        }
        if !run.status().is_live() {
            place.ended = Some(Box::new(Run {
                cost: recorded.cost,
                due_at: None,
                stall: None,
                ..folded.machine.into_run()
            }));
        } else if recorded.live && doom.is_none() {
            place.crew.parked.keep(place.token, folded);
        }
    }
}
