//! `agent` and `subworkflow` nodes. A child is built from the parent's frozen tree, and reads no
//! live definition.

use agentic_core::definition::Kind;
use agentic_core::journal::{Fact, Site};
use agentic_core::language::{Target, Work};
use agentic_core::limits::WORKFLOW_DEPTH;
use agentic_core::run::{Lineage, PartialReason, RunError, Source};

use super::{Decided, Decider};
use crate::birth::Origin;
use crate::check_input;
use crate::state::At;

impl Decider<'_, '_> {
    pub(super) fn start_child(&mut self, at: At, site: Site, target: &Target, work: &Work) -> Decided {
        self.check_time()?;
        let child = self
            .program
            .child(target)
            .ok_or_else(|| RunError::platform("invalid_snapshot", "the child was not frozen"))?;
        let parent = &self.machine.run;
        if child.snapshot.kind() == Kind::Workflow && parent.ancestors().len() + 2 > WORKFLOW_DEPTH {
            return Err(RunError::business(
                "depth_exceeded",
                format!("a tree is at most {WORKFLOW_DEPTH} workflows deep"),
            )
            .into());
        }
        let input = self.input_at(at, work)?;
        let refused = |why| {
            RunError::business("start_refused", format!("`{}` rejects its input: {why}", child.snapshot.name))
        };
        check_input(&input).and_then(|()| child.accepts(&input)).map_err(refused)?;
        if self.env.policy.day_cap.is_some()
            && agentic_policy::day_is_spent(self.env.policy, self.after_step(self.env.funds)?.day)
        {
            return Err(RunError::ceiling(
                PartialReason::BudgetExhausted,
                "start_refused",
                "the day cap is spent",
            )
            .into());
        }

        let (runs, definitions, max_cost_cents) = match parent.lineage.clone() {
            Some(above) => (above.runs, above.definitions, above.max_cost_cents),
            None => (Vec::new(), Vec::new(), self.program.snapshot.ceilings.max_cost_cents),
        };
        let lineage = Lineage {
            runs: [runs, vec![parent.id]].concat(),
            definitions: [definitions, vec![parent.definition_id]].concat(),
            node: site.to_string(),
            max_cost_cents,
            since: self.tree_created(),
        };
        let delivery = match site.item {
            Some(item) => format!("{}/{item}:{}", parent.id, site.node),
            None => format!("{}:{}", parent.id, site.node),
        };
        let origin = Origin {
            organization: parent.organization_id,
            identity: &parent.principal.identity,
            held: &parent.principal.scopes,
            source: Source::WorkflowStep,
            key: Source::WorkflowStep.start_key(&delivery),
            conversation_id: parent.conversation_id,
            lineage: Some(lineage),
            reruns: self.earlier_child(at, &site).map(|earlier| Fact::Reruns { earlier, request: None }),
        };
        let mut start = child.bear(origin, input, self.env);
        start.run.labels.clone_from(&parent.labels);
        let id = start.run.id;
        self.machine.step.effects.children.push(start);
        Ok(Fact::ChildStarted { site, id })
    }
}
