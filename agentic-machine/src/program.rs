//! A snapshot, parsed once for all the runs of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentic_core::language::{Target, Workflow};
use agentic_core::reader::Report;
use agentic_core::registry::Registry;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::{DefinitionId, Digest};

/// Something stored that this release cannot make sense of, most likely because a newer one wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a release that can read this run's {0}")]
pub struct Unreadable(pub(crate) &'static str);

/// What a run executes, with all that its children would.
#[derive(Debug)]
pub struct Program {
    /// The hash of the snapshot.
    pub digest: Digest,
    /// The snapshot.
    pub snapshot: Snapshot,
    pub(crate) workflow: Workflow,
    children: BTreeMap<DefinitionId, Arc<Program>>,
}

impl Program {
    /// Parses a snapshot, given the program of each child that it names.
    pub fn new(
        digest: Digest,
        snapshot: Snapshot,
        children: BTreeMap<DefinitionId, Arc<Program>>,
    ) -> Result<Self, Unreadable> {
        let workflow = match &snapshot.body {
            Body::Workflow { config, .. } => {
                Report::strict(config, |it| Some(Workflow::read(&it.mapping(&Workflow::KEYS)?)))
                    .map_err(|_| Unreadable("snapshot"))?
            }
            Body::Agent { .. } => Workflow::default(),
        };
        Ok(Self { digest, snapshot, workflow, children })
    }

    /// What a process with this registry lacks to advance a run of it.
    pub fn missing(&self, registry: &Registry) -> Option<String> {
        if matches!(self.snapshot.body, Body::Agent { .. }) {
            return Some(format!("a release that runs agents, such as `{}`", self.snapshot.name));
        }
        let unknown = self.workflow.tools().find(|tool| !registry.tools.contains_key(&tool.name));
        unknown.map(|tool| format!("the tool `{}`", tool.name))
    }

    /// The same, for it and for every run that it could start.
    pub fn missing_in_tree(&self, registry: &Registry) -> Option<String> {
        self.missing(registry)
            .or_else(|| self.children.values().find_map(|child| child.missing_in_tree(registry)))
    }

    pub(crate) fn child(&self, target: &Target) -> Option<&Arc<Self>> {
        self.children.get(&target.id()?)
    }
}
