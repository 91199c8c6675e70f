//! What the end of a wait means for the site that waited.

use std::sync::Arc;

use agentic_core::journal::WaitKind;
use agentic_core::language::{NodeIndex, NodeKind, OnTimeout, StepStatus, WaitFor};
use agentic_core::run::{PartialReason, RunError};
use agentic_core::wait::{Closed, Verdict};
use agentic_core::{Bounded, Timestamp, WaitId};
use serde_json::{Value, json};

use super::{At, Phase, State};

#[derive(Clone, Debug)]
pub(crate) struct OpenWait {
    /// An admission has no site.
    pub at: Option<At>,
    pub kind: WaitKind,
    pub expires_at: Timestamp,
    pub cut_short: bool,
    /// The input of an `approval` node, or an event's match.
    pub shown: Option<Arc<Value>>,
}

pub(crate) fn out_of_time() -> RunError {
    RunError::ceiling(
        PartialReason::LimitReached,
        "max_run_duration",
        "the run reached its `max_run_duration_s`",
    )
}

impl State {
    pub(super) fn wait_opened(
        &mut self,
        id: WaitId,
        wait: OpenWait,
        arguments: Option<&Arc<Value>>,
    ) -> Option<()> {
        if matches!(wait.kind, WaitKind::Call | WaitKind::UnknownEffect) {
            let call = self.call(wait.at?, arguments)?;
            call.phase = Phase::Ready;
            call.doubt.take_if(|_| wait.kind == WaitKind::UnknownEffect);
        }
        self.conversation.iter_mut().for_each(|conversation| conversation.waited());
        self.waits.insert(id, wait);
        Some(())
    }

    /// A delay has no row, and so no verdict.
    pub(super) fn wait_closed(&mut self, id: WaitId, closed: Option<&Closed>) -> Option<()> {
        if let Some(position) = self.lookouts.iter().position(|&lookout| lookout == id) {
            let Verdict::Event(event) = &closed?.verdict else { return None };
            self.cancelled_by.get_or_insert_with(|| (position, event.clone()));
            return Some(());
        }
        let wait = self.waits.remove(&id)?;
        let Some(at) = wait.at else {
            self.admission = closed.cloned();
            return Some(());
        };
        let said = |code, what| {
            let by = closed.and_then(|it| it.by.as_ref()).map(|by| format!(" by {by}")).unwrap_or_default();
            let comment =
                closed.and_then(|it| it.comment.as_ref()).map(|it| format!(": {it}")).unwrap_or_default();
            RunError::business(code, format!("{what}{by}{comment}"))
        };
        let produced = match (wait.kind, closed.map_or(&Verdict::Expired, |closed| &closed.verdict)) {
            (WaitKind::Call, Verdict::Approved) | (WaitKind::UnknownEffect, Verdict::Retry) => {
                let call = self.calls.get_mut(&at)?;
                (call.approved, call.faults) = (call.approved || wait.kind == WaitKind::Call, 0);
                self.agenda.insert(at);
                return Some(());
            }
            (_, Verdict::Approved | Verdict::Edited(_)) => Ok(self.approved(at.node, wait.shown, closed?)),
            (_, Verdict::Event(_)) => Ok(None),
            (_, Verdict::Done(value)) => {
                Ok(Some(Arc::new(Bounded { value: value.clone(), truncated: false })))
            }
            (WaitKind::Node, Verdict::Rejected) => {
                return self.declined(at, StepStatus::Failed, said("approval_rejected", "rejected"));
            }
            (_, Verdict::Rejected) => Err(said("approval_rejected", "rejected")),
            (_, Verdict::Failed) => Err(said("tool_failed", "resolved as failed")),
            (WaitKind::UnknownEffect, _) => {
                Err(RunError::platform("effect_unknown", "nobody found out in time what the call did"))
            }
            // A wait that the deadline cut short is neither a delay that passed nor a reply that never came.
            _ if wait.cut_short => Err(out_of_time()),
            (WaitKind::Call, _) => Err(RunError::ceiling(
                PartialReason::ApprovalExpired,
                "approval_expired",
                "nobody approved the call in time",
            )),
            (WaitKind::Node, _) => {
                return self.declined(
                    at,
                    StepStatus::TimedOut,
                    said("approval_expired", "nobody decided in time"),
                );
            }
            (WaitKind::Event, _) => match &self.program.workflow[at.node].kind {
                NodeKind::Wait(wait)
                    if matches!(wait.until, WaitFor::Event { on_timeout: OnTimeout::Fail, .. }) =>
                {
                    Err(said("wait_timed_out", "the event did not come in time"))
                }
                _ => {
                    self.set_back(at.node, StepStatus::TimedOut, None);
                    Ok(None)
                }
            },
            (WaitKind::Delay, _) => Ok(None),
            (WaitKind::Admission | WaitKind::CancelOn, _) => return None,
        };
        self.finish(at, produced);
        Some(())
    }

    /// An approval with editable keys gives its input as the person left it.
    fn approved(&self, node: NodeIndex, shown: Option<Arc<Value>>, closed: &Closed) -> Option<Arc<Bounded>> {
        let mut input = shown.filter(|_| self.program.workflow[node].kind.has_output())?.as_object()?.clone();
        if let Verdict::Edited(Value::Object(edit)) = &closed.verdict {
            input.extend(edit.clone());
        }
        let value = json!({"input": input, "decided_by": closed.by, "comment": closed.comment});
        Some(Arc::new(Bounded { value, truncated: false }))
    }

    /// Enters an approval's `on_reject` or `on_expire`, or else fails it.
    fn declined(&mut self, at: At, status: StepStatus, error: RunError) -> Option<()> {
        let NodeKind::Approval(approval) = &self.program.workflow[at.node].kind else { return None };
        match if status == StepStatus::TimedOut { approval.on_expire } else { approval.on_reject } {
            Some(handler) => {
                self.set_back(at.node, status, Some(&error));
                self.enter(handler);
            }
            None => self.finish(at, Err(error)),
        }
        Some(())
    }
}
