//! Following a reference back, through results and approvals, to whatever produces its value.

use std::sync::LazyLock;

use agentic_core::language::{Approval, NodeKind, Part, Root, Template, Work, Worker, Workflow};
use agentic_core::{DefinitionId, json};
use serde_json::{Value, json};

use super::shape::{RuledOut, Types, own_type, walk};
use super::{Parsed, Prover};

/// How many templates and children one reference is followed through. Choices multiply the ways back,
/// and a mistaken definition can loop, so what lies further is taken to allow anything.
const STEPS: usize = 128;

type Shape = Result<Types, RuledOut>;

fn record(properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

static TEXT_ANSWER: LazyLock<Value> = LazyLock::new(|| record(json!({"text": {"type": "string"}})));

static ERROR: LazyLock<Value> =
    LazyLock::new(|| record(json!({"code": {"type": "string"}, "message": {"type": "string"}})));

static CALL_ITEM: LazyLock<Value> =
    LazyLock::new(|| record(json!({"ok": {"type": "boolean"}, "data": true, "error": *ERROR})));

static CHILD_ITEM: LazyLock<Value> = LazyLock::new(|| {
    let mut item = CALL_ITEM.clone();
    item["properties"]["run_id"] = json!({"type": ["string", "null"]});
    item
});

static DECISION: LazyLock<Value> = LazyLock::new(|| {
    let person = record(json!({"kind": {"type": "string"}, "id": {"type": "string"}}));
    record(
        json!({"input": {"type": "object"}, "decided_by": person, "comment": {"type": ["string", "null"]}}),
    )
});

impl Prover<'_> {
    /// The types that the value at a path can have.
    pub(super) fn shape(&mut self, workflow: &Workflow, root: &Root, path: &[String]) -> Shape {
        Search { prover: self, steps: STEPS }.root(workflow, root, path)
    }
}

struct Search<'p, 'g> {
    prover: &'p mut Prover<'g>,
    steps: usize,
}

