//! The events that cancel a run. Each is a wait with no site and no timer, which its ending closes.

use std::time::Duration;

use agentic_core::journal::{Fact, Site, WaitKind};
use agentic_core::limits::DURATION_SECONDS;
use agentic_core::run::{Cancellation, RunError, Transition};
use agentic_core::{ActorKind, Identity, WaitId};

use super::Decider;
use crate::birth::wait_row;

impl Decider<'_, '_> {
    /// Answers whether the walk may go on.
    pub(super) fn heed_cancel_on(&mut self) -> bool {
        let (state, events, now) = (&self.machine.state, &self.program.workflow.cancel_on, self.env.now);
        if let Some((position, id)) = &state.cancelled_by
            && let Some(event) = events.get(*position)
        {
            let by = Identity { kind: ActorKind::Trigger, id: event.event_type.clone() };
            let reason = format!("the event `{id}` matched `cancel_on`");
            self.machine.transition(Transition::Cancel(Cancellation { by, reason }), now);
            return false;
        }
        if state.lookouts.len() >= events.len() {
            return true;
        }
        match self.post_lookouts() {
            // A step of its own, so that an event that came first is read before any call begins.
            Ok(()) => self.machine.step.wake_at = Some(now),
            Err(error) => self.machine.abandon(error, now),
        }
        false
    }

    fn post_lookouts(&mut self) -> Result<(), RunError> {
        let events = self.program.workflow.cancel_on.iter();
        let requests: Vec<_> =
            events.map(|event| self.event_request(event, self.tree_created())).collect::<Result<_, _>>()?;
        // A policy can move the run's deadline, but never past this.
        let (now, expires_at) = (self.env.now, self.env.now + Duration::from_secs(DURATION_SECONDS));
        for (request, wanted) in requests {
            let id = WaitId((self.env.new_id)());
            let row = wait_row(&self.machine.run, id, None, request, now, expires_at);
            self.machine.step.effects.waits.push(row);
            let (site, kind, arguments) = (Site::default(), WaitKind::CancelOn, Some(wanted));
            self.emit(Fact::WaitOpened { site, id, kind, expires_at, cut_short: false, arguments });
        }
        Ok(())
    }
}
