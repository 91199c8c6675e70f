//! JSON Schemas, compiled once.

use std::{fmt, sync::Arc};

use jsonschema::{PatternOptions, Validator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::Code;
use crate::reader::Field;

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

    /// Reads any schema.
    pub fn read(field: &Field<'_>) -> Option<Self> {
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
