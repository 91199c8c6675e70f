//! A tool's input schema in a form that every provider takes. The runtime checks arguments against
//! the original, so nothing that is loosened here gets through.

use agentic_core::snapshot::ToolContract;
use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

use crate::names::Names;

/// OpenAI refuses each of these at the root, and Anthropic the first three.
const NOT_AT_ROOT: [&str; 6] = ["oneOf", "anyOf", "allOf", "enum", "const", "not"];

/// A tool's name and description, with its schema under `field`.
pub(crate) fn declaration(tool: &ToolContract, names: &Names, field: &str) -> Value {
    let mut schema = Schema::from(tool.input_schema.as_object().cloned().unwrap_or_default());
    RecursiveTransform(tidy).transform(&mut schema);
    let root = schema.ensure_object();
    root.insert("type".into(), "object".into());
    root.entry("properties").or_insert(json!({}));
    let moved: Map<_, _> = NOT_AT_ROOT.iter().filter_map(|&keyword| root.remove_entry(keyword)).collect();
    let mut description = tool.description.clone();
    if !moved.is_empty() {
        description += &format!("\n\nThe arguments must also fit this JSON Schema: {}", Value::from(moved));
    }
    json!({ "name": names.wire(&tool.name), "description": description, field: schema })
}

fn tidy(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove("$schema");
    let is_array =
        |kind: &Value| kind == "array" || kind.as_array().is_some_and(|all| all.contains(&json!("array")));
    // An array must say what it holds, even if that is anything.
    if schema.get("type").is_some_and(is_array) && schema.get("items").is_none_or(|items| items == true) {
        schema.insert("items".into(), json!({}));
    }
}
