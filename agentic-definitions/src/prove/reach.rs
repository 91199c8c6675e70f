//! What a definition reaches through everything that it names: tools, depth, and perhaps itself.

use std::sync::Arc;

use agentic_core::definition::Definition;
use agentic_core::language::Worker;
use agentic_core::{DefinitionId, Scopes};

use super::{Parsed, Prover};

#[derive(Default)]
pub(crate) struct Reach {
    /// The tools that its nodes, and its subworkflows' nodes, cannot do without.
    pub required: Scopes,
    /// Those, and the tools of every agent in its tree.
    pub declared: Scopes,
    /// How many workflows deep it is. An agent adds none.
    pub depth: usize,
    /// A workflow in its tree that reaches itself.
    pub cycle: Option<DefinitionId>,
}

impl Reach {
    /// Whether these are the scopes that a definition was published with.
    pub fn is_stored_in(&self, definition: &Definition) -> bool {
        let stored = definition.published.as_ref().and_then(|published| published.scopes());
        stored.is_some_and(|(required, declared)| required == self.required && declared == self.declared)
    }
}

impl Prover<'_> {
    /// Derived from the configurations alone, never from the scopes that they store.
    pub fn reach(&mut self, id: DefinitionId) -> Arc<Reach> {
        match self.reach.get(&id) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return Arc::new(Reach { cycle: Some(id), ..Reach::default() }),
            None => self.reach.insert(id, None),
        };
        let mut reach = Reach::default();
        match &self.read(id).parsed {
            Parsed::Agent(agent) => reach.declared.extend(agent.tools.iter().map(|tool| &tool.name)),
            Parsed::Workflow(workflow) => {
                reach.required.extend(workflow.tools().map(|tool| &tool.name));
                reach.declared = reach.required.clone();
                let children = workflow.work().filter_map(|(_, work)| match &work.by {
                    Worker::Agent(target) | Worker::Workflow(target) => target.id(),
                    Worker::Tool(_) => None,
                });
                for child in children.collect::<std::collections::BTreeSet<_>>() {
                    let below = self.reach(child);
                    reach.required.extend(below.required.iter());
                    reach.declared.extend(below.declared.iter());
                    (reach.depth, reach.cycle) = (reach.depth.max(below.depth), reach.cycle.or(below.cycle));
                }
                reach.depth += 1;
            }
            Parsed::Skill(_) | Parsed::Nothing => {}
        }
        let reach = Arc::new(reach);
        self.reach.insert(id, Some(reach.clone()));
        reach
    }
}
