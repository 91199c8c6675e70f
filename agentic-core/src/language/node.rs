//! The nine types of node.

use std::sync::Arc;

use super::{Approval, Condition, NodeIndex, Template, Wait, Work};
use crate::{diagnostic::Path, words};

words! {
    /// The `type` of a node.
    pub enum NodeType {
        /// Calls a tool.
        Tool = "tool",
        /// Runs an agent as a child.
        Agent = "agent",
        /// Runs a workflow as a child.
        Subworkflow = "subworkflow",
        /// Runs nodes one after another.
        Sequence = "sequence",
        /// Runs nodes at once.
        Parallel = "parallel",
        /// Runs one of several nodes.
        Branch = "branch",
        /// Waits for an event or a time.
        Wait = "wait",
        /// Waits for a person.
        Approval = "approval",
        /// Ends the workflow.
        End = "end",
    }
}

impl NodeType {
    pub(super) fn keys(self) -> Vec<&'static str> {
        const WORK: &[&str] =
            &["input", "continue_on_error", "max_fanout", "fanout_concurrency", "as", "with"];
        const GATE: &[&str] = &["editable", "approver_scope", "allow_self", "on_reject", "on_expire"];
        let (own, more): (&[&str], &[&str]) = match self {
            Self::Tool => (&["tool"], WORK),
            Self::Agent => (&["agent"], WORK),
            Self::Subworkflow => (&["workflow"], WORK),
            Self::Sequence => (&["steps"], &[]),
            Self::Parallel => (&["branches"], &[]),
            Self::Branch => (&["cases", "default"], &[]),
            Self::Wait => (&["mode", "event_type", "match", "timeout_s", "on_timeout"], &[]),
            Self::Approval => (&["action", "summary", "input", "ttl_s"], GATE),
            Self::End => (&["result"], &[]),
        };
        [&["type", "id"], own, more].concat()
    }
}

/// One node of a workflow.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its id, unique in the workflow.
    pub id: Arc<str>,
    /// Where it is written.
    pub path: Path,
    /// The container or the approval that holds it.
    pub parent: Option<NodeIndex>,
    /// What it does.
    pub kind: NodeKind,
}

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// A `tool`, `agent` or `subworkflow` node.
    Work(Work),
    /// Its steps.
    Sequence(Vec<NodeIndex>),
    /// Its branches.
    Parallel(Vec<NodeIndex>),
    /// A choice.
    Branch {
        /// The cases. The first that holds is taken.
        cases: Vec<Case>,
        /// What runs if none holds.
        default: NodeIndex,
    },
    /// A wait.
    Wait(Wait),
    /// A gate.
    Approval(Approval),
    /// An early ending, with the run's output if it gives one.
    End(Option<Template>),
    /// A node with a mistake in its form, which the reader has reported.
    Unreadable,
}

/// One case of a branch.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// When it is taken.
    pub when: Condition,
    /// What runs then.
    pub then: NodeIndex,
}

impl NodeKind {
    /// Whether a node of this kind has an output once it has succeeded.
    pub fn has_output(&self) -> bool {
        match self {
            Self::Approval(approval) => !approval.editable.is_empty(),
            other => matches!(other, Self::Work(_)),
        }
    }
}
