//! A node's input against the schema of whatever receives it. The literals are known now, and of
//! each reference at most its type.

use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{Node, Template};
use agentic_core::reader::Report;
use agentic_core::schema::Schema;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Fault;
use serde_json::Value;

use super::references::Site;
use super::{Prover, shape};

impl Prover<'_> {
    pub(super) fn prove_arguments(
        &mut self,
        site: Site<'_>,
        node: &Node,
        input: &Template,
        receiver: Option<(&str, &Schema)>,
    ) {
        let sample = self.sample(site, input, receiver.map(|(_, schema)| schema.json()), &mut Vec::new());
        let Some((name, schema)) = receiver else { return };
        let all_literal = is_literal(input);
        for error in schema.validator().iter_errors(&sample).take(Report::MOST) {
            let segments: Vec<_> = error.instance_path().iter().map(|segment| segment.to_string()).collect();
            if let Some((part, path)) = locate(input, node.path.key("input"), &segments)
                && (all_literal || is_certain(&error, part))
            {
                explain(&error, name, &path, schema.json(), site.report);
            }
        }
    }

    /// The input with null for each reference, proving each reference on the way.
    fn sample(
        &mut self,
        site: Site<'_>,
        template: &Template,
        schema: Option<&Value>,
        at: &mut Vec<String>,
    ) -> Value {
        let mut inside = |this: &mut Self, segment: String, part| {
            at.push(segment);
            let value = this.sample(site, part, schema, at);
            at.pop();
            value
        };
        match template {
            Template::Literal(value) => value.clone(),
            Template::Unreadable => Value::Null,
            Template::List(items) => {
                items.iter().enumerate().map(|(index, it)| inside(self, index.to_string(), it)).collect()
            }
            Template::Map(map) => {
                map.iter().map(|(key, it)| (key.clone(), inside(self, key.clone(), it))).collect()
            }
            Template::Reference(reference) => {
                let wanted = if at.is_empty() {
                    vec!["object".into()]
                } else {
                    shape::walk(schema, at).unwrap_or_default()
                };
                self.prove_reference(site, reference, &wanted.iter().map(String::as_str).collect::<Vec<_>>());
                Value::Null
            }
        }
    }
}

fn is_literal(template: &Template) -> bool {
    match template {
        Template::Literal(_) => true,
        Template::Reference(_) | Template::Unreadable => false,
        Template::List(items) => items.iter().all(is_literal),
        Template::Map(map) => map.values().all(is_literal),
    }
}

/// Whether the fault stands whatever the references turn out to be.
fn is_certain(error: &ValidationError<'_>, part: &Template) -> bool {
    let conditional =
        |keyword: &str| matches!(keyword, "then" | "else" | "unevaluatedProperties" | "unevaluatedItems");
    let of_outline = matches!(
        error.kind(),
        Fault::Required { .. }
            | Fault::AdditionalProperties { .. }
            | Fault::Type { .. }
            | Fault::MinItems { .. }
            | Fault::MaxItems { .. }
            | Fault::MinProperties { .. }
            | Fault::MaxProperties { .. }
    );
    !error.evaluation_path().as_str().split('/').any(conditional) && (of_outline || is_literal(part))
}

/// The part of the input at a path, unless a reference stands there.
fn locate<'t>(mut part: &'t Template, mut path: Path, segments: &[String]) -> Option<(&'t Template, Path)> {
    for segment in segments {
        (part, path) = match part {
            Template::Map(map) => (map.get(segment)?, path.key(segment)),
            Template::List(items) => {
                segment.parse().ok().and_then(|at: usize| Some((items.get(at)?, path.index(at))))?
            }
            _ => return None,
        };
    }
    (!matches!(part, Template::Reference(_) | Template::Unreadable)).then_some((part, path))
}

fn explain(error: &ValidationError<'_>, receiver: &str, path: &Path, schema: &Value, report: &Report) {
    let invalid = |path: &Path, message| Diagnostic::new(Code::InvalidArgument, path, message);
    match error.kind() {
        Fault::Required { property } => {
            let name = property.as_str().unwrap_or_default();
            report.add(|| invalid(path, format!("`{receiver}` needs the argument `{name}`")));
        }
        Fault::AdditionalProperties { unexpected } => {
            let siblings = error.schema_path().as_str().replace("/additionalProperties", "/properties");
            let known = schema.pointer(&siblings).and_then(Value::as_object);
            for key in unexpected {
                let known = known.into_iter().flat_map(|it| it.keys()).map(String::as_str);
                report.add(|| {
                    invalid(&path.key(key), format!("`{receiver}` takes no argument `{key}`"))
                        .suggest(key, known)
                });
            }
        }
        _ => report.add(|| invalid(path, format!("`{receiver}` rejects this: {}", error.masked_with("it")))),
    }
}
