//! `wait` nodes, and the upkeep of every open wait.

use std::{sync::Arc, time::Duration};

use agentic_core::journal::{Fact, Site, WaitKind};
use agentic_core::language::{EventMatch, Wait, WaitFor};
use agentic_core::run::{RunError, State, Transition, Waiting, WaitingOn};
use agentic_core::wait::Request;
use agentic_core::{Timestamp, WaitId};
use serde_json::{Map, Value};

use super::{Decided, Decider};
use crate::birth::wait_row;

impl Decider<'_, '_> {
    pub(super) fn open_wait(&mut self, site: Site, wait: &Wait) -> Decided {
        self.check_time()?;
        let timeout = Duration::from_secs(wait.timeout_s);
        let WaitFor::Event { event, .. } = &wait.until else {
            return Ok(self.wait(site, WaitKind::Delay, timeout, None, None));
        };
        let (request, wanted) = self.event_request(event, self.first_created())?;
        Ok(self.wait(site, WaitKind::Event, timeout, Some(request), Some(wanted)))
    }

    /// The values that an event's data must hold.
    pub(super) fn wanted(&self, event: &EventMatch) -> Result<Value, RunError> {
        let resolve = |(key, template): (&String, _)| match self.resolve(template)? {
            Value::Null => Err(RunError::business(
                "unresolved_reference",
                format!("{} has no value", template.describe()),
            )),
            value => Ok((key.clone(), value)),
        };
        event.matches.iter().map(resolve).collect::<Result<Map<_, _>, _>>().map(Value::from)
    }

    /// The request for an event that has come since a time, and those values.
    pub(super) fn event_request(
        &self,
        event: &EventMatch,
        since: Timestamp,
    ) -> Result<(Request, Arc<Value>), RunError> {
        let wanted = self.wanted(event)?;
        let topic = event.shape().topic(&wanted).ok_or_else(|| {
            RunError::business(
                "wait_match_not_scalar",
                "an event is matched on text, numbers and booleans only",
            )
        })?;
        let (since, taken) =
            (Some(since).filter(|&it| it != self.machine.run.created_at), self.events_taken(&wanted));
        Ok((Request::Event { event_type: event.event_type.clone(), topic, since, taken }, Arc::new(wanted)))
    }

    /// Opens a wait, which never outlasts the run's deadline.
    pub(super) fn wait(
        &mut self,
        site: Site,
        kind: WaitKind,
        ttl: Duration,
        request: Option<Request>,
        arguments: Option<Arc<Value>>,
    ) -> Fact {
        let (id, now) = (WaitId((self.env.new_id)()), self.env.now);
        let (expires_at, cut_short) = ((now + ttl).min(self.deadline()), now + ttl > self.deadline());
        let row =
            request.map(|request| wait_row(&self.machine.run, id, Some(&site), request, now, expires_at));
        self.machine.step.effects.waits.extend(row);
        Fact::WaitOpened { site, id, kind, expires_at, cut_short, arguments }
    }

    fn overdue(&self, delays: bool) -> Vec<WaitId> {
        let waits = self.machine.state.waits.iter();
        let overdue = waits
            .filter(|(_, wait)| wait.expires_at <= self.env.now && (wait.kind == WaitKind::Delay) == delays);
        overdue.map(|(&id, _)| id).collect()
    }

    pub(super) fn end_delays(&mut self) {
        self.overdue(true).into_iter().for_each(|id| self.emit(Fact::DelayEnded { id }));
    }

    /// Asks the store to expire what is overdue, since only its row knows whether an answer came in
    /// time, and makes the run's status name its oldest approval, else its oldest wait.
    pub(super) fn show_waits(&mut self) {
        self.machine.step.effects.expire = self.overdue(false);
        let waiting = |(&id, wait): (&WaitId, &crate::state::OpenWait)| {
            let on = match wait.kind {
                WaitKind::Event => WaitingOn::Event,
                WaitKind::Delay => WaitingOn::Delay,
                _ => WaitingOn::Approval,
            };
            Waiting { on, ref_id: Some(id), expires_at: wait.expires_at }
        };
        let shown =
            self.machine.state.waits.iter().map(waiting).min_by_key(|it| it.on != WaitingOn::Approval);
        match shown {
            Some(shown) if self.machine.run.lifecycle.state == State::Waiting(shown) => {}
            Some(shown) => self.machine.transition(Transition::MarkWaiting(shown), self.env.now),
            None => self.machine.transition(Transition::Resume, self.env.now),
        }
    }
}
