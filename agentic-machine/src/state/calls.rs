//! One call, through its attempts.

use std::sync::Arc;

use agentic_core::funds::Account;
use agentic_core::journal::Outcome;
use agentic_core::run::ResourceRef;
use agentic_core::{Money, Timestamp};
use serde_json::Value;

use super::{At, State};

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
    Faulted {
        outcome: Outcome,
        repeatable: bool,
    },
    Backoff(Timestamp),
}

impl State {
    pub fn in_flight(&self) -> impl Iterator<Item = At> {
        let in_flight = self.calls.iter().filter(|(_, call)| matches!(call.phase, Phase::InFlight { .. }));
        in_flight.map(|(&at, _)| at).collect::<std::collections::BTreeSet<_>>().into_iter()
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
            self.calls.insert(
                at,
                CallState { arguments, attempts: 0, faults: 0, approved: false, phase: Phase::Ready },
            );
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
        self.calls_made += u32::from(call.attempts == 1);
        Some(())
    }

    pub(super) fn call_settled(&mut self, at: At, outcome: &Outcome, refs: &[ResourceRef]) -> Option<()> {
        let call = self.calls.get_mut(&at)?;
        let Phase::InFlight { repeatable, .. } = call.phase else { return None };
        match outcome {
            Outcome::Output(output) => {
                self.refs.extend((!refs.is_empty()).then(|| (at, refs.to_vec())));
                self.finish(at, Ok(Some(output.clone())));
            }
            Outcome::Error(error) => self.finish(at, Err(error.clone())),
            fault => {
                // A crash is the worker's fault and not the tool's. The count of takeovers bounds it.
                call.faults += u32::from(*fault != Outcome::Lost);
                call.phase = Phase::Faulted { outcome: fault.clone(), repeatable };
                self.agenda.insert(at);
            }
        }
        Some(())
    }
}
