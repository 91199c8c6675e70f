//! OpenAI's chat completions, and the habits of the servers that imitate them.

use agentic_core::conversation::{Message, Prompt, Reply, ToolCall, Usage};
use agentic_core::json;
use reqwest::{Client, RequestBuilder, Url};
use serde_json::{Value, json};

use crate::names::Names;
use crate::replay::{self, Part};
use crate::turn::{Stop, Turn, count, list, text};
use crate::{Api, schema};

/// Reasoning goes back under the name that it came by.
const REASONING: [&str; 2] = ["reasoning_content", "reasoning"];

pub(crate) fn request(client: &Client, base: &str, prompt: &Prompt, names: &Names) -> RequestBuilder {
    let mut messages = Vec::new();
    if !prompt.system.is_empty() {
        messages.push(json!({ "role": "system", "content": prompt.system }));
    }
    for message in &prompt.messages {
        match &**message {
            Message::User(text) => {
                messages.push(json!({ "role": "user", "content": replay::never_blank(text) }))
            }
            Message::Model(reply) => messages.push(assistant(reply, names)),
            Message::Results(results) => messages.extend(
                results
                    .iter()
                    .map(|it| json!({ "role": "tool", "tool_call_id": it.id, "content": it.content })),
            ),
        }
    }
    let mut body = json!({
        "model": prompt.model.model,
        "messages": messages,
        limit_field(base, &prompt.model.model): prompt.max_output_tokens,
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    if let Some(temperature) = prompt.model.temperature {
        body["temperature"] = temperature.into();
    }
    if !prompt.tools.is_empty() {
        let declare =
            |tool| json!({ "type": "function", "function": schema::declaration(tool, names, "parameters") });
        body["tools"] = prompt.tools.iter().map(declare).collect();
    }
    client.post(format!("{base}/chat/completions")).json(&body)
}

/// OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores the newer field without a word.
/// Where it is not known who serves the model, the mistake that is loud is the safe one.
fn limit_field(base: &str, model: &str) -> &'static str {
    let vendor = |host: &str| host.ends_with(".openai.com") || host.ends_with(".openai.azure.com");
    let hosted = Url::parse(base).is_ok_and(|url| url.domain().is_some_and(vendor));
    let reasons =
        matches!(model.as_bytes(), [b'o', b'1'..=b'9', ..] | [b'g', b'p', b't', b'-', b'5'..=b'9', ..]);
    if hosted || reasons { "max_completion_tokens" } else { "max_tokens" }
}

fn assistant(reply: &Reply, names: &Names) -> Value {
    let mut message = json!({ "role": "assistant", "content": replay::text(reply) });
    let call = |call: &ToolCall| {
        // Servers parse old arguments to fill their chat template, and fail if they cannot.
        let arguments = match replay::object(call) {
            Some(object) if !object.is_empty() => call.arguments.clone(),
            _ => replay::arguments(call).to_string(),
        };
        let function = json!({ "name": names.wire(&call.name), "arguments": arguments });
        json!({ "id": call.id, "type": "function", "function": function })
    };
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.iter().map(call).collect();
    }
    let mut details = Vec::new();
    for part in replay::kept(reply, Api::OpenAi).into_iter().flatten().map(Value::from) {
        REASONING.into_iter().for_each(|field| append(&mut message, field, &part));
        list(&part["reasoning_details"]).iter().for_each(|piece| add_detail(&mut details, piece));
        let position = (count(&part["calls"]) as usize).checked_sub(1);
        if let Some((extra, position)) =
            part.get("extra_content").zip(position.filter(|&it| it < reply.calls.len()))
        {
            message["tool_calls"][position]["extra_content"] = extra.clone();
        }
    }
    if !details.is_empty() {
        message["reasoning_details"] = details.into();
    }
    message
}

fn append(whole: &mut Value, field: &str, piece: &Value) {
    match (whole.get_mut(field), piece[field].as_str()) {
        (Some(Value::String(so_far)), Some(more)) => *so_far += more,
        (_, Some(first)) => whole[field] = first.into(),
        (_, None) => {}
    }
}

