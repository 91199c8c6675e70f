//! How a finished walk ends its run: nothing done is a failure, and something done is a partial success.

use std::collections::HashSet;

use agentic_core::limits::PAYLOAD_BYTES;
use agentic_core::run::{ErrorClass, PartialReason, RunError, RunResult, Transition};
use agentic_core::{Bounded, bound, json};

use super::Decider;

impl Decider<'_, '_> {
    pub(super) fn end_if_done(&mut self) {
        let ending =
            self.program.agent.as_ref().map_or_else(|| self.walk_ending(), |it| self.agent_ending(it));
        if let Some(ending) = ending {
            self.machine.transition(ending.map_or_else(Transition::Fail, Transition::Succeed), self.env.now);
        }
    }

    fn walk_ending(&self) -> Option<Result<RunResult, RunError>> {
        let state = &self.machine.state;
        Some(match state.ending()? {
            None => self.walk_result(state.mark.map(|(_, reason)| reason)),
            Some(stop) if stop.class == ErrorClass::Ceiling && !state.outputs.is_empty() => {
                self.walk_result(stop.partial_reason)
            }
            Some(error) => Err(error.clone()),
        })
    }

    /// A partial run keeps every node's output, since what its `result` names may not have run.
    fn walk_result(&self, partial_reason: Option<PartialReason>) -> Result<RunResult, RunError> {
        let (workflow, outputs) = (&self.program.workflow, &self.machine.state.outputs);
        let (output, already_cut) = match workflow.result.as_ref().filter(|_| partial_reason.is_none()) {
            Some(projection) => (self.resolve(projection)?, false),
            None => (
                outputs.iter().map(|(&node, output)| (&*workflow[node].id, output.value.clone())).collect(),
                outputs.values().any(|output| output.truncated),
            ),
        };
        let mut output = bound(output, PAYLOAD_BYTES);
        output.truncated |= already_cut;
        let summary = format!("{} of {} nodes produced output", outputs.len(), workflow.work().count());
        Ok(self.result(summary, output, partial_reason))
    }

    pub(super) fn result(
        &self,
        summary: String,
        output: Bounded,
        partial_reason: Option<PartialReason>,
    ) -> RunResult {
        let (mut seen, mut bytes) = (HashSet::new(), 1);
        let refs =
            self.machine.state.refs.values().flatten().filter(|it| seen.insert(*it)).take_while(|it| {
                bytes += json::size(it) + 1;
                bytes <= PAYLOAD_BYTES
            });
        let refs = refs.cloned().collect();
        let truncated = output.truncated || bytes > PAYLOAD_BYTES;
        RunResult { summary, output: output.value, refs, truncated, partial_reason }
    }
}
