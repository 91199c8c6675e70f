//! A server's list as tools that the runtime accepts.

use std::{collections::HashSet, sync::Arc};

use agentic_runtime::Tool;
use agentic_runtime::core::{registry::ToolSpec, schema::Schema};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::pool::Pool;

pub fn fits_a_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

pub fn tools(server: &str, listed: &[Value], pool: &Arc<Pool>) -> Vec<Tool> {
    let mut taken = HashSet::new();
    let usable = listed.iter().filter_map(|entry| {
        tool(server, entry, pool, &mut taken)
            .inspect_err(|why| tracing::warn!(server, tool = %entry["name"], why, "left out an MCP tool"))
            .ok()
    });
    usable.collect()
}

fn tool(server: &str, entry: &Value, pool: &Arc<Pool>, taken: &mut HashSet<String>) -> Result<Tool, String> {
    let remote: Arc<str> = entry["name"].as_str().ok_or("it has no name")?.into();
    let mut input = entry["inputSchema"].as_object().ok_or("it has no input schema")?.clone();
    if *input.entry("type").or_insert("object".into()) != "object" {
        return Err("its input schema is not that of an object".into());
    }
    let mut spec = ToolSpec::new(format!("{server}.{remote}"), Schema::try_from(Value::Object(input))?);
    if spec.fault().is_some() {
        spec.name = format!("{server}.{}", respell(&remote));
    }
    if !taken.insert(spec.name.clone()) {
        return Err("an earlier tool has its name".into());
    }
    spec.description = entry["description"].as_str().unwrap_or_default().to_owned();
    spec.output_schema = entry.get("outputSchema").filter(|schema| schema.is_object()).cloned();

    let pool = pool.clone();
    let handler = move |call, arguments| pool.clone().call(remote.clone(), call, arguments);
    Ok(Tool::untyped(&spec.name, true.into(), handler).with(|contract| *contract = spec))
}

/// Depends on this name alone, so that a change elsewhere in the list cannot move a grant to another tool.
fn respell(name: &str) -> String {
    let word: String = name.chars().take(40).map(|it| if fits_a_word(it) { it } else { '_' }).collect();
    format!("{word}-{}", hex::encode(&Sha256::digest(name)[..4]))
}
