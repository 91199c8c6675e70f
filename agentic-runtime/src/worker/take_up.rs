//! Taking up a leased run, or handing it back.

use std::time::Duration;

use agentic_core::limits::TAKEOVERS;
use agentic_core::run::{Run, RunError, Stall, Transition};
use agentic_core::store::{Cleanup, Decision, Effects, Hold, Leased};

use super::driver::Driver;
use super::folded::Unfolded;
use super::place::{Place, Quit};
use super::stall::{give_up, stall};

/// A position that no journal reaches, for a commit that adds nothing to one.
const NOWHERE: u32 = i32::MAX as u32;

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

    async fn take_up(self, leased: Leased) -> Result<(), Quit> {
        let (shared, slot) = (self.crew.shared.clone(), &leased.slot);
        let parked = self.crew.parked.take(&leased);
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
