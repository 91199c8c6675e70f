//! The eight types of node, and the readers of those that hold no other node.

use std::{collections::BTreeMap, sync::Arc};

use super::{Condition, NodeIndex, Target, Template, ToolName};
use crate::diagnostic::{Code, Path};
use crate::reader::{Field, Mapping};
use crate::{limits, words};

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
    }
}

impl NodeType {
    pub(super) fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Tool => {
                &["type", "id", "tool", "input", "continue_on_error", "max_fanout", "fanout_concurrency"]
            }
            Self::Agent => {
                &["type", "id", "agent", "input", "continue_on_error", "max_fanout", "fanout_concurrency"]
            }
            Self::Subworkflow => &["type", "id", "workflow", "input", "continue_on_error"],
            Self::Sequence => &["type", "id", "steps"],
            Self::Parallel => &["type", "id", "branches"],
            Self::Branch => &["type", "id", "cases", "default"],
            Self::Wait => &["type", "id", "mode", "event_type", "match", "timeout_s", "on_timeout"],
            Self::Approval => &["type", "id", "action", "summary", "input", "ttl_s"],
        }
    }
}

/// One node of a workflow.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its id, unique in the workflow.
    pub id: Arc<str>,
    /// Where it is written.
    pub path: Path,
    /// The container that holds it.
    pub parent: Option<NodeIndex>,
    /// What it does.
    pub kind: NodeKind,
}

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// A `tool`, `agent` or `subworkflow` node. Only these have an output.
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

/// A node that produces an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// What does the work.
    pub by: Worker,
    /// What it is given.
    pub input: Template,
    /// Whether the walk goes on after a business error.
    pub continue_on_error: bool,
    /// Its width, if it takes a list.
    pub fanout: Option<Fanout>,
}

/// What does the work of a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Worker {
    /// A tool.
    Tool(ToolName),
    /// An agent.
    Agent(Target),
    /// Another workflow.
    Workflow(Target),
}

/// The width of a node that makes one call for each item of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fanout {
    /// The most items.
    pub width: u32,
    /// The most items in flight.
    pub concurrency: u32,
}

/// A `wait` node.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// What ends it early.
    pub until: WaitFor,
    /// How long it lasts at most.
    pub timeout_s: u64,
}

/// What a wait is for.
#[derive(Clone, Debug, PartialEq)]
pub enum WaitFor {
    /// Its timeout.
    Delay,
    /// An event.
    Event {
        /// The event's type.
        event_type: String,
        /// The scalar that each of these keys of the event's data must equal.
        matches: BTreeMap<String, Template>,
        /// What a timeout means.
        on_timeout: OnTimeout,
    },
}

words! {
    /// What it means that an event did not come.
    pub enum OnTimeout {
        /// The walk goes on.
        Continue = "continue",
        /// The node fails.
        Fail = "fail",
    }
}

words! {
    enum Mode {
        Event = "event",
        Delay = "delay",
    }
}

/// An `approval` node.
#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    /// What the person allows.
    pub action: String,
    /// A fixed line for the person to read.
    pub summary: String,
    /// The facts that the person judges.
    pub input: Template,
    /// How long the person has.
    pub ttl_s: u64,
}

fn input(map: &Mapping<'_>) -> Template {
    map.optional("input").map(|input| Template::read_mapping(&input)).unwrap_or_default()
}

fn seconds(map: &Mapping<'_>, key: &str) -> Option<u64> {
    map.required(key)?.whole(1..=limits::DURATION_SECONDS)
}

impl Work {
    pub(super) fn read(map: &Mapping<'_>, by: Option<Worker>) -> Option<Self> {
        let continue_on_error = map.optional("continue_on_error").and_then(|it| it.flag()).unwrap_or(false);
        let input = input(map);
        let number = |key, most| map.optional(key).map_or(Some(1), |field| field.whole(1..=most));
        let numbers = number("max_fanout", limits::FANOUT)
            .zip(number("fanout_concurrency", limits::FANOUT_CONCURRENCY));
        let (width, concurrency) = numbers?;
        if concurrency > width {
            let message = format!("`fanout_concurrency` cannot exceed `max_fanout`, which is {width}");
            return map.get("fanout_concurrency")?.refuse(Code::InvalidValue, message);
        }
        let fanout = (width > 1).then_some(Fanout { width, concurrency });
        Some(Self { by: by?, input, continue_on_error, fanout })
    }
}

impl Wait {
    pub(super) fn read(map: &Mapping<'_>) -> Option<Self> {
        let timeout_s = seconds(map, "timeout_s");
        let until = match map.required("mode")?.word()? {
            Mode::Delay => {
                for field in ["event_type", "match", "on_timeout"].iter().filter_map(|key| map.optional(key))
                {
                    field.refuse::<()>(Code::UnknownKey, "only a wait with `mode: event` takes this key");
                }
                WaitFor::Delay
            }
            Mode::Event => {
                let event_type = map.required("event_type").and_then(|it| it.name());
                let on_timeout =
                    map.optional("on_timeout").and_then(|it| it.word()).unwrap_or(OnTimeout::Continue);
                let matches = Self::read_matches(&map.required("match")?)?;
                WaitFor::Event { event_type: event_type?.to_owned(), matches, on_timeout }
            }
        };
        Some(Self { until, timeout_s: timeout_s? })
    }

    fn read_matches(field: &Field<'_>) -> Option<BTreeMap<String, Template>> {
        match Template::read_mapping(field) {
            Template::Unreadable => None,
            Template::Map(matches) if !matches.is_empty() => {
                for (key, value) in &matches {
                    if matches!(
                        value,
                        Template::List(_) | Template::Map(_) | Template::Literal(serde_json::Value::Null)
                    ) {
                        let message =
                            "an event is matched on text, a number, a boolean, or a reference to one";
                        field.report.error(Code::WrongType, &field.path.key(key), message);
                    }
                }
                Some(matches)
            }
            _ => field.refuse(Code::InvalidValue, "`match` needs at least one key of the event's data"),
        }
    }
}

impl Approval {
    pub(super) fn read(map: &Mapping<'_>) -> Option<Self> {
        let action = map.required("action").and_then(|it| it.name());
        let summary = map.optional("summary").and_then(|it| it.text()).unwrap_or_default();
        let (input, ttl_s) = (input(map), seconds(map, "ttl_s"));
        Some(Self { action: action?.to_owned(), summary: summary.to_owned(), input, ttl_s: ttl_s? })
    }
}
