//! `wait` and `approval` nodes, and the upkeep of every open wait.

use std::{sync::Arc, time::Duration};

use agentic_core::WaitId;
use agentic_core::event::Shape;
use agentic_core::journal::{Fact, Site, WaitKind};
use agentic_core::language::{Approval, Template, Unresolved, Wait, WaitFor};
use agentic_core::run::{RunError, State, Transition, Waiting, WaitingOn};
use agentic_core::wait::Request;
use serde_json::{Map, Value};

use super::{Decided, Decider, unresolved};
use crate::birth::wait_row;

impl Decider<'_, '_> {
    pub(super) fn open_wait(&mut self, site: Site, wait: &Wait) -> Decided {
        self.check_time()?;
        let timeout = Duration::from_secs(wait.timeout_s);
        let WaitFor::Event { event_type, matches, .. } = &wait.until else {
            return Ok(self.wait(site, WaitKind::Delay, timeout, None, None));
        };
        let mut wanted = Map::new();
        for (key, template) in matches {
            match (self.resolve(template)?, template) {
                (Value::Null, Template::Reference(reference)) => {
                    return Err(unresolved(Unresolved::Missing(reference)).into());
                }
                (value, _) => wanted.insert(key.clone(), value),
            };
        }
        let (shape, wanted) = (
            Shape { event_type: event_type.clone(), keys: matches.keys().cloned().collect() },
            wanted.into(),
        );
        let topic = shape.topic(&wanted).ok_or_else(|| {
            RunError::business(
                "wait_match_not_scalar",
                "an event is matched on text, numbers and booleans only",
            )
        })?;
        let request = Request::Event { event_type: shape.event_type, topic };
        Ok(self.wait(site, WaitKind::Event, timeout, Some(request), Some(Arc::new(wanted))))
    }

    pub(super) fn open_approval(&mut self, site: Site, approval: &Approval) -> Decided {
        self.check_time()?;
        let input = self.resolve(&approval.input)?;
        let request = Request::Node {
            action: approval.action.clone(),
            summary: approval.summary.clone(),
            input: input.clone(),
        };
        Ok(self.wait(
            site,
            WaitKind::Node,
            Duration::from_secs(approval.ttl_s),
            Some(request),
            Some(Arc::new(input)),
        ))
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
