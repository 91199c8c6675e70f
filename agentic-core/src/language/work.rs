//! `tool`, `agent` and `subworkflow` nodes, narrow or wide.

use super::{Target, Template, ToolName};
use crate::diagnostic::Code;
use crate::{limits, reader::Mapping};

/// A node that has a tool or a child do something.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// What does the work.
    pub by: Worker,
    /// What it is given. For a wide node, that is the list.
    pub input: Template,
    /// Whether the walk goes on after a business error.
    pub continue_on_error: bool,
    /// How it takes a list, if it does.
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

/// How a node makes one call, or starts one child, for each item of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Fanout {
    /// The most items.
    pub width: u32,
    /// The most items in flight.
    pub concurrency: u32,
    /// The key under which each item is put. Without it, an item is a mapping already.
    pub wrap_as: Option<String>,
    /// A mapping that is merged into every item.
    pub with: Option<Template>,
}

impl Work {
    pub(super) fn read_tool(map: &Mapping<'_>) -> Option<Self> {
        let by = map.required("tool").and_then(|tool| ToolName::read(&tool)).map(Worker::Tool);
        let width = count(map, "max_fanout", limits::FANOUT, 1);
        Self::read(map, by, width.zip(count(map, "fanout_concurrency", limits::FANOUT_CONCURRENCY, 1)))
    }

    /// The proof of the workflow's state bounds the width, and lanes bound the children at work.
    pub(super) fn read_child(map: &Mapping<'_>, key: &str, by: fn(Target) -> Worker) -> Option<Self> {
        let by = map.required(key).and_then(|target| Target::read(&target)).map(by);
        let width = count(map, "max_fanout", u32::MAX, 1);
        Self::read(map, by, width.zip(count(map, "fanout_concurrency", u32::MAX, width.unwrap_or(1))))
    }

    fn read(map: &Mapping<'_>, by: Option<Worker>, numbers: Option<(u32, u32)>) -> Option<Self> {
        let continue_on_error = map.optional("continue_on_error").and_then(|it| it.flag()).unwrap_or(false);
        let input = Template::read_under(map, "input").unwrap_or_default();
        let wrap_as = map.optional("as").and_then(|it| it.name()).map(String::from);
        let with = Template::read_under(map, "with");
        let (width, concurrency) = numbers?;
        if concurrency > width {
            let message = format!("`fanout_concurrency` cannot exceed `max_fanout`, which is {width}");
            return map.get("fanout_concurrency")?.refuse(Code::InvalidValue, message);
        }
        if let Some(field) = map.optional("as").or(map.optional("with")).filter(|_| width == 1) {
            return field.refuse(Code::UnknownKey, "only a node with `max_fanout` above 1 takes this key");
        }
        if let (Some(key), Some(Template::Map(shared))) = (&wrap_as, &with)
            && shared.contains_key(key)
        {
            return map.get("as")?.refuse(Code::Duplicate, format!("`with` also has the key `{key}`"));
        }
        let fanout = (width > 1).then_some(Fanout { width, concurrency, wrap_as, with });
        Some(Self { by: by?, input, continue_on_error, fanout })
    }
}

fn count(map: &Mapping<'_>, key: &str, most: u32, absent: u32) -> Option<u32> {
    map.optional(key).map_or(Some(absent), |field| field.whole(1..=most))
}
