//! What a child's ending means for the site that started it.

use std::sync::Arc;

use agentic_core::run::{self, Lifecycle, RunError, RunResult};
use agentic_core::{Bounded, RunId};

use super::{At, Produced, State};

impl State {
    pub(super) fn child_started(&mut self, at: At, id: RunId) {
        self.children.insert(id, at);
        self.awaiting.insert(at);
        if let Some((brood, item)) = self.brood(at.node).zip(at.item) {
            brood.run_ids[item as usize] = Some(id);
        }
    }

    pub(super) fn child_ended(&mut self, id: RunId, lifecycle: &Lifecycle) -> Option<()> {
        let at = self.children.remove(&id).filter(|at| self.awaiting.remove(at))?;
        let produced = match &lifecycle.state {
            run::State::Succeeded { result, .. } => self.child_succeeded(at, result),
            run::State::Failed { error, .. } => Err(error.clone()),
            run::State::Cancelled { cancellation: it, .. } => Err(RunError::business(
                "child_cancelled",
                format!("{} cancelled the child: {}", it.by, it.reason),
            )),
            _ => return None,
        };
        self.finish(at, produced);
        Some(())
    }

    fn child_succeeded(&mut self, at: At, result: &RunResult) -> Produced {
        let output = Arc::new(Bounded { value: result.output.clone(), truncated: result.truncated });
        self.refs.extend((!result.refs.is_empty()).then(|| (at, result.refs.clone())));
        let Some(reason) = result.partial_reason else { return Ok(Some(output)) };
        match self.brood(at.node) {
            Some(brood) => brood.any_partial = true,
            None => drop(self.outputs.insert(at.node, output)),
        }
        let (code, message) = (reason.to_string(), "the child stopped before its work was complete");
        // The step after an unapproved refund must not announce it, unless the author says so.
        if !self.work(at.node).is_some_and(|work| work.continue_on_error) {
            return Err(RunError::ceiling(reason, &code, message));
        }
        self.mark = self.mark.into_iter().chain([(at.node, reason)]).min();
        Err(RunError::business(&code, message))
    }
}
