//! Advancing one leased run until it ends or parks: decide, commit, and only then call.

use std::collections::HashSet;
use std::{pin::Pin, sync::Arc, time::Duration};

use agentic_core::funds::{Account, Funds};
use agentic_core::journal::{Facts, Site};
use agentic_core::run::{Run, RunError, Stall};
use agentic_core::store::{CLOCK_SLACK, Commit, Decision, Hold, Recorded, Slot, Start, StoreError};
use agentic_core::{Principal, Timestamp};
use agentic_machine::{Answer, Call, Environment, Need, Step};
use futures_util::FutureExt;
use tokio::task::JoinSet;
use tokio::time::{Instant, Sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::newborn::Newborn;
use super::parked::Folded;
use super::place::{Place, Quit};
use super::room::Rooms;
use super::stall::{give_up, stall};
use crate::catalog::LivePolicy;
use crate::reader::{self, Unread};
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
    folded: Box<Folded>,
    policy: Option<Arc<LivePolicy>>,
    principal: Arc<Principal>,
    /// What the store last said: whether the run is live, and how many messages it has been sent.
    live: bool,
    messages: u32,
    stall: Option<Stall>,
    attempts: JoinSet<(Site, Answer)>,
    in_flight: HashSet<Site>,
    rooms: Rooms,
    cancelled: CancellationToken,
    /// The error with which to end the run instead of advancing it.
    doom: Option<RunError>,
    meter: Meter,
    /// Kept from step to step, since it seldom moves.
    alarm: Pin<Box<Sleep>>,
}

impl Driver {
    fn new(place: Place, folded: Box<Folded>) -> Box<Self> {
        let (shared, run) = (place.crew.shared.clone(), folded.machine.run());
        let (principal, live, meter) =
            (Arc::new(run.principal.clone()), run.status().is_live(), Meter::Unread);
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
            meter,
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
        (driver.messages, driver.stall, driver.doom, driver.meter) =
            (slot.messages, slot.stall.clone(), doom, Meter::ReadOnce);
        driver.settle_lost_calls();
        driver
    }

