//! How a finished walk ends its run: nothing done is a failure, and something done is a partial success.

use std::collections::HashSet;

use agentic_core::language::{NodeKind, Unresolved};
use agentic_core::limits::PAYLOAD_BYTES;
use agentic_core::run::{ErrorClass, PartialReason, RunError, RunResult, Transition};
use agentic_core::{Bounded, bound, json};
use serde_json::Value;

use super::{Decider, unresolved};

impl Decider<'_, '_> {
    pub(super) fn end_if_done(&mut self) {
        let ending = match &self.program.agent {
            Some(agent) => self.agent_ending(agent),
            None => self.walk_ending(),
        };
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
        let projected = if partial_reason.is_none() { self.projection()? } else { None };
        let (output, already_cut) = match projected {
            Some(output) => (output, false),
            None => (
                outputs.iter().map(|(&node, output)| (&*workflow[node].id, output.value.clone())).collect(),
                outputs.values().any(|output| output.truncated),
            ),
        };
        let mut output = bound(output, PAYLOAD_BYTES);
        output.truncated |= already_cut;
        let mut summary =
            format!("{} of {} nodes produced output", outputs.len(), workflow.producers().count());
        summary
            .extend(self.machine.state.exit.map(|exit| format!(", and it ended at `{}`", workflow[exit].id)));
        Ok(self.result(summary, output, partial_reason))
    }

    /// The output that the `end` node names, or else the workflow.
    fn projection(&self) -> Result<Option<Value>, RunError> {
        let workflow = &self.program.workflow;
        let exit = self.machine.state.exit.map(|exit| &workflow[exit]);
        if let Some(node) = exit
            && let NodeKind::End(Some(result)) = &node.kind
        {
            let at_node = |error| RunError { node: Some(node.id.to_string()), ..error };
            return self.resolve(result).map(Some).map_err(at_node);
        }
        match workflow.result.as_ref().map(|result| result.resolve(|it| self.read(it))).transpose() {
            // An early ending is a success, even if `result` names a step that it left out.
            Err(Unresolved::Missing(_)) if exit.is_some() => Ok(None),
            projected => projected.map_err(unresolved),
        }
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
