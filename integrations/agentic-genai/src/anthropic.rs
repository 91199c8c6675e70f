//! Anthropic's messages.

use agentic_core::conversation::{Message, Prompt, Reply, ToolCall, ToolResult, Usage};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::names::Names;
use crate::replay::{self, Part};
use crate::turn::{Stop, Turn, count, text};
use crate::{Api, schema};

pub(crate) fn request(client: &Client, base: &str, prompt: &Prompt, names: &Names) -> RequestBuilder {
    let result = |it: &ToolResult| {
        let content = replay::never_blank(&it.content);
        json!({ "type": "tool_result", "tool_use_id": it.id, "content": content, "is_error": it.failed })
    };
    let messages = prompt.messages.iter().map(|message| match &**message {
        Message::User(text) => json!({ "role": "user", "content": replay::never_blank(text) }),
        Message::Model(reply) => json!({ "role": "assistant", "content": blocks(reply, names) }),
        Message::Results(all) => {
            json!({ "role": "user", "content": Value::from_iter(all.iter().map(result)) })
        }
    });
    let mut body = json!({
        "model": prompt.model.model,
        "messages": Value::from_iter(messages),
        "max_tokens": prompt.max_output_tokens,
        "stream": true,
    });
    if !prompt.system.trim().is_empty() {
        body["system"] = json!(prompt.system);
    }
    if let Some(temperature) = prompt.model.temperature {
        body["temperature"] = temperature.into();
    }
    if !prompt.tools.is_empty() {
        body["tools"] =
            prompt.tools.iter().map(|tool| schema::declaration(tool, names, "input_schema")).collect();
    }
    client.post(format!("{base}/messages")).header("anthropic-version", "2023-06-01").json(&body)
}

fn blocks(reply: &Reply, names: &Names) -> Vec<Value> {
    let say = |text| json!({ "type": "text", "text": text });
    let mut calls = reply.calls.iter().map(|call: &ToolCall| {
        json!({ "type": "tool_use", "id": call.id, "name": names.wire(&call.name), "input": replay::arguments(call) })
    });
    let Some(parts) = replay::kept(reply, Api::Anthropic) else {
        return replay::text(reply).map(say).into_iter().chain(calls).collect();
    };
    let restore = |block: Value| match text(&block["type"]) {
        "tool_use" => calls.next(),
        // Blank text is refused, and so is thinking that was cut off before its signature.
        "text" if text(&block["text"]).trim().is_empty() => None,
        "thinking" if text(&block["signature"]).is_empty() => None,
        _ => Some(block),
    };
    let mut blocks: Vec<Value> = parts.into_iter().map(Value::from).filter_map(restore).collect();
    // A turn may not end on its thinking.
    if reply.calls.is_empty() && blocks.last().is_none_or(|block| block["type"] != "text") {
        blocks.push(say(replay::never_blank("")));
    }
    blocks
}

pub(crate) fn read(event: &Value, turn: &mut Turn) {
    let (index, delta) = (event["index"].as_u64().unwrap_or_default(), &event["delta"]);
    match text(&event["type"]) {
        // Its count of output is a placeholder, which must not pass for the real one.
        "message_start" => {
            turn.usage = Usage { output_tokens: 0, ..raised(turn.usage, &event["message"]["usage"]) }
        }
        "content_block_start" => begin(index, &event["content_block"], turn),
        "content_block_delta" => match text(&delta["type"]) {
            "text_delta" => {
                turn.say(text(&delta["text"]));
                turn.extend_part("text", text(&delta["text"]));
            }
            "thinking_delta" => turn.extend_part("thinking", text(&delta["thinking"])),
            "signature_delta" => turn.extend_part("signature", text(&delta["signature"])),
            "input_json_delta" => turn.extend_call(index, "", text(&delta["partial_json"])),
            _ => {}
        },
        "message_delta" => {
            turn.usage = raised(turn.usage, &event["usage"]);
            match text(&delta["stop_reason"]) {
                "" => {}
                "max_tokens" | "model_context_window_exceeded" => turn.stop = Some(Stop::Limit),
                why @ "refusal" => turn.stop = Some(Stop::Filtered(why.into())),
                _ => turn.stop = Some(Stop::Finished),
            }
        }
        "message_stop" => turn.closed = true,
        _ => {}
    }
}

fn begin(index: u64, block: &Value, turn: &mut Turn) {
    let mut part: Part = block.as_object().cloned().unwrap_or_default();
    match text(&block["type"]) {
        "text" => turn.say(text(&block["text"])),
        "thinking" | "redacted_thinking" => turn.signed = true,
        "tool_use" => {
            turn.begin_call(index, text(&block["id"]), text(&block["name"]));
            if block["input"].as_object().is_some_and(|input| !input.is_empty()) {
                turn.extend_call(index, "", &block["input"].to_string());
            }
            part.retain(|field, _| field == "type");
        }
        _ => {}
    }
    turn.begin_part(part);
}

/// The counts are disjoint and cumulative, and an event may leave any of them out.
fn raised(so_far: Usage, usage: &Value) -> Usage {
    Usage {
        input_tokens: so_far.input_tokens.max(count(&usage["input_tokens"])),
        cached_input_tokens: so_far.cached_input_tokens.max(count(&usage["cache_read_input_tokens"])),
        cache_write_tokens: so_far.cache_write_tokens.max(count(&usage["cache_creation_input_tokens"])),
        output_tokens: so_far.output_tokens.max(count(&usage["output_tokens"])),
    }
}
