//! What the end of a wait, or of a child, means for the site that waited.

use std::sync::Arc;

use agentic_core::journal::WaitKind;
use agentic_core::language::{NodeKind, OnTimeout, WaitFor};
use agentic_core::run::{self, Lifecycle, PartialReason, RunError, RunResult};
use agentic_core::wait::{Closed, Verdict};
use agentic_core::{Bounded, RunId, Timestamp, WaitId};
use serde_json::Value;

use super::{At, Phase, State};

#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenWait {
    /// An admission has no site.
    pub at: Option<At>,
    pub kind: WaitKind,
    pub expires_at: Timestamp,
    pub cut_short: bool,
}

pub(crate) fn out_of_time() -> RunError {
    RunError::ceiling(
        PartialReason::LimitReached,
        "max_run_duration",
        "the run reached its `max_run_duration_s`",
    )
}

/// What a child's ending is to its parent.
fn child_outcome(lifecycle: &Lifecycle) -> Option<Result<&RunResult, RunError>> {
    match &lifecycle.state {
        run::State::Succeeded { result, .. } => Some(Ok(result)),
        run::State::Failed { error, .. } => Some(Err(error.clone())),
        run::State::Cancelled { cancellation: it, .. } => Some(Err(RunError::business(
            "child_cancelled",
            format!("{} cancelled the child: {}", it.by, it.reason),
        ))),
        _ => None,
    }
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
        let wait = self.waits.remove(&id)?;
        let Some(at) = wait.at else {
            self.admission = closed.cloned();
            return Some(());
        };
        let said = |code, what| {
            let by = closed.and_then(|it| it.by.as_ref()).map(|by| format!(" by {by}")).unwrap_or_default();
            let comment =
                closed.and_then(|it| it.comment.as_ref()).map(|it| format!(": {it}")).unwrap_or_default();
            Err(RunError::business(code, format!("{what}{by}{comment}")))
        };
        let produced = match (wait.kind, closed.map_or(&Verdict::Expired, |closed| &closed.verdict)) {
            (WaitKind::Call, Verdict::Approved) | (WaitKind::UnknownEffect, Verdict::Retry) => {
                let call = self.calls.get_mut(&at)?;
                (call.approved, call.faults) = (call.approved || wait.kind == WaitKind::Call, 0);
                self.agenda.insert(at);
                return Some(());
            }
            (_, Verdict::Approved | Verdict::Event(_)) => Ok(None),
            (_, Verdict::Done(value)) => {
                Ok(Some(Arc::new(Bounded { value: value.clone(), truncated: false })))
            }
            (_, Verdict::Rejected) => said("approval_rejected", "rejected"),
            (_, Verdict::Failed) => said("tool_failed", "resolved as failed"),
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
            (WaitKind::Node | WaitKind::Admission, _) => said("approval_expired", "nobody decided in time"),
            (WaitKind::Event | WaitKind::Delay, _) => match &self.program.workflow[at.node].kind {
                NodeKind::Wait(wait)
                    if matches!(wait.until, WaitFor::Event { on_timeout: OnTimeout::Fail, .. }) =>
                {
                    said("wait_timed_out", "the event did not come in time")
                }
                _ => Ok(None),
            },
        };
        self.finish(at, produced);
        Some(())
    }

    pub(super) fn child_ended(&mut self, id: RunId, lifecycle: &Lifecycle) -> Option<()> {
        let node = self.children.remove(&id).filter(|&node| self.awaits_child(node))?;
        let produced = child_outcome(lifecycle)?.and_then(|result| {
            self.outputs.insert(
                node,
                Arc::new(Bounded { value: result.output.clone(), truncated: result.truncated }),
            );
            self.refs.extend((!result.refs.is_empty()).then(|| (node.into(), result.refs.clone())));
            match result.partial_reason {
                // The step after an unapproved refund must not announce it, unless the author says so.
                Some(reason) if !self.work(node).is_some_and(|work| work.continue_on_error) => {
                    return Err(RunError::ceiling(
                        reason,
                        &reason.to_string(),
                        "the child stopped before its work was complete",
                    ));
                }
                reason => self.mark = self.mark.into_iter().chain(reason.map(|reason| (node, reason))).min(),
            }
            Ok(None)
        });
        self.finish(node.into(), produced);
        Some(())
    }
}
