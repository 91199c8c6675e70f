//! A server's result as a tool's output.

use serde_json::{Value, json};

use crate::fault::Fault;

pub fn output(mut result: Value) -> Result<Value, Fault> {
    let structured = result.get_mut("structuredContent").map(Value::take).filter(|it| !it.is_null());
    let text = result["content"].as_array().map(|it| it.iter().map(block).collect::<Vec<_>>().join("\n"));
    if result["isError"] == true {
        let said = text.filter(|text| !text.is_empty()).or(structured.map(|it| it.to_string()));
        return Err(Fault::Declined("tool_failed", said.unwrap_or("the tool gave no reason".into())));
    }
    let output = structured.or(text.map(|text| json!({"text": text})));
    output.ok_or(Fault::Unknown("its answer is not a tool's result".into()))
}

/// A block's text, or else a note of what it was.
fn block(block: &Value) -> String {
    let body = block.get("resource").unwrap_or(block);
    if let Some(text) = body["text"].as_str() {
        return text.to_owned();
    }
    let facts = [&block["type"], &body["mimeType"], &body["uri"]].into_iter().filter_map(Value::as_str);
    format!("[not shown: {}]", facts.collect::<Vec<_>>().join(", "))
}
