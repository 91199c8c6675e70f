//! What schemas say of the value at a path. It reads `type`, `properties`, `items` and
//! `additionalProperties`, and takes whatever it cannot read to allow anything.

use std::sync::LazyLock;

use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::language::{NodeKind, Reference, Root, Template, Work, Worker, Workflow};
use agentic_core::{DefinitionId, json, limits};
use serde_json::{Value, json};

use super::{Parsed, Prover};

/// The JSON types that a value may have. None means any.
pub(super) type Types = Vec<String>;

/// A segment that cannot exist.
pub(super) struct RuledOut {
    segment: String,
    because: Because,
}

enum Because {
    /// The value before it has only these keys.
    Keys(Vec<String>),
    /// The value before it has one of these types.
    Type(Types),
}

impl RuledOut {
    fn key<'k>(segment: &str, keys: impl IntoIterator<Item = &'k str>) -> Self {
        Self {
            segment: segment.to_owned(),
            because: Because::Keys(keys.into_iter().map(String::from).collect()),
        }
    }

    fn by_type(segment: &str, types: Types) -> Self {
        Self { segment: segment.to_owned(), because: Because::Type(types) }
    }

    pub fn explain(&self, reference: &Reference) -> Diagnostic {
        let Self { segment, because } = self;
        let impossible = |why| {
            Diagnostic::new(
                Code::ImpossiblePath,
                &reference.path,
                format!("`{reference}` cannot exist: {why}"),
            )
        };
        match because {
            Because::Keys(keys) => impossible(format!("there is no key `{segment}`"))
                .suggest(segment, keys.iter().map(String::as_str)),
            Because::Type(types) => {
                impossible(format!("`{segment}` is looked up in a value of type {}", types.join(" or ")))
            }
        }
    }
}

static TEXT_ANSWER: LazyLock<Value> = LazyLock::new(
    || json!({"type": "object", "properties": {"text": {"type": "string"}}, "additionalProperties": false}),
);

static FAILED_ITEM: LazyLock<Value> = LazyLock::new(|| {
    let error = json!({"type": "object", "properties": {"code": {"type": "string"}, "message": {"type": "string"}}, "additionalProperties": false});
    json!({"type": "object", "properties": {"ok": {"type": "boolean"}, "data": true, "error": error}, "additionalProperties": false})
});

