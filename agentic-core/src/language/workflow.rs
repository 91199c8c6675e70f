//! A workflow: its tree of nodes, laid out flat in the order of writing.

use std::collections::{HashMap, hash_map::Entry};
use std::{ops, sync::Arc};

use super::{
    Approval, Case, Condition, EventMatch, Namespace, Node, NodeKind, NodeType, Template, ToolName, Wait,
    WaitFor, Work, Worker,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::event::Shape;
use crate::reader::{Field, Mapping};
use crate::{limits, schema::Schema};

/// A node's position in its workflow. A container comes before everything that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(pub usize);

/// A parsed workflow.
#[derive(Clone, Debug, Default)]
pub struct Workflow {
    /// What a run's input must satisfy.
    pub input_schema: Option<Schema>,
    /// The output of a run that completes. Without it, the output has one key for each node.
    pub result: Option<Template>,
    /// The events that cancel a run.
    pub cancel_on: Vec<EventMatch>,
    nodes: Vec<Node>,
    exits: Vec<NodeIndex>,
    by_id: HashMap<Arc<str>, NodeIndex>,
}

impl ops::Index<NodeIndex> for Workflow {
    type Output = Node;

    fn index(&self, index: NodeIndex) -> &Node {
        &self.nodes[index.0]
    }
}

impl Workflow {
    /// The top node.
    pub const ROOT: NodeIndex = NodeIndex(0);
    /// The keys of a workflow's configuration that [`Workflow::read`] reads.
    pub const KEYS: [&str; 4] = ["root", "result", "input_schema", "cancel_on"];

    /// Reads a workflow's configuration.
    pub fn read(map: &Mapping<'_>) -> Self {
        let mut workflow = Self {
            input_schema: map.optional("input_schema").and_then(|schema| Schema::read_object(&schema)),
            ..Self::default()
        };
        workflow.read_child(map.required("root"), None, 1);
        workflow.result = Template::read_under(map, "result");
        workflow.cancel_on = map.optional("cancel_on").and_then(|it| read_cancel_on(&it)).unwrap_or_default();
        workflow
    }

    /// Every node, in the order of writing.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeIndex, &Node)> + Clone {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeIndex(index), node))
    }

    /// The nodes at which a run can end early: `end` nodes, and approvals with a handler.
    pub fn exits(&self) -> &[NodeIndex] {
        &self.exits
    }

    /// The id of every node that has an output.
    pub fn producers(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter(|node| node.kind.has_output()).map(|node| &*node.id)
    }

    /// Every `tool`, `agent` and `subworkflow` node.
    pub fn work(&self) -> impl Iterator<Item = (&Node, &Work)> {
        self.nodes.iter().filter_map(|node| match &node.kind {
            NodeKind::Work(work) => Some((node, work)),
            _ => None,
        })
    }

    /// Every tool that a node calls.
    pub fn tools(&self) -> impl Iterator<Item = &ToolName> {
        self.work().filter_map(|(_, work)| match &work.by {
            Worker::Tool(tool) => Some(tool),
            _ => None,
        })
    }

    /// How its wait nodes and its `cancel_on` match events.
    pub fn event_shapes(&self) -> Vec<Shape> {
        let awaited = self.nodes.iter().filter_map(|node| match &node.kind {
            NodeKind::Wait(Wait { until: WaitFor::Event { event, .. }, .. }) => Some(event),
            _ => None,
        });
        awaited.chain(&self.cancel_on).map(EventMatch::shape).collect()
    }

    /// The node with this id.
    pub fn find(&self, id: &str) -> Option<NodeIndex> {
        self.by_id.get(id).copied()
    }

    /// The nodes around a node, innermost first.
    pub fn ancestors(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(self[index].parent, |&index| self[index].parent)
    }

    fn read_child(&mut self, field: Option<Field<'_>>, parent: Option<NodeIndex>, depth: usize) -> NodeIndex {
        let index = NodeIndex(self.nodes.len());
        let path = field.as_ref().map(|field| field.path.clone()).unwrap_or_default();
        self.nodes.push(Node { id: "".into(), path, parent, kind: NodeKind::Unreadable });
        if let Some(kind) = field.and_then(|field| self.read_node(&field, index, depth)) {
            self.nodes[index.0].kind = kind;
        }
        index
    }

    fn read_node(&mut self, field: &Field<'_>, index: NodeIndex, depth: usize) -> Option<NodeKind> {
        let any = field.entries()?;
        let node_type = any.required("type").and_then(|it| it.word::<NodeType>());
        let map = node_type.and_then(|node_type| field.mapping(&node_type.keys())).unwrap_or(any);
        if let Some(id) = map.required("id") {
            self.read_id(&id, index);
        }
        let handlers = ["on_reject", "on_expire"].map(|key| map.optional(key));
        let is_exit = match node_type? {
            NodeType::Approval => handlers.iter().any(Option::is_some),
            other => other == NodeType::End,
        };
        self.exits.extend(is_exit.then_some(index));
        let holds_nodes = match node_type? {
            NodeType::Approval => is_exit,
            other => matches!(other, NodeType::Sequence | NodeType::Parallel | NodeType::Branch),
        };
        if holds_nodes && depth > limits::CONTAINER_DEPTH {
            let message = format!("containers nest at most {} deep", limits::CONTAINER_DEPTH);
            return field.refuse(Code::DepthExceeded, message);
        }
        let mut children = |key| {
            let fields = map.required(key)?.list()?;
            Some(
                fields
                    .into_iter()
                    .map(|child| self.read_child(Some(child), Some(index), depth + 1))
                    .collect(),
            )
        };
        match node_type? {
            NodeType::Sequence => children("steps").map(NodeKind::Sequence),
            NodeType::Parallel => children("branches").map(NodeKind::Parallel),
            NodeType::Branch => Some(self.read_branch(&map, index, depth)),
            NodeType::Tool => Work::read_tool(&map).map(NodeKind::Work),
            NodeType::Agent => Work::read_child(&map, "agent", Worker::Agent).map(NodeKind::Work),
            NodeType::Subworkflow => Work::read_child(&map, "workflow", Worker::Workflow).map(NodeKind::Work),
            NodeType::Wait => Wait::read(&map).map(NodeKind::Wait),
            NodeType::Approval => {
                let handlers =
                    handlers.map(|it| it.map(|it| self.read_child(Some(it), Some(index), depth + 1)));
                Approval::read(&map, handlers).map(NodeKind::Approval)
            }
            NodeType::End => Some(NodeKind::End(Template::read_under(&map, "result"))),
        }
    }

    fn read_id(&mut self, field: &Field<'_>, index: NodeIndex) -> Option<()> {
        let id = field.prose()?;
        if id.chars().count() > limits::NODE_ID_CHARS
            || !id.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            let message = format!("an id is at most {} letters, digits, `_` and `-`", limits::NODE_ID_CHARS);
            return field.refuse(Code::InvalidValue, message);
        }
        self.nodes[index.0].id = id.into();
        match self.by_id.entry(self.nodes[index.0].id.clone()) {
            Entry::Vacant(slot) => drop(slot.insert(index)),
            Entry::Occupied(first) => field.report.add(|| {
                Diagnostic::new(Code::Duplicate, &field.path, format!("two nodes have the id `{id}`"))
                    .help(format!("the other is at {}", self.nodes[first.get().0].path))
            }),
        }
        Some(())
    }

    fn read_branch(&mut self, map: &Mapping<'_>, index: NodeIndex, depth: usize) -> NodeKind {
        let listed = map.required("cases").and_then(|cases| match cases.list()? {
            none if none.is_empty() => cases.refuse(Code::InvalidValue, "a branch needs at least one case"),
            some => Some(some),
        });
        let mut cases = Vec::new();
        for case in listed.iter().flatten().filter_map(|case| case.mapping(&["when", "then"])) {
            let when = case.required("when").and_then(|when| Condition::read(&when, Namespace::Workflow));
            let then = self.read_child(case.required("then"), Some(index), depth + 1);
            cases.extend(when.map(|when| Case { when, then }));
        }
        NodeKind::Branch { cases, default: self.read_child(map.required("default"), Some(index), depth + 1) }
    }
}

fn read_cancel_on(field: &Field<'_>) -> Option<Vec<EventMatch>> {
    let events = field.list()?;
    if events.len() > limits::CANCEL_EVENTS {
        let message = format!("`cancel_on` lists at most {} events", limits::CANCEL_EVENTS);
        return field.refuse(Code::InvalidValue, message);
    }
    Some(events.iter().filter_map(|it| EventMatch::read(&it.mapping(&["event_type", "match"])?)).collect())
}
