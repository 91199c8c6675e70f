//! A run's first step.

use agentic_core::Scope;
use agentic_core::run::{Cancellation, RunError, Transition};
use agentic_core::wait::{Closed, Verdict};
use agentic_policy::Permit;

use super::Decider;
use crate::birth::denied;

impl Decider<'_, '_> {
    /// Starts the run's clock once nothing holds it. Answers whether the walk may go on.
    pub(super) fn admit(&mut self) -> bool {
        let (machine, now) = (&mut *self.machine, self.env.now);
        if machine.run.lifecycle.started_at.is_some() {
            return true;
        }
        if !machine.state.waits.is_empty() {
            return false;
        }
        let transition = match machine.state.admission.clone() {
            None => None,
            // A denial that arrived during the wait outweighs the approval.
            Some(Closed { verdict: Verdict::Approved, .. }) => Some(
                match agentic_policy::judge(
                    self.env.policy,
                    Scope::RUN_START,
                    &machine.run,
                    &machine.run.input,
                ) {
                    Permit::Deny { why, .. } => Transition::Fail(denied(why)),
                    _ => Transition::Admit,
                },
            ),
            Some(Closed { verdict: Verdict::Rejected, by: Some(by), comment, .. }) => {
                Some(Transition::Cancel(Cancellation {
                    by,
                    reason: comment.unwrap_or_else(|| "its start was rejected".into()),
                }))
            }
            Some(_) => Some(Transition::Fail(RunError::business(
                "approval_expired",
                "nobody approved the start in time",
            ))),
        };
        transition
            .into_iter()
            .chain([Transition::Claim])
            .for_each(|transition| machine.transition(transition, now));
        machine.run.status().is_live()
    }
}