/// OpenRouter streams one block of reasoning in pieces, and its signature covers the whole.
fn add_detail(details: &mut Vec<Value>, piece: &Value) {
    let continues = |open: &&mut Value| {
        matches!(text(&piece["type"]), "reasoning.text" | "reasoning.summary")
            && (&open["type"], &open["index"]) == (&piece["type"], &piece["index"])
            && text(&open["signature"]).is_empty()
    };
    match details.last_mut().filter(continues) {
        Some(open) => {
            ["text", "summary", "signature"].into_iter().for_each(|field| append(open, field, piece))
        }
        None => details.push(piece.clone()),
    }
}

pub(crate) fn read(event: &Value, turn: &mut Turn) {
    let choice = &event["choices"][0];
    let delta = &choice["delta"];
    for field in REASONING {
        if !text(&delta[field]).is_empty() {
            if !std::mem::replace(&mut turn.signed, true) {
                turn.begin_part(Part::new());
            }
            turn.extend_part(field, text(&delta[field]));
        }
    }
    if !list(&delta["reasoning_details"]).is_empty() {
        turn.keep("reasoning_details", &delta["reasoning_details"]);
    }
    turn.say(text(&delta["content"]));
    if !text(&delta["refusal"]).is_empty() {
        turn.say(text(&delta["refusal"]));
        turn.stop = Some(Stop::Filtered("refusal".into()));
    }
    for piece in list(&delta["tool_calls"]) {
        read_call(piece, turn);
        // Gemini's compatible endpoint signs a call here.
        piece.get("extra_content").into_iter().for_each(|extra| turn.keep("extra_content", extra));
    }
    match text(&choice["finish_reason"]) {
        "" => {}
        "length" | "model_length" => turn.stop = Some(Stop::Limit),
        why @ "content_filter" => turn.stop = Some(Stop::Filtered(why.into())),
        why @ ("error" | "abort" | "insufficient_system_resource") => {
            turn.stop = Some(Stop::Failed(why.into()))
        }
        _ => turn.stop = turn.stop.take().or(Some(Stop::Finished)),
    }
    let usage = usage(&event["usage"]);
    if usage != Usage::default() {
        turn.usage = usage;
    }
}

/// Some servers give every call the same index or none, and some repeat the id and name in each piece.
fn read_call(piece: &Value, turn: &mut Turn) {
    let (index, id) = (piece["index"].as_u64().unwrap_or_default(), text(&piece["id"]));
    let name = text(&piece["function"]["name"]);
    let arguments = match &piece["function"]["arguments"] {
        object @ Value::Object(_) => object.to_string(),
        other => text(other).into(),
    };
    let continues = |open: &mut ToolCall| {
        let same = (id.is_empty() || id == open.id) && name == open.name;
        let follows_whole = || arguments.starts_with('{') && json::parse::<Part>(&open.arguments).is_ok();
        name.is_empty() || open.name.is_empty() || (same && !follows_whole())
    };
    if !turn.call(index).is_some_and(continues) {
        turn.begin_call(index, id, name);
    }
    let unnamed = turn.call(index).is_some_and(|open| open.name.is_empty());
    turn.extend_call(index, if unnamed { name } else { "" }, &arguments);
}

/// The prompt's count includes the cache. Reasoning is in the completion's count, or only in the total.
fn usage(usage: &Value) -> Usage {
    let (prompt, details) = (count(&usage["prompt_tokens"]), &usage["prompt_tokens_details"]);
    let cached = count(&details["cached_tokens"]).max(count(&usage["prompt_cache_hit_tokens"])).min(prompt);
    let written = count(&details["cache_write_tokens"]).min(prompt - cached);
    Usage {
        input_tokens: prompt - cached - written,
        cached_input_tokens: cached,
        cache_write_tokens: written,
        output_tokens: count(&usage["completion_tokens"])
            .max(count(&usage["total_tokens"]).saturating_sub(prompt)),
    }
}
