//! A node's input against the schema of whatever receives it. The literals are known now, and of
//! each reference at most its type.

use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{Fanout, Node, Template, Work};
use agentic_core::reader::Report;
use agentic_core::schema::Schema;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Fault;
use serde_json::Value;

use super::references::Site;
use super::{Prover, shape};

/// The name and the schema of what a node calls or starts.
type Receiver<'r> = Option<(&'r str, &'r Schema)>;

/// How much of the arguments a template gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Each item of a list brings more keys.
    SomeKeys,
}

impl Prover<'_> {
    pub(super) fn prove_input(&mut self, site: Site<'_>, node: &Node, work: &Work, receiver: Receiver<'_>) {
        let (input, path) = (&work.input, node.path.key("input"));
        let Some(fanout) = &work.fanout else {
            return self.prove_arguments(site, &path, input, Extent::Whole, receiver);
        };
        if !matches!(input, Template::Reference(_) | Template::First(..) | Template::Unreadable) {
            site.report.error(
                Code::InvalidArgument,
                &path,
                "the input of a wide node is one reference, to a list",
            );
        }
        self.prove_template(site, input, &["array"]);
        self.prove_feed(site, node, fanout, receiver);
    }

    /// What `as` and `with` say of each item's arguments.
    fn prove_feed(&mut self, site: Site<'_>, node: &Node, fanout: &Fanout, receiver: Receiver<'_>) {
        let (mut known, path) = match &fanout.with {
            Some(with) => (with.clone(), node.path.key("with")),
            None if fanout.wrap_as.is_some() => (Template::default(), node.path.key("as")),
            None => return,
        };
        let extent = match (&mut known, &fanout.wrap_as) {
            (Template::Map(keys), Some(key)) => {
                // The item is there, and nothing is known of it.
                keys.insert(key.clone(), Template::Unreadable);
                Extent::Whole
            }
            _ => Extent::SomeKeys,
        };
        self.prove_arguments(site, &path, &known, extent, receiver);
    }

    fn prove_arguments(
        &mut self,
        site: Site<'_>,
        path: &Path,
        input: &Template,
        extent: Extent,
        receiver: Receiver<'_>,
    ) {
        let Some((name, schema)) = receiver else { return self.prove_template(site, input, &["object"]) };
        let sample = self.sample(site, input, schema.json(), &mut Vec::new());
        let all_known = extent == Extent::Whole && input.is_literal();
        for error in schema.validator().iter_errors(&sample).take(Report::MOST) {
            let segments: Vec<_> = error.instance_path().iter().map(|segment| segment.to_string()).collect();
            let more_keys_may_mend = extent == Extent::SomeKeys
                && segments.is_empty()
                && !matches!(error.kind(), Fault::AdditionalProperties { .. });
            if let Some((part, path)) = locate(input, path.clone(), &segments)
                && (all_known || (is_certain(&error, part) && !more_keys_may_mend))
            {
                explain(&error, name, &path, schema.json(), site.report);
            }
        }
    }

    /// The input with null for each reference and the last item for each `$first`, proving each
    /// reference on the way.
    fn sample(&mut self, site: Site<'_>, template: &Template, schema: &Value, at: &mut Vec<String>) -> Value {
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
            Template::First(options, _) => {
                options.iter().fold(Value::Null, |_, option| self.sample(site, option, schema, at))
            }
            Template::Reference(reference) => {
                let wanted = if at.is_empty() {
                    vec!["object".into()]
                } else {
                    shape::walk(Some(schema), at).unwrap_or_default()
                };
                self.prove_reference(site, reference, &wanted.iter().map(String::as_str).collect::<Vec<_>>());
                Value::Null
            }
        }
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
    !error.evaluation_path().as_str().split('/').any(conditional) && (of_outline || part.is_literal())
}

/// The part of the input that gave the sample at a path, unless a reference stands there.
fn locate<'t>(part: &'t Template, path: Path, segments: &[String]) -> Option<(&'t Template, Path)> {
    match (part, segments) {
        (Template::Reference(_) | Template::Unreadable, _) => None,
        (Template::First(options, path), _) => {
            locate(options.last()?, path.index(options.len() - 1), segments)
        }
        (_, []) => Some((part, path)),
        (Template::Map(map), [key, rest @ ..]) => locate(map.get(key)?, path.key(key), rest),
        (Template::List(items), [position, rest @ ..]) => {
            let position: usize = position.parse().ok()?;
            locate(items.get(position)?, path.index(position), rest)
        }
        (Template::Literal(_), _) => None,
    }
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
