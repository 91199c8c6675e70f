//! How a finished walk ends its run: nothing done is a failure, and something done is a partial success.

use std::collections::HashSet;

use agentic_core::limits::PAYLOAD_BYTES;
use agentic_core::run::{ErrorClass, PartialReason, RunError, RunResult, Transition};
use agentic_core::{bound, json};

use super::Decider;

impl Decider<'_, '_> {
    pub(super) fn end_if_done(&mut self) {
        let state = &self.machine.state;
        let ending = match state.ending() {
            None => return,
            Some(None) => self.result(state.mark.map(|(_, reason)| reason)),
            Some(Some(stop)) if stop.class == ErrorClass::Ceiling && !state.outputs.is_empty() => {
                self.result(stop.partial_reason)
            }
            Some(Some(error)) => Err(error.clone()),
        };
        self.machine.transition(ending.map_or_else(Transition::Fail, Transition::Succeed), self.env.now);
    }

    /// A partial run keeps every node's output, since what its `result` names may not have run.
    fn result(&self, partial_reason: Option<PartialReason>) -> Result<RunResult, RunError> {
        let (workflow, outputs) = (&self.program.workflow, &self.machine.state.outputs);
        let (output, already_cut) = match workflow.result.as_ref().filter(|_| partial_reason.is_none()) {
            Some(projection) => (self.resolve(projection)?, false),
            None => (
                outputs.iter().map(|(&node, output)| (&*workflow[node].id, output.value.clone())).collect(),
                outputs.values().any(|output| output.truncated),
            ),
        };
        let output = bound(output, PAYLOAD_BYTES);

        let (mut seen, mut bytes) = (HashSet::new(), 1);
        let refs =
            self.machine.state.refs.values().flatten().filter(|it| seen.insert(*it)).take_while(|it| {
                bytes += json::size(it) + 1;
                bytes <= PAYLOAD_BYTES
            });
        let refs = refs.cloned().collect();
        Ok(RunResult {
            summary: format!("{} of {} nodes produced output", outputs.len(), workflow.work().count()),
            output: output.value,
            refs,
            truncated: already_cut || output.truncated || bytes > PAYLOAD_BYTES,
            partial_reason,
        })
    }
}
