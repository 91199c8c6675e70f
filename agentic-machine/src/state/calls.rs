//! One call, through its attempts.

use std::sync::Arc;

use agentic_core::funds::Account;
use agentic_core::journal::Outcome;
use agentic_core::legacy::Doubt;
use agentic_core::run::ResourceRef;
use agentic_core::{Bounded, Money, RunId, Timestamp};
use serde_json::Value;
use uuid::Uuid;

use super::{At, Role, State};

#[derive(Debug)]
pub(crate) struct CallState {
    pub arguments: Arc<Value>,
    /// Attempts begun.
    pub attempts: u32,
    /// Attempts that count against the tool's limit.
    pub faults: u32,
    /// Whether a person has approved it.
    pub approved: bool,
    pub phase: Phase,
    /// Set until a person is asked about it.
    pub doubt: Option<Doubt>,
    /// The idempotency key that it had in an earlier run.
    pub key: Option<Uuid>,
}

impl CallState {
    pub fn needs_a_person(&self) -> bool {
        self.doubt.as_ref().is_some_and(|doubt| !doubt.repeatable)
    }
}

#[derive(Debug)]
pub(crate) enum Phase {
    /// An attempt can begin, if the checks allow.
    Ready,
    InFlight {
        repeatable: bool,
        reserved: Money,
        day: Account,
    },
    /// The last attempt brought neither data nor a business error.
    Faulted(Outcome),
    Backoff(Timestamp),
}

impl State {
    pub fn in_flight(&self) -> impl Iterator<Item = At> {
        let in_flight = self.calls.iter().filter(|(_, call)| matches!(call.phase, Phase::InFlight { .. }));
        in_flight.map(|(&at, _)| at).collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    /// The idempotency key of the call at a site of this run.
    pub fn key(&self, run: RunId, at: At) -> Uuid {
        let inherited = self.calls.get(&at).and_then(|call| call.key);
        inherited.unwrap_or_else(|| crate::idempotency_key(run, &self.site(at)))
    }

    /// What a call in flight has reserved, and on which day.
    pub fn reservation(&self, at: At) -> Option<(Money, Account)> {
        match self.calls.get(&at)?.phase {
            Phase::InFlight { reserved, day, .. } => Some((reserved, day)),
            _ => None,
        }
    }

    /// The call at a site. Its first fact brings its arguments.
    pub(super) fn call(&mut self, at: At, arguments: Option<&Arc<Value>>) -> Option<&mut CallState> {
        if let Some(arguments) = arguments.cloned() {
            let (attempts, faults, approved, doubt, key) = Default::default();
            let fresh = CallState {
                arguments: arguments.clone(),
                attempts,
                faults,
                approved,
                phase: Phase::Ready,
                doubt,
                key,
            };
            self.calls.entry(at).or_insert(fresh).arguments = arguments;
        }
        self.calls.get_mut(&at)
    }

    pub(super) fn call_begun(
        &mut self,
        at: At,
        arguments: Option<&Arc<Value>>,
        repeatable: bool,
        reserved: Money,
        when: Timestamp,
    ) -> Option<()> {
        let call = self.call(at, arguments)?;
        call.attempts += 1;
        call.phase = Phase::InFlight { repeatable, reserved, day: Account::day_of(when) };
        match (call.attempts, self.conversation.as_mut().map(|it| (it.role(at), it))) {
            (1, Some((Role::Turn, conversation))) => conversation.turn_begun(when),
            (1, None | Some((Role::Call(_), _))) => self.calls_made += 1,
            _ => {}
        }
        Some(())
    }

    pub(super) fn call_succeeded(&mut self, at: At, output: Arc<Bounded>, refs: &[ResourceRef]) {
        self.refs.extend((!refs.is_empty()).then(|| (at, refs.to_vec())));
        self.finish(at, Ok(Some(output)));
    }

    pub(super) fn call_settled(&mut self, at: At, outcome: &Outcome, refs: &[ResourceRef]) -> Option<()> {
        let call = self.calls.get_mut(&at)?;
        let Phase::InFlight { repeatable, .. } = call.phase else { return None };
        match outcome {
            Outcome::Output(output) => self.call_succeeded(at, output.clone(), refs),
            Outcome::Reply(reply) => self.replied(at, reply)?,
            Outcome::Error(error) => self.finish(at, Err(error.clone())),
            fault => {
                // A crash is the worker's fault and not the tool's. The count of takeovers bounds it.
                call.faults += u32::from(*fault != Outcome::Lost);
                call.phase = Phase::Faulted(fault.clone());
                match fault {
                    Outcome::Unknown(error) => {
                        call.doubt = Some(Doubt { cause: error.message.clone(), repeatable })
                    }
                    Outcome::Lost => {
                        call.doubt = Some(Doubt { cause: "its worker was lost".into(), repeatable })
                    }
                    _ => {}
                }
                self.agenda.insert(at);
            }
        }
        Some(())
    }
}
