//! JSON Schemas, compiled once.

use std::{fmt, sync::Arc};

use jsonschema::{PatternOptions, Validator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::reader::Field;

/// The keywords of every draft, by what they hold: schemas, a mapping of them, or anything else.
const OF_SCHEMAS: &str = "additionalItems additionalProperties allOf anyOf contains contentSchema else if items \
    not oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties";
const OF_MAPPINGS: &str = "$defs definitions dependencies dependentSchemas patternProperties properties";
const OF_VALUES: &str = "$anchor $comment $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref \
    $schema $vocabulary const contentEncoding contentMediaType default dependentRequired deprecated description \
    enum examples exclusiveMaximum exclusiveMinimum format id maxContains maxItems maxLength maxProperties \
    maximum minContains minItems minLength minProperties minimum multipleOf pattern readOnly required title \
    type uniqueItems writeOnly";

/// A valid JSON Schema: draft 2020-12, unless its `$schema` names another. A `$ref` must be local.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Value", try_from = "Value")]
pub struct Schema(Arc<(Value, Validator)>);

impl Schema {
    /// The schema as written.
    pub fn json(&self) -> &Value {
        &self.0.0
    }

    /// The compiled schema.
    pub fn validator(&self) -> &Validator {
        &self.0.1
    }

    /// Checks a value. The error names the first few faults by place, and quotes none of the data.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.validator().is_valid(value) {
            return Ok(());
        }
        let faults =
            self.validator().iter_errors(value).take(5).map(|error| match error.instance_path().as_str() {
                "" => error.masked().to_string(),
                place => format!("{}: {}", place[1..].replace('/', "."), error.masked()),
            });
        Err(faults.collect::<Vec<_>>().join("; "))
    }

    /// Reads any schema that a person wrote. JSON Schema ignores a keyword that it does not know, so
    /// a misspelt one would check nothing: it is refused.
    pub fn read(field: &Field<'_>) -> Option<Self> {
        if unknown_keywords(field) > 0 {
            return None;
        }
        Self::try_from(field.value.clone()).map_or_else(|why| field.refuse(Code::InvalidSchema, why), Some)
    }

    /// Reads a schema of one object.
    pub fn read_object(field: &Field<'_>) -> Option<Self> {
        match Self::read(field)? {
            schema if schema.json()["type"] == "object" => Some(schema),
            _ => field.refuse(Code::InvalidSchema, "this schema must have `type: object`"),
        }
    }
}

/// Reports and counts the unknown keywords of a schema, or of a list of schemas.
fn unknown_keywords(field: &Field<'_>) -> usize {
    let check = |(key, inner): (&str, Field<'_>)| {
        let is = |keywords: &str| keywords.split(' ').any(|keyword| keyword == key);
        if is(OF_MAPPINGS) && inner.value.is_object() {
            inner.entries().map_or(0, |map| map.iter().map(|(_, schema)| unknown_keywords(&schema)).sum())
        } else if is(OF_SCHEMAS) {
            unknown_keywords(&inner)
        } else if is(OF_MAPPINGS) || is(OF_VALUES) || key.starts_with("x-") {
            0
        } else {
            field.report.add(|| {
                let known = [OF_SCHEMAS, OF_MAPPINGS, OF_VALUES].into_iter().flat_map(|it| it.split(' '));
                let help = match nearest(key, known) {
                    Some(keyword) => format!("did you mean `{keyword}`?"),
                    None => "begin an annotation of your own with `x-`".into(),
                };
                let message = format!("`{key}` is not a keyword of JSON Schema");
                Diagnostic::new(Code::InvalidSchema, &inner.path, message).help(help)
            });
            1
        }
    };
    match field.value {
        Value::Object(_) => field.entries().map_or(0, |map| map.iter().map(check).sum()),
        Value::Array(_) => field.list().iter().flatten().map(unknown_keywords).sum(),
        _ => 0,
    }
}

impl TryFrom<Value> for Schema {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        // The linear-time engine, so that no tenant's pattern can stall a worker.
        match jsonschema::options().with_pattern_options(PatternOptions::regex()).build(&json) {
            Ok(validator) => Ok(Self(Arc::new((json, validator)))),
            Err(error) => Err(match error.instance_path().as_str() {
                "" => format!("not a valid JSON Schema: {error}"),
                place => format!("not a valid JSON Schema at {place}: {error}"),
            }),
        }
    }
}

impl From<Schema> for Value {
    fn from(schema: Schema) -> Self {
        schema.json().clone()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json().fmt(f)
    }
}
