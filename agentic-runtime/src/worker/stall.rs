//! Taking up a claimed run, or handing it back if this process cannot advance it. During a rolling
//! deploy another process can, so the run fails only after an hour of that.

use std::time::Duration;

use agentic_core::Timestamp;
use agentic_core::limits::TAKEOVERS;
use agentic_core::run::{Run, RunError, Stall, Transition};
use agentic_core::store::plan::Claimed;
use agentic_core::store::{Decision, Effects, Hold, StoreError};
use agentic_machine::Machine;
use tokio::sync::OwnedSemaphorePermit;

use super::driver::Driver;
use super::place::{Place, Quit};

const PATIENCE: Duration = Duration::from_secs(3600);

/// A stall that began with the run's last one, if that has not ended.
pub(super) fn stall(run: &Run, missing: String, now: Timestamp) -> Stall {
    Stall { missing, since: run.stall.as_ref().map_or(now, |stall| stall.since) }
}

/// The error for a stall that has gone on too long.
pub(super) fn give_up(stall: &Stall, now: Timestamp) -> Option<RunError> {
    let message = || format!("for an hour, no worker has had {}", stall.missing);
    (now.since(stall.since) >= PATIENCE).then(|| RunError::platform("worker_incapable", message()))
}

impl Place {
    pub(super) async fn take_up(mut self, claimed: Claimed, suspect: Option<OwnedSemaphorePermit>) {
        let (shared, run) = (self.crew.shared.clone(), &claimed.run);
        let program = self.persist(|| shared.program(run.organization_id, run.snapshot)).await;
        let (machine, missing) = match program {
            Ok(program) => match Machine::resume(program.clone(), run.clone(), &claimed.journal) {
                Ok(machine) => (Some(machine), program.missing(&shared.registry)),
                Err(unreadable) => (None, Some(unreadable.to_string())),
            },
            Err(Quit::Fault(StoreError::Unreadable(_))) => {
                (None, Some("a release that can read this run's snapshot".into()))
            }
            Err(quit) => return tracing::warn!(run = %run.id, %quit, "cannot take up a run"),
        };
        let now = shared.time.now();
        let stall = missing.map(|missing| stall(run, missing, now));
        let doom = match &stall {
            _ if claimed.takeovers >= TAKEOVERS => Some(RunError::platform(
                "worker_lost",
                format!("the run was taken over {TAKEOVERS} times with no progress"),
            )),
            stall => stall.as_ref().and_then(|stall| give_up(stall, now)),
        };
        let outcome = match machine {
            // Ending a run, or settling what an ended one left in flight, needs no tool.
            Some(machine) if stall.is_none() || doom.is_some() || !run.status().is_live() => {
                return Driver::resumed(self, machine, &claimed, doom, suspect).drive(Vec::new()).await;
            }
            _ => self.let_go(&claimed, stall, doom).await,
        };
        outcome.unwrap_or_else(|quit| tracing::warn!(run = %run.id, %quit, "cannot hand a run back"));
    }

    /// Hands a run back untouched, or fails one whose journal this process cannot even fold.
    async fn let_go(
        &mut self,
        claimed: &Claimed,
        stall: Option<Stall>,
        doom: Option<RunError>,
    ) -> Result<(), Quit> {
        let (shared, run) = (self.crew.shared.clone(), &claimed.run);
        let now = shared.time.now();
        // It comes round less often the longer nobody can take it.
        let pause = stall
            .as_ref()
            .map_or(Duration::ZERO, |it| now.since(it.since))
            .clamp(Duration::from_secs(1), Duration::from_secs(120));
        tracing::warn!(run = %run.id, missing = stall.as_ref().map(|it| it.missing.as_str()), "this worker cannot advance a run");
        let position = claimed.journal.last().map_or(0, |entry| entry.position + 1);
        let mut commit = self.blank_commit(run, position, Hold::HandBack { due_at: now + pause, stall });
        if let Some(lifecycle) = doom.and_then(|error| run.lifecycle.apply(Transition::Fail(error), now)) {
            let policy_epoch = self.persist(|| shared.store.epochs(run.organization_id)).await?.0.policy;
            let effects = Effects { cleanup: true, ..Effects::default() };
            commit.decision =
                Some(Decision { policy_epoch, facts: None, lifecycle: Some(lifecycle), effects });
        }
        self.commit(commit).await?;
        shared.bell.ring_here();
        Ok(())
    }
}
