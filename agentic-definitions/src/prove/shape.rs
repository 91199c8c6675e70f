//! What schemas say of the value at a path. It reads `type`, `properties`, `items` and
//! `additionalProperties`, and takes whatever it cannot read to allow anything.

use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::json;
use agentic_core::language::{Reference, Template};
use serde_json::Value;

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
    pub fn key<'k>(segment: &str, keys: impl IntoIterator<Item = &'k str>) -> Self {
        Self {
            segment: segment.to_owned(),
            because: Because::Keys(keys.into_iter().map(String::from).collect()),
        }
    }

    pub fn by_type(segment: &str, types: Types) -> Self {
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

/// The JSON type of a template, unless a reference decides it.
pub(super) fn own_type(template: &Template) -> Option<&'static str> {
    Some(match template {
        Template::Reference(_) | Template::First(..) | Template::Unreadable => return None,
        Template::Map(_) | Template::Literal(Value::Object(_)) => "object",
        Template::List(_) | Template::Literal(Value::Array(_)) => "array",
        Template::Literal(Value::String(_)) => "string",
        Template::Literal(Value::Number(_)) => "number",
        Template::Literal(Value::Bool(_)) => "boolean",
        Template::Literal(Value::Null) => "null",
    })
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
