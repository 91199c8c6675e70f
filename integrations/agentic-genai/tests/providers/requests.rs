//! What each provider is sent.

use agentic_core::conversation::{Prompt, Reply, ToolCall};
use agentic_genai::{Api, Endpoint};
use serde_json::{Value, json};

use crate::server::{APIS, Server, after, ask, prompt, replayed, sent, tool};
use crate::wire;

fn second_turn() -> Prompt {
    let call = ToolCall { id: "c1".into(), name: "crm.update".into(), arguments: r#"{"n": 1}"#.into() };
    let mut prompt = after(&Reply { text: "On it.".into(), calls: vec![call], ..Reply::default() });
    prompt.model.temperature = Some(0.5);
    prompt.output_schema = Some(json!({ "type": "object" }));
    prompt
}

fn declared(field: &str) -> Value {
    json!({ "name": "crm_update", "description": "Does it.", field: { "type": "object", "properties": {} } })
}

#[tokio::test]
async fn openai_gets_a_chat_completion() {
    let request = sent(Api::OpenAi, &second_turn()).await;
    let call = json!({ "id": "c1", "type": "function", "function": { "name": "crm_update", "arguments": r#"{"n": 1}"# } });
    let expected = json!({
        "model": "m-1.5", "max_tokens": 300, "temperature": 0.5,
        "stream": true, "stream_options": { "include_usage": true },
        "tools": [{ "type": "function", "function": declared("parameters") }],
        "messages": [
            { "role": "system", "content": "Be brief." },
            { "role": "user", "content": "Hello" },
            { "role": "assistant", "content": "On it.", "tool_calls": [call] },
            { "role": "tool", "tool_call_id": "c1", "content": "no" },
        ],
    });
    assert_eq!((request.path.as_str(), request.body), ("/v1/chat/completions", expected));
}

#[tokio::test]
async fn anthropic_gets_messages() {
    let request = sent(Api::Anthropic, &second_turn()).await;
    let call = json!({ "type": "tool_use", "id": "c1", "name": "crm_update", "input": { "n": 1 } });
    let result = json!({ "type": "tool_result", "tool_use_id": "c1", "content": "no", "is_error": true });
    let expected = json!({
        "model": "m-1.5", "max_tokens": 300, "temperature": 0.5, "stream": true, "system": "Be brief.",
        "tools": [declared("input_schema")],
        "messages": [
            { "role": "user", "content": "Hello" },
            { "role": "assistant", "content": [{ "type": "text", "text": "On it." }, call] },
            { "role": "user", "content": [result] },
        ],
    });
    assert_eq!(request.headers["anthropic-version"], "2023-06-01");
    assert_eq!((request.path.as_str(), request.body), ("/v1/messages", expected));
}

#[tokio::test]
async fn gemini_gets_contents() {
    let request = sent(Api::Gemini, &second_turn()).await;
    let call = json!({
        "functionCall": { "id": "c1", "name": "crm_update", "args": { "n": 1 } },
        "thoughtSignature": "skip_thought_signature_validator",
    });
    let result =
        json!({ "functionResponse": { "id": "c1", "name": "crm_update", "response": { "error": "no" } } });
    let expected = json!({
        "generationConfig": { "maxOutputTokens": 300, "temperature": 0.5 },
        "systemInstruction": { "parts": [{ "text": "Be brief." }] },
        "tools": [{ "functionDeclarations": [declared("parametersJsonSchema")] }],
        "contents": [
            { "role": "user", "parts": [{ "text": "Hello" }] },
            { "role": "model", "parts": [{ "text": "On it." }, call] },
            { "role": "user", "parts": [result] },
        ],
    });
    assert_eq!(
        (request.path.as_str(), request.body),
        ("/v1/models/m-1.5:streamGenerateContent?alt=sse", expected)
    );
}

#[tokio::test]
async fn the_output_limit_goes_under_the_one_field_that_the_model_honours() {
    for (model, field, absent) in [
        ("gpt-5-mini", "max_completion_tokens", "max_tokens"),
        ("o3", "max_completion_tokens", "max_tokens"),
        ("gpt-oss:20b", "max_tokens", "max_completion_tokens"),
        ("olmo2", "max_tokens", "max_completion_tokens"),
    ] {
        let mut prompt = prompt();
        prompt.model.model = model.into();
        let body = sent(Api::OpenAi, &prompt).await.body;
        assert_eq!((&body[field], body.get(absent)), (&json!(300), None), "{model}");
    }
}

#[tokio::test]
async fn nothing_empty_is_sent() {
    for api in APIS {
        let body =
            sent(api, &Prompt { system: "".into(), tools: [].into(), ..prompt() }).await.body.to_string();
        assert!(!body.contains("tools") && !body.contains("system"), "{body}");
        assert!(replayed(api, &Reply::default()).await.to_string().contains("(empty)"), "{api}");
    }
}

#[tokio::test]
async fn a_schema_loses_only_what_providers_refuse() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": { "$schema": { "type": "string" }, "tags": { "type": ["array", "null"] } },
        "additionalProperties": false,
        "anyOf": [{ "required": ["tags"] }],
    });
    let body = sent(Api::Anthropic, &Prompt { tools: [tool("t", schema)].into(), ..prompt() }).await.body;
    let expected = json!({
        "type": "object",
        "properties": { "$schema": { "type": "string" }, "tags": { "type": ["array", "null"], "items": {} } },
        "additionalProperties": false,
    });
    assert_eq!(body["tools"][0]["input_schema"], expected);
    assert!(
        body["tools"][0]["description"].as_str().unwrap().ends_with(r#"{"anyOf":[{"required":["tags"]}]}"#)
    );
}

#[tokio::test]
async fn a_base_url_is_checked_and_may_end_with_a_slash() {
    for bad in ["", "localhost:8080", "ftp://127.0.0.1", "http://a:b@127.0.0.1", "http://127.0.0.1/?key=k"] {
        assert!(Endpoint::new(Api::OpenAi).base_url(bad).is_err(), "{bad}");
    }
    let server = Server::streaming(&wire::saying(Api::OpenAi, &["ok"])).await;
    ask(&Endpoint::new(Api::OpenAi).base_url(format!("{}/", server.url)).unwrap(), &prompt()).await.unwrap();
    assert_eq!(server.requests()[0].path, "/v1/chat/completions");
}