    /// Drives the run, starting with calls that are already on record as begun.
    pub async fn drive(mut self: Box<Self>, begun: Vec<Call>) {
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
    async fn run(&mut self, begun: Vec<Call>) -> Result<(Recorded, Option<Timestamp>), Quit> {
        self.perform(begun).await?;
        let mut wake_at = None;
        loop {
            let nudged = !self.attempts.is_empty() && self.await_news(wake_at).await;
            self.rooms.count(&[]);
            let (now, resume_at) = self.think().await;
            let mut step = self.folded.machine.take_step();
            let calls = std::mem::take(&mut step.calls);
            if !self.rooms.is_empty() {
                self.rooms.count(&calls);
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
                self.meter = Meter::ReadAlways;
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

    /// Reads messages and advances the machine. Answers the time of the step and, if it was not
    /// allowed or not able to decide, when somebody should try again.
    async fn think(&mut self) -> (Timestamp, Option<Timestamp>) {
        let mut now = self.shared.time.now();
        if !self.live {
            return (now, None);
        }
        if self.place.stopping.is_cancelled() {
            return (now, Some(now));
        }
        match self.decide(&mut now).await {
            Ok(()) => (now, None),
            Err(fault) => {
                tracing::warn!(run = %self.place.run.id, %fault, "a run begins nothing until this can be read");
                // No decision is stored without the policy's epoch.
                match give_up(&self.stall(now), now).or(self.doom.clone()).filter(|_| self.policy.is_some()) {
                    Some(error) => {
                        self.folded.machine.abandon(error, now);
                        (now, None)
                    }
                    None => (now, Some(now + REST)),
                }
            }
        }
    }

    fn stall(&self, now: Timestamp) -> Stall {
        stall(self.stall.as_ref(), "a way to read this run's policy, meter, messages or rights".into(), now)
    }

    async fn decide(&mut self, at: &mut Timestamp) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let (shared, key) = (&self.shared, self.place.run);
        for (number, message) in std::mem::take(&mut *self.place.mailbox.messages.lock()) {
            if number == self.folded.machine.messages_read() + 1 {
                self.rooms.hear(&message);
                self.folded.machine.receive(message, shared.time.now());
            }
        }
        if self.messages > self.folded.machine.messages_read() {
            let unread = shared.look_up(Unread(key, self.folded.machine.messages_read())).await?;
            unread.iter().for_each(|message| self.rooms.hear(message));
            unread.into_iter().for_each(|message| self.folded.machine.receive(message, shared.time.now()));
        }
        let policy = match &self.policy {
            Some(policy) => policy.clone(),
            None => self.policy.insert(Box::pin(shared.policy(key.organization)).await?).clone(),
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
        let (now, new_id) = (*at, &mut { shared.new_id });
        if let Some(error) = self.doom.clone() {
            self.folded.machine.abandon(error, now);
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
        while let need @ (Need::Funds | Need::Earlier(_) | Need::Room) = self.folded.machine.advance(&mut env)
        {
            if need == Need::Room {
                Box::pin(self.rooms.ask(&self.place, &mut self.folded.machine)).await?;
                continue;
            }
            if let Need::Earlier(id) = need {
                let history = Box::pin(shared.look_up(reader::History(key.sibling(id)))).await?;
                self.folded.machine.inherit(
                    history.filter(|(run, _)| !run.is_purged()),
                    &shared.registry,
                    now,
                )?;
                continue;
            }
            let read = |account| shared.look_up(reader::Meter(key.organization, account));
            let (tree, day) = tokio::try_join!(biased;
                read(Account::Tree(self.folded.machine.run().root_run_id())),
                read(Account::day_of(now))
            )?;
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

    fn settle_lost_calls(&mut self) {
        for site in
            self.folded.machine.calls_in_flight().into_iter().filter(|site| !self.in_flight.contains(site))
        {
            self.folded.machine.settle(site, Answer::Lost, &self.shared.registry, self.shared.time.now());
        }
    }

    /// Makes calls that are durably begun, but never on a lease that may have lapsed: by then
    /// another worker could have judged them lost.
    async fn perform(&mut self, calls: Vec<Call>) -> Result<(), Quit> {
        while !calls.is_empty() && self.place.leased_at.elapsed() + CLOCK_SLACK >= self.shared.settings.lease
        {
            Box::pin(self.commit(Step::default(), self.keep(), self.shared.time.now())).await?;
        }
        let unmade = || Answer::Transient { message: "the call was not made".into(), retry_after: None };
        for Call { site, callee, attempt, idempotency_key, limited } in calls {
            let call = tool::Call {
                organization: self.place.run.organization,
                principal: self.principal.clone(),
                run_id: self.place.run.id,
                attempt,
                idempotency_key,
                cancelled: self.cancelled.child_token(),
            };
            let tree = self.folded.machine.run().root_run_id();
            match super::attempt::attempt(&self.shared, tree, call, callee).filter(|_| self.live) {
                Some(attempt) => {
                    self.in_flight.insert(site.clone());
                    self.rooms.begin(&site, limited);
                    self.attempts.spawn(attempt.map(|answer| (site, answer)));
                }
                None => {
                    self.folded.machine.settle(site, unmade(), &self.shared.registry, self.shared.time.now())
                }
            }
        }
        Ok(())
    }

    /// Waits for an answer, a timer or the time to renew, and settles every answer that is in. Answers
    /// whether the store has news.
    async fn await_news(&mut self, wake_at: Option<Timestamp>) -> bool {
        let renew_at = self.place.leased_at + self.shared.settings.lease / 3;
        let pause = wake_at.map(|at| at.since(self.shared.time.now()).min(self.shared.settings.lease));
        let until = pause.map_or(renew_at, |pause| renew_at.min(Instant::now() + pause));
        if self.alarm.deadline() != until {
            self.alarm.as_mut().reset(until);
        }
        let (first, nudged) = tokio::select! {
            biased;
            first = self.attempts.join_next() => (first, false),
            () = std::future::ready(()), if pause == Some(Duration::ZERO) => (None, false),
            () = self.place.mailbox.nudge.notified() => (None, true),
            () = &mut self.alarm => (None, false),
        };
        // A task ends in an error only when the whole runtime is going down.
        for (site, answer) in
            first.into_iter().chain(std::iter::from_fn(|| self.attempts.try_join_next())).flatten()
        {
            self.in_flight.remove(&site);
            self.rooms.settle(&site);
            self.folded.machine.settle(site, answer, &self.shared.registry, self.shared.time.now());
        }
        nudged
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
            place.crew.parked.lock().keep(place.token, folded);
        }
    }
}
