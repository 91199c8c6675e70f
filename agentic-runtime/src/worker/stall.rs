//! Taking up a leased run, or handing it back if this process cannot advance it. During a rolling
//! deploy another process can, so the run fails only after an hour of that.

use std::time::Duration;

use agentic_core::Timestamp;
use agentic_core::limits::TAKEOVERS;
use agentic_core::run::{Run, RunError, Stall, Transition};
use agentic_core::store::{Cleanup, Decision, Effects, Hold, Leased, StoreError};
use agentic_machine::Machine;

use super::driver::Driver;
use super::parked::Folded;
use super::place::{Place, Quit};
use crate::reader::History;

const PATIENCE: Duration = Duration::from_secs(3600);
/// A position that no journal reaches, for a commit that adds nothing to one.
const NOWHERE: u32 = i32::MAX as u32;

/// A stall that began with the run's last one, if that has not ended.
pub(super) fn stall(last: Option<&Stall>, missing: String, now: Timestamp) -> Stall {
    Stall { missing, since: last.map_or(now, |stall| stall.since) }
}

/// The error for a stall that has gone on too long.
pub(super) fn give_up(stall: &Stall, now: Timestamp) -> Option<RunError> {
    let message = || format!("for an hour, no worker has had {}", stall.missing);
    (now.since(stall.since) >= PATIENCE).then(|| RunError::platform("worker_incapable", message()))
}

/// What kept this release from folding a run, and the run's row if it could read that much.
pub(super) struct Unfolded(String, Option<Box<Run>>);

impl Place {
    pub(super) fn resume(self, leased: Leased) {
        self.crew.shared.meters.takeovers.increment(leased.taken_over.into());
        let drivers = self.crew.drivers.clone();
        drivers.spawn(Box::pin(async move {
            let run = self.run.id;
            self.take_up(leased)
                .await
                .unwrap_or_else(|quit| tracing::warn!(%run, %quit, "cannot take up a run"));
        }));
    }

    /// Reads the run and its journal, and folds them.
    pub(super) async fn fold(&self) -> Result<Result<Box<Folded>, Unfolded>, Quit> {
        let shared = &self.crew.shared;
        let unreadable =
            |what, run| Ok(Err(Unfolded(format!("a release that can read this run{what}"), run)));
        let (run, journal) = match self.persist(|| shared.look_up(History(self.run))).await {
            Err(Quit::Fault(StoreError::Unreadable(_))) => return unreadable("", None),
            history => history?.ok_or(Quit::Fenced)?,
        };
        let program = match self.persist(|| shared.program(run.organization_id, run.snapshot)).await {
            Err(Quit::Fault(StoreError::Unreadable(_))) => {
                return unreadable("'s snapshot", Some(run.into()));
            }
            program => program?,
        };
        let position = journal.last().map_or(0, |entry| entry.position + 1);
        let halves = journal.iter().flat_map(|entry| entry.record.iter().chain(&entry.decision));
        let journal_bytes = halves.map(|facts| facts.0.len()).sum();
        Ok(match Machine::resume(program, run.clone(), &journal) {
            Ok(machine) => Ok(Box::new(Folded { machine, position, journal_bytes })),
            Err(unreadable) => Err(Unfolded(unreadable.to_string(), Some(run.into()))),
        })
    }

    async fn take_up(self, leased: Leased) -> Result<(), Quit> {
        let (shared, slot) = (self.crew.shared.clone(), &leased.slot);
        let parked = self.crew.parked.lock().take(&leased);
        let (folded, missing) = match parked {
            Some(folded) => (Ok(folded), None),
            None => match Box::pin(self.fold()).await? {
                Ok(folded) => {
                    let missing = folded.machine.program().missing(&shared.registry);
                    (Ok(folded), missing)
                }
                Err(Unfolded(missing, run)) => (Err(run), Some(missing)),
            },
        };
        let now = shared.time.now();
        let stall = missing.map(|missing| stall(slot.stall.as_ref(), missing, now));
        let doom = match &stall {
            _ if slot.takeovers >= TAKEOVERS => Some(RunError::platform(
                "worker_lost",
                format!("the run was taken over {TAKEOVERS} times with no progress"),
            )),
            stall => stall.as_ref().and_then(|stall| give_up(stall, now)),
        };
        match folded {
            // Ending a run, or settling what an ended one left in flight, needs no tool.
            Ok(folded) if stall.is_none() || doom.is_some() || !slot.is_live() => {
                Driver::resumed(self, folded, slot, doom).drive(Vec::new()).await;
                Ok(())
            }
            Ok(_) => Box::pin(self.let_go(stall, None)).await,
            Err(run) => Box::pin(self.let_go(stall, run.zip(doom))).await,
        }
    }

    /// Hands a run back untouched, or fails one whose journal this process cannot even fold.
    async fn let_go(
        mut self,
        stall: Option<Stall>,
        doomed: Option<(Box<Run>, RunError)>,
    ) -> Result<(), Quit> {
        let shared = self.crew.shared.clone();
        let now = shared.time.now();
        // It comes round less often the longer nobody can take it.
        let pause = stall
            .as_ref()
            .map_or(Duration::ZERO, |it| now.since(it.since))
            .clamp(Duration::from_secs(1), Duration::from_secs(60));
        tracing::warn!(run = %self.run.id, missing = stall.as_ref().map(|it| it.missing.as_str()), "this worker cannot advance a run");
        self.crew.lacks.lock().extend(stall.as_ref().map(|it| it.missing.clone()));
        let mut commit = self.blank_commit(NOWHERE, Hold::HandBack { due_at: now + pause, stall }, now);
        if let Some((run, error)) = doomed
            && let Some(lifecycle) = run.lifecycle.apply(Transition::Fail(error), now)
        {
            let policy_epoch = self.persist(|| shared.store.epochs(run.organization_id)).await?.0.policy;
            let effects = Effects { cleanup: Some(Cleanup::Subtree), ..Effects::default() };
            commit.ancestors = run.ancestors().to_vec();
            commit.decision =
                Some(Decision { policy_epoch, facts: None, lifecycle: Some(lifecycle), effects });
        }
        self.commit(Box::new(commit)).await?;
        shared.bell.ring_here();
        Ok(())
    }
}
