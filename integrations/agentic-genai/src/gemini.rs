//! Gemini's `streamGenerateContent`.

use agentic_core::conversation::{Message, Prompt, Reply, ToolResult, Usage};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::names::{self, Names};
use crate::replay::{self, Part};
use crate::turn::{Stop, Turn, count, list, text};
use crate::{Api, schema};

const CALL: &str = "functionCall";
const SIGNATURE: &str = "thoughtSignature";
/// From Gemini 3 on, a turn's first call needs a signature. This stands in where it had none.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub(crate) fn request(client: &Client, base: &str, prompt: &Prompt, names: &Names) -> RequestBuilder {
    let model = prompt.model.model.trim_start_matches("models/");
    let result = |it: &ToolResult| {
        let response = json!({ if it.failed { "error" } else { "output" }: it.content });
        json!({ "functionResponse": { "id": it.id, "name": names.wire(&it.name), "response": response } })
    };
    let contents = prompt.messages.iter().map(|message| match &**message {
        Message::User(text) => json!({ "role": "user", "parts": [{ "text": replay::never_blank(text) }] }),
        Message::Model(reply) => json!({ "role": "model", "parts": parts(reply, names, model) }),
        Message::Results(all) => json!({ "role": "user", "parts": Value::from_iter(all.iter().map(result)) }),
    });
    let mut body = json!({
        "contents": Value::from_iter(contents),
        "generationConfig": { "maxOutputTokens": prompt.max_output_tokens },
    });
    if !prompt.system.is_empty() {
        body["systemInstruction"] = json!({ "parts": [{ "text": prompt.system }] });
    }
    if let Some(temperature) = prompt.model.temperature {
        body["generationConfig"]["temperature"] = temperature.into();
    }
    if !prompt.tools.is_empty() {
        // `parameters` takes only a subset of OpenAPI's schemas.
        let tools = prompt.tools.iter().map(|tool| schema::declaration(tool, names, "parametersJsonSchema"));
        body["tools"] = json!([{ "functionDeclarations": Value::from_iter(tools) }]);
    }
    // The name stays one segment of the path.
    let model = model.replace(|c| !names::allowed(c) && c != '.', "_");
    client.post(format!("{base}/models/{model}:streamGenerateContent?alt=sse")).json(&body)
}

fn parts(reply: &Reply, names: &Names, model: &str) -> Vec<Part> {
    let mut parts = replay::kept(reply, Api::Gemini).unwrap_or_else(|| {
        replay::text(reply).map(|text| Part::from_iter([("text".into(), text.into())])).into_iter().collect()
    });
    let places = parts.iter().filter(|part| part.contains_key(CALL)).count();
    parts.extend(reply.calls.iter().skip(places).map(|_| Part::from_iter([(CALL.into(), Value::Null)])));
    let places = parts.iter_mut().filter(|part| part.contains_key(CALL));
    for (position, (part, call)) in places.zip(&reply.calls).enumerate() {
        let call = json!({ "id": call.id, "name": names.wire(&call.name), "args": replay::arguments(call) });
        part.insert(CALL.into(), call);
        if position == 0 && !model.starts_with("gemini-2") {
            part.entry(SIGNATURE).or_insert(UNSIGNED.into());
        }
    }
    parts
}

pub(crate) fn read(event: &Value, turn: &mut Turn) {
    let candidate = &event["candidates"][0];
    for part in list(&candidate["content"]["parts"]) {
        read_part(part, turn);
    }
    match text(&candidate["finishReason"]) {
        "" | "FINISH_REASON_UNSPECIFIED" => {}
        "STOP" => turn.stop = Some(Stop::Finished),
        "MAX_TOKENS" => turn.stop = Some(Stop::Limit),
        why @ "MALFORMED_RESPONSE" => turn.stop = Some(Stop::Failed(why.into())),
        // Such a call comes only as prose. It becomes one that cannot run, so that the model is told.
        why @ ("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL") => {
            let prose = text(&candidate["finishMessage"]);
            let tool = prose.split(|c| !names::allowed(c)).find(|word| turn.names.own(word).is_some());
            turn.begin_call(0, "", tool.unwrap_or("malformed_call"));
            turn.extend_call(0, "", &format!("{why}: {prose}"));
            turn.stop = Some(Stop::Finished);
        }
        why => turn.stop = Some(Stop::Filtered(why.into())),
    }
    if let Some(why) = event["promptFeedback"]["blockReason"].as_str() {
        turn.stop = Some(Stop::Filtered(why.into()));
    }
    let usage = usage(&event["usageMetadata"]);
    if usage != Usage::default() {
        turn.usage = usage;
    }
}

fn read_part(part: &Value, turn: &mut Turn) {
    let mut kept: Part = part.as_object().cloned().unwrap_or_default();
    let said = text(&part["text"]);
    turn.signed |= kept.contains_key(SIGNATURE);
    if part["thought"] != true {
        turn.say(said);
    }
    if let Some(call) = kept.get_mut(CALL).map(Value::take) {
        turn.begin_call(0, text(&call["id"]), text(&call["name"]));
        if !call["args"].is_null() {
            turn.extend_call(0, "", &call["args"].to_string());
        }
    }
    // Plain text joins plain text. A signed part is never merged with another.
    let plain = |part: &Part| part.keys().eq(["text"]);
    if plain(&kept) && turn.last_part().is_some_and(plain) {
        turn.extend_part("text", said);
    } else if !(plain(&kept) && said.is_empty()) {
        turn.begin_part(kept);
    }
}

/// The prompt's count includes the cache, and the candidates' count leaves thoughts out.
fn usage(usage: &Value) -> Usage {
    let sum = |a: &str, b: &str| count(&usage[a]).saturating_add(count(&usage[b]));
    let prompt = sum("promptTokenCount", "toolUsePromptTokenCount");
    let cached = count(&usage["cachedContentTokenCount"]).min(prompt);
    Usage {
        input_tokens: prompt - cached,
        cached_input_tokens: cached,
        cache_write_tokens: 0,
        output_tokens: sum("candidatesTokenCount", "thoughtsTokenCount"),
    }
}
