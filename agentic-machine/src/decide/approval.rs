//! An `approval` node.

use std::{sync::Arc, time::Duration};

use agentic_core::journal::{Site, WaitKind};
use agentic_core::json;
use agentic_core::language::Approval;
use agentic_core::run::RunError;
use agentic_core::wait::{Approvers, Request};

use super::{Decided, Decider};

impl Decider<'_, '_> {
    pub(super) fn open_approval(&mut self, site: Site, approval: &Approval) -> Decided {
        self.check_time()?;
        let input = self.resolve(&approval.input)?;
        if !approval.editable.is_empty() && !input.is_object() {
            let message = format!("an editable input is a mapping, not {}", json::describe(&input));
            return Err(RunError::business("invalid_input", message).into());
        }
        let request = Request::Node {
            action: approval.action.clone(),
            summary: approval.summary.clone(),
            input: input.clone(),
            editable: approval.editable.iter().map(|(key, it)| (key.clone(), it.json().clone())).collect(),
            approvers: Approvers::meeting([&approval.eligibility], &self.machine.run.principal.identity),
        };
        let ttl = Duration::from_secs(approval.ttl_s);
        Ok(self.wait(site, WaitKind::Node, ttl, Some(request), Some(Arc::new(input))))
    }
}
