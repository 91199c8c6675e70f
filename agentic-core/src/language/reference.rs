//! Dotted paths to a fact.

use std::{fmt, sync::Arc};

use crate::diagnostic::{Code, Diagnostic, Path};
use crate::{Word, limits::JSON_DEPTH, reader::Field, words};

/// Which facts a path may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// `input` and `steps`.
    Workflow,
    /// `principal`, `arguments` and `run`.
    Rule,
    /// `input`, which is an event's data.
    Trigger,
}

/// The value at which a path starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    /// The run's input.
    Input,
    /// Something about the node with this id.
    Step(Arc<str>, Part),
    /// The run's principal.
    Principal,
    /// The arguments of the action that a rule judges.
    Arguments,
    /// The run's own ids and names.
    Run,
}

words! {
    /// What can be read of a node that has settled.
    pub enum Part {
        /// What it produced.
        Output = "output",
        /// A [`StepStatus`].
        Status = "status",
        /// The `code` and `message` of a failure that the walk went past.
        Error = "error",
        /// The data of a wide node's successful items, in order.
        Data = "data",
        /// How many of a wide node's items did not succeed.
        Failed = "failed",
    }
}

words! {
    /// How a node settled.
    pub enum StepStatus {
        /// It did its work, its event came, its delay passed, or it was approved.
        Succeeded = "succeeded",
        /// It failed, its child stopped short, or it was rejected.
        Failed = "failed",
        /// Its event or its decision did not come in time.
        TimedOut = "timed_out",
    }
}

/// A path to a fact, such as `steps.lookup.output.items.0.price`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Where it starts.
    pub root: Root,
    /// The keys and list positions below that.
    pub segments: Vec<String>,
    /// Where it is written.
    pub path: Path,
}

impl Reference {
    /// Reads a dotted path.
    pub fn read(field: &Field<'_>, namespace: Namespace) -> Option<Self> {
        let text = field.text()?;
        let parts: Vec<&str> = text.split('.').take(JSON_DEPTH + 4).collect();
        let refuse = |help: String| {
            let message = format!("`{text}` is not a reference");
            field.report.add(|| Diagnostic::new(Code::InvalidReference, &field.path, message).help(help));
            None
        };
        if parts.len() > JSON_DEPTH + 3 || parts.iter().any(|part| part.is_empty()) {
            return refuse(format!("a path is at most {JSON_DEPTH} keys, with one dot between each two"));
        }
        if parts.iter().any(|part| part.ends_with(']') && part.contains('[')) {
            return refuse("a position in a list is a segment of its own: `items.0`, not `items[0]`".into());
        }
        let (root, rest) = match (namespace, parts.as_slice()) {
            (Namespace::Workflow | Namespace::Trigger, ["input", rest @ ..]) => (Root::Input, rest),
            (Namespace::Trigger, _) => return refuse("start with `input`, which is the event's data".into()),
            (Namespace::Workflow, ["steps", node, part, rest @ ..]) if let Some(part) = Part::parse(part) => {
                (Root::Step((*node).into(), part), rest)
            }
            (Namespace::Workflow, ["steps", node, ..]) => {
                return refuse(format!(
                    "follow `steps.{node}` with `output`, `status`, `error`, `data` or `failed`"
                ));
            }
            (Namespace::Workflow, _) => return refuse("start with `input` or `steps.<id>.output`".into()),
            (Namespace::Rule, ["principal", rest @ ..]) => (Root::Principal, rest),
            (Namespace::Rule, ["arguments", rest @ ..]) => (Root::Arguments, rest),
            (Namespace::Rule, ["run", rest @ ..]) => (Root::Run, rest),
            (Namespace::Rule, _) => return refuse("start with `principal`, `arguments` or `run`".into()),
        };
        Some(Self {
            root,
            segments: rest.iter().map(|&part| part.to_owned()).collect(),
            path: field.path.clone(),
        })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.root {
            Root::Input => write!(f, "input"),
            Root::Step(node, part) => write!(f, "steps.{node}.{part}"),
            Root::Principal => write!(f, "principal"),
            Root::Arguments => write!(f, "arguments"),
            Root::Run => write!(f, "run"),
        }?;
        self.segments.iter().try_for_each(|segment| write!(f, ".{segment}"))
    }
}