impl Search<'_, '_> {
    fn is_spent(&mut self) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps == 0
    }

    fn root(&mut self, workflow: &Workflow, root: &Root, path: &[String]) -> Shape {
        let Root::Step(id, part) = root else {
            return walk(workflow.input_schema.as_ref().map(|schema| schema.json()), path);
        };
        match (part, workflow.find(id).map(|index| &workflow[index].kind)) {
            (Part::Status, _) => walk(Some(&json!({"type": "string"})), path),
            (Part::Failed, _) => walk(Some(&json!({"type": "integer"})), path),
            (Part::Error, _) => walk(Some(&ERROR), path),
            (Part::Data, Some(NodeKind::Work(work))) => in_list(path, |path| self.product(work, path)),
            (Part::Output, Some(kind)) => self.output(workflow, kind, path),
            _ => Ok(Types::new()),
        }
    }

    fn output(&mut self, workflow: &Workflow, kind: &NodeKind, path: &[String]) -> Shape {
        match kind {
            NodeKind::Work(work) if work.fanout.is_some() => in_list(path, |path| match (path, &work.by) {
                ([data, rest @ ..], _) if data == "data" => self.product(work, rest),
                (_, Worker::Tool(_)) => walk(Some(&CALL_ITEM), path),
                _ => walk(Some(&CHILD_ITEM), path),
            }),
            NodeKind::Work(work) => self.product(work, path),
            NodeKind::Approval(approval) => self.decision(workflow, approval, path),
            _ => Ok(Types::new()),
        }
    }

    /// An editable key holds what the person was shown, or what the person wrote.
    fn decision(&mut self, workflow: &Workflow, approval: &Approval, path: &[String]) -> Shape {
        match path {
            [input, key, rest @ ..] if input == "input" => {
                let edited = approval.editable.get(key).map(|schema| walk(Some(schema.json()), rest));
                either([self.template(workflow, &approval.input, &path[1..])].into_iter().chain(edited))
            }
            _ => walk(Some(&DECISION), path),
        }
    }

    /// What one call or one child gives.
    fn product(&mut self, work: &Work, path: &[String]) -> Shape {
        match &work.by {
            Worker::Tool(tool) => walk(
                self.prover.registry.tools.get(&tool.name).and_then(|it| it.output_schema.as_ref()),
                path,
            ),
            Worker::Agent(target) | Worker::Workflow(target) => {
                target.id().map_or(Ok(Types::new()), |id| self.child(id, path))
            }
        }
    }

    /// A child's output, however it ends.
    fn child(&mut self, id: DefinitionId, path: &[String]) -> Shape {
        let read = self.prover.read(id);
        match &read.parsed {
            _ if !read.diagnostics.is_empty() => Ok(Types::new()),
            Parsed::Agent(agent) => {
                walk(Some(agent.output_schema.as_ref().map_or(&TEXT_ANSWER, |schema| schema.json())), path)
            }
            Parsed::Workflow(workflow) => {
                let early = workflow.exits().iter().map(|&exit| match &workflow[exit].kind {
                    NodeKind::End(result) => result.as_ref(),
                    _ => None,
                });
                either([workflow.result.as_ref()].into_iter().chain(early).map(|result| match result {
                    Some(result) => self.template(workflow, result, path),
                    None => self.by_node(workflow, path),
                }))
            }
            Parsed::Skill(_) | Parsed::Nothing => Ok(Types::new()),
        }
    }

    /// An output with one key for each node.
    fn by_node(&mut self, workflow: &Workflow, path: &[String]) -> Shape {
        let Some((node, rest)) = path.split_first() else { return Ok(vec!["object".into()]) };
        match workflow.find(node).map(|index| &workflow[index].kind) {
            _ if self.is_spent() => Ok(Types::new()),
            Some(kind) if kind.has_output() => self.output(workflow, kind, rest),
            _ => Err(RuledOut::key(node, workflow.producers())),
        }
    }

    fn template(&mut self, workflow: &Workflow, template: &Template, path: &[String]) -> Shape {
        let own_type = || Types::from_iter(own_type(template).map(String::from));
        match (template, path) {
            _ if self.is_spent() => Ok(Types::new()),
            (Template::Reference(it), _) => self.root(workflow, &it.root, &[&it.segments, path].concat()),
            (Template::First(options, _), _) => {
                either(options.iter().map(|it| self.template(workflow, it, path)))
            }
            (Template::Unreadable, _) | (_, []) => Ok(own_type()),
            (Template::Map(map), [key, rest @ ..]) => {
                let inner = map.get(key).ok_or_else(|| RuledOut::key(key, map.keys().map(String::as_str)))?;
                self.template(workflow, inner, rest)
            }
            (Template::List(items), [segment, rest @ ..]) if let Some(index) = json::index(segment) => {
                self.template(workflow, items.get(index).ok_or_else(|| RuledOut::key(segment, []))?, rest)
            }
            (_, [segment, ..]) => Err(RuledOut::by_type(segment, own_type())),
        }
    }
}

fn in_list(path: &[String], of_item: impl FnOnce(&[String]) -> Shape) -> Shape {
    match path {
        [] => Ok(vec!["array".into()]),
        [position, rest @ ..] if json::index(position).is_some() => of_item(rest),
        [key, ..] => Err(RuledOut::by_type(key, vec!["array".into()])),
    }
}

/// A value that may come from any of these. A path is ruled out only if all of them rule it out.
fn either(shapes: impl Iterator<Item = Shape>) -> Shape {
    let (mut types, mut first_objection) = (std::collections::BTreeSet::new(), None);
    for shape in shapes {
        match shape {
            Ok(any) if any.is_empty() => return Ok(any),
            Ok(some) => types.extend(some),
            Err(objection) => first_objection = first_objection.or(Some(objection)),
        }
    }
    first_objection.filter(|_| types.is_empty()).map_or(Ok(Types::from_iter(types)), Err)
}