impl Prover<'_> {
    pub(super) fn shape(
        &mut self,
        workflow: &Workflow,
        root: &Root,
        path: &[String],
    ) -> Result<Types, RuledOut> {
        self.shape_within(workflow, root, path, limits::WORKFLOW_DEPTH)
    }

    fn shape_within(
        &mut self,
        workflow: &Workflow,
        root: &Root,
        path: &[String],
        levels: usize,
    ) -> Result<Types, RuledOut> {
        match root {
            Root::Input => walk(workflow.input_schema.as_ref().map(|schema| schema.json()), path),
            Root::Output(id) => match workflow.find(id).map(|index| &workflow[index].kind) {
                Some(NodeKind::Work(work)) => self.output(work, path, levels),
                _ => Ok(Types::new()),
            },
            _ => Ok(Types::new()),
        }
    }

    fn output(&mut self, work: &Work, mut path: &[String], levels: usize) -> Result<Types, RuledOut> {
        if work.fanout.is_some() {
            match path {
                [] => return Ok(vec!["array".into()]),
                [item, ..] if json::index(item).is_none() => {
                    return Err(RuledOut::by_type(item, vec!["array".into()]));
                }
                [_, data, rest @ ..] if data == "data" => path = rest,
                [_, rest @ ..] => return walk(Some(&FAILED_ITEM), rest),
            }
        }
        match &work.by {
            Worker::Tool(tool) => {
                walk(self.registry.tools.get(&tool.name).and_then(|it| it.output_schema.as_ref()), path)
            }
            Worker::Agent(target) | Worker::Workflow(target) => {
                match target.id().zip(levels.checked_sub(1)) {
                    Some((id, below)) => self.result(id, path, below),
                    None => Ok(Types::new()),
                }
            }
        }
    }

    /// The shape of a child run's output. It follows a `result` back to whatever produced each part.
    fn result(&mut self, id: DefinitionId, mut path: &[String], levels: usize) -> Result<Types, RuledOut> {
        let read = self.read(id);
        let workflow = match &read.parsed {
            Parsed::Workflow(workflow) if read.diagnostics.is_empty() => workflow,
            Parsed::Agent(agent) if read.diagnostics.is_empty() => {
                return walk(
                    Some(agent.output_schema.as_ref().map_or(&TEXT_ANSWER, |schema| schema.json())),
                    path,
                );
            }
            _ => return Ok(Types::new()),
        };
        let Some(mut template) = workflow.result.as_ref() else {
            let Some((node, rest)) = path.split_first() else { return Ok(vec!["object".into()]) };
            return match workflow.find(node).map(|index| &workflow[index].kind) {
                Some(NodeKind::Work(work)) => self.output(work, rest, levels),
                _ => Err(RuledOut::key(node, workflow.work().map(|(node, _)| &*node.id))),
            };
        };
        loop {
            let own_type = vec![String::from(match template {
                Template::Reference(it) => {
                    return self.shape_within(workflow, &it.root, &[&it.segments, path].concat(), levels);
                }
                Template::Unreadable => return Ok(Types::new()),
                Template::Map(_) => "object",
                Template::List(_) => "array",
                Template::Literal(Value::String(_)) => "string",
                Template::Literal(Value::Number(_)) => "number",
                Template::Literal(Value::Bool(_)) => "boolean",
                Template::Literal(_) => "null",
            })];
            let Some((segment, rest)) = path.split_first() else { return Ok(own_type) };
            path = rest;
            template = match template {
                Template::Map(map) => {
                    map.get(segment).ok_or_else(|| RuledOut::key(segment, map.keys().map(String::as_str)))?
                }
                Template::List(items) if json::index(segment).is_some() => json::index(segment)
                    .and_then(|index| items.get(index))
                    .ok_or_else(|| RuledOut::key(segment, []))?,
                _ => return Err(RuledOut::by_type(segment, own_type)),
            };
        }
    }
}

/// The types that a schema allows at a path.
pub(super) fn walk(root: Option<&Value>, path: &[String]) -> Result<Types, RuledOut> {
    let Some(root) = root else { return Ok(Types::new()) };
    let mut schema = follow(root, root);
    for segment in path {
        let types = types_of(schema);
        let may_be = |name: &str| types.is_empty() || types.iter().any(|it| it == name);
        let next = match (may_be("object"), json::index(segment).filter(|_| may_be("array"))) {
            (false, None) => return Err(RuledOut::by_type(segment, types)),
            (true, Some(_)) => None,
            (false, Some(index)) => {
                schema["prefixItems"].get(index).or(schema.get("items").filter(|it| !it.is_array()))
            }
            (true, None) => (schema["properties"].get(segment))
                .or(schema.get("additionalProperties").filter(|_| schema.get("patternProperties").is_none())),
        };
        match next {
            None => return Ok(Types::new()),
            Some(Value::Bool(false)) => {
                let keys = schema["properties"].as_object().into_iter().flat_map(|it| it.keys());
                return Err(RuledOut::key(segment, keys.map(String::as_str)));
            }
            Some(next) => schema = follow(root, next),
        }
    }
    Ok(types_of(schema))
}

/// Follows a few local `$ref`s. Dropping the keywords beside one only ever allows more.
fn follow<'s>(root: &'s Value, schema: &'s Value) -> &'s Value {
    let target = |schema: &&Value| root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?);
    std::iter::successors(Some(schema), target).take(8).last().unwrap_or(schema)
}

fn types_of(schema: &Value) -> Types {
    match &schema["type"] {
        Value::String(one) => vec![one.clone()],
        Value::Array(several) => several.iter().filter_map(|it| Some(it.as_str()?.to_owned())).collect(),
        _ => Types::new(),
    }
}
