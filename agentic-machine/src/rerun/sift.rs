//! Which of an earlier run's work a rerun keeps.

use std::collections::BTreeSet;

use agentic_core::journal::{Site, WaitKind};
use agentic_core::language::{NodeIndex, NodeKind, Worker};
use agentic_core::legacy::{Bequest, Left, Legacy};
use agentic_core::registry::{Registry, SideEffects};
use agentic_core::wait::Verdict;

use super::Holdings;
use crate::Program;

/// What a rerun from a path does with a site.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut<'p> {
    Stays,
    Goes,
    /// The path goes on into the site's child.
    Within(&'p str),
}

fn first_segment(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

/// The turn of an agent that a site or a path names.
fn turn(node: &str) -> Option<u32> {
    node.strip_prefix("turn-").or(node.strip_prefix("brief-"))?.parse().ok()
}

impl Program {
    /// Whether a path names a node or a turn: `send`, `people/send`, `people/3/draft/turn-2`.
    pub fn has_path(&self, path: &str) -> bool {
        if self.agent.is_some() {
            return turn(path).is_some();
        }
        self.split(path).is_some_and(|(node, _, rest)| {
            rest.is_empty() || self.child_at(node).is_some_and(|child| child.has_path(rest))
        })
    }

    /// A path's node, its item, and the rest.
    fn split<'p>(&self, path: &'p str) -> Option<(NodeIndex, Option<u32>, &'p str)> {
        let (id, rest) = first_segment(path);
        let (node, (item, beyond)) = (self.workflow.find(id)?, first_segment(rest));
        match (&self.workflow[node].kind, item.parse::<u32>()) {
            (NodeKind::Work(work), Ok(item)) if work.fanout.as_ref().is_some_and(|it| item < it.width) => {
                Some((node, Some(item), beyond))
            }
            _ => Some((node, None, rest)),
        }
    }

    pub(super) fn cut<'p>(&self, from: &'p str, site: &Site) -> Cut<'p> {
        let goes = |goes| if goes { Cut::Goes } else { Cut::Stays };
        if from.is_empty() || self.agent.is_some() {
            return goes(turn(&site.node) >= turn(from));
        }
        match self.split(from).zip(self.workflow.find(&site.node)) {
            Some(((first, ..), node)) if node != first => goes(self.follows(first, node)),
            Some(((_, item, rest), _)) if item.is_none() || item == site.item => {
                if rest.is_empty() {
                    Cut::Goes
                } else {
                    Cut::Within(rest)
                }
            }
            _ => Cut::Stays,
        }
    }

    /// Whether a node is inside the first, or runs only after it.
    fn follows(&self, first: NodeIndex, node: NodeIndex) -> bool {
        // Nodes are numbered as they are written, so the innermost container that began earlier holds both.
        let shared = self.workflow.ancestors(node).find(|&container| container <= first);
        node > first
            && shared.is_some_and(|it| it == first || matches!(self.workflow[it].kind, NodeKind::Sequence(_)))
    }

    fn child_at(&self, node: NodeIndex) -> Option<&Self> {
        let NodeKind::Work(work) = &self.workflow[node].kind else { return None };
        let (Worker::Agent(target) | Worker::Workflow(target)) = &work.by else { return None };
        self.child(target).map(|child| &**child)
    }

    /// Whether the child of a node could write or send.
    pub(crate) fn child_may_act(&self, node: NodeIndex, registry: &Registry) -> bool {
        let acts = |tool| registry.tools.get(tool).is_none_or(|it| it.side_effects != SideEffects::Read);
        self.child_at(node).is_some_and(|child| child.snapshot.declared_scopes.iter().any(acts))
    }
}

impl Holdings {
    pub(super) fn cut(&mut self, from: &str) {
        self.complete = false;
        self.legacy.places.retain(|_, bequest| {
            match (self.program.cut(from, &bequest.site), &mut bequest.work) {
                (Cut::Stays, _) => true,
                (Cut::Within(rest), Some(Left::Child { run, succeeded })) => {
                    run.from.push(rest.to_owned());
                    (*succeeded, bequest.failure) = (false, None);
                    true
                }
                _ => false,
            }
        });
    }

    /// Leaves out the failures to try again, and the approvals to ask for again. An agent's model has
    /// been told of its calls' failures, so those all stand.
    pub(super) fn sift(self, registry: &Registry) -> Legacy {
        let Self { program, mut legacy, complete, .. } = self;
        let workflow = &program.workflow;
        let nodes = |wanted: &dyn Fn(NodeIndex, &Bequest) -> bool| {
            let node = |it: &Bequest| workflow.find(&it.site.node).filter(|&node| wanted(node, it));
            BTreeSet::from_iter(legacy.places.values().filter_map(node))
        };
        let done = nodes(&|_, it| it.acted() || matches!(it.work, Some(Left::Child { succeeded: true, .. })));
        let acted =
            nodes(&|node, it| it.acted() || it.child().is_some() && program.child_may_act(node, registry));
        let failed = nodes(&|_, it| it.failure.is_some());
        let any_after =
            |first, nodes: &BTreeSet<NodeIndex>| nodes.range(first..).any(|&it| program.follows(first, it));
        let branches = workflow.nodes().filter(|(_, it)| matches!(it.kind, NodeKind::Branch { .. }));
        let acted_on = branches.map(|(node, _)| node).filter(|&node| any_after(node, &acted)).collect();

        for bequest in legacy.places.values_mut() {
            let Some(node) = workflow.find(&bequest.site.node) else { continue };
            // If a fallback has sent the message, a second try at the first way would send it twice.
            let tolerated = matches!(&workflow[node].kind, NodeKind::Work(it) if it.continue_on_error);
            bequest
                .failure
                .take_if(|_| !(tolerated && bequest.site.item.is_none() && any_after(node, &acted_on)));
            if let Some(Left::Waited(WaitKind::Node, Some(closed))) = &bequest.work
                && matches!(closed.verdict, Verdict::Approved | Verdict::Edited(_))
                && !any_after(node, &done)
                && (!complete || any_after(node, &failed))
            {
                bequest.work = None;
            }
        }
        legacy.places.retain(|_, it| it.work.is_some() || it.failure.is_some());
        legacy
    }
}
