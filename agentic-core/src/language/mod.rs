//! The language of definitions, parsed into types.
//!
//! The readers here check form alone: keys, types and ranges. They carry on past a mistake, so
//! what they return is complete only if the report stayed empty. Whether the names in a
//! definition mean anything is proved by `agentic-definitions`.

mod agent;
mod approval;
mod condition;
mod node;
mod reference;
mod template;
mod wait;
mod work;
mod workflow;

pub use agent::{Agent, ContextPolicy, ContextSource, ModelChoice, Skill};
pub use approval::{Approval, Eligibility};
pub use condition::{Condition, Relation, Test, Truth};
pub use node::{Case, Node, NodeKind, NodeType};
pub use reference::{Namespace, Part, Reference, Root, StepStatus};
pub use template::{Template, Unresolved};
pub use wait::{EventMatch, OnTimeout, Wait, WaitFor};
pub use work::{Fanout, Work, Worker};
pub use workflow::{NodeIndex, Workflow};

use crate::{DefinitionId, diagnostic::Path, reader::Field};

/// A mention of another definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The definition's id, or a name that matched no definition.
    pub written: String,
    /// Where it is written.
    pub path: Path,
}

impl Target {
    /// Reads an id or a name.
    pub fn read(field: &Field<'_>) -> Option<Self> {
        Some(Self { written: field.name()?.to_owned(), path: field.path.clone() })
    }

    /// The definition's id.
    pub fn id(&self) -> Option<DefinitionId> {
        self.written.parse().ok()
    }
}

/// A mention of a tool.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolName {
    /// The tool.
    pub name: String,
    /// Where it is written.
    pub path: Path,
}

impl ToolName {
    fn read(field: &Field<'_>) -> Option<Self> {
        Some(Self { name: field.name()?.to_owned(), path: field.path.clone() })
    }
}
