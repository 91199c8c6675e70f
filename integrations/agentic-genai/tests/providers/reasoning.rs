//! Signed reasoning, from one endpoint through the journal's form to another.

use agentic_genai::Api;
use serde_json::{Value, json};

use crate::server::{replayed, reply_to};
use crate::wire::{self, openai_call, text_block, tool_block};

const THOUGHT: &str = " Hm,\n\"ü\" \\ \u{0} ";

fn thinking(signature: &[&str]) -> Vec<Value> {
    let thoughts =
        [&THOUGHT[..3], &THOUGHT[3..]].map(|it| json!({ "type": "thinking_delta", "thinking": it }));
    let signature = signature.iter().map(|it| json!({ "type": "signature_delta", "signature": it }));
    [json!({ "type": "thinking", "thinking": "" })].into_iter().chain(thoughts).chain(signature).collect()
}

#[tokio::test]
async fn f24_anthropics_thinking_returns_whole_and_in_its_place() {
    let redacted = json!({ "type": "redacted_thinking", "data": "Zm9v+/==" });
    let blocks = [
        thinking(&["c2ln", "MQ=="]),
        text_block(&["On ", "it."]),
        tool_block("a", "crm_update", &["{\"n\":", "1}"]),
        vec![redacted.clone()],
        tool_block("b", "crm_update", &[]),
    ];
    let reply = reply_to(Api::Anthropic, &wire::anthropic(blocks, "tool_use")).await.unwrap();
    let expected = json!([
        { "type": "thinking", "thinking": THOUGHT, "signature": "c2lnMQ==" },
        { "type": "text", "text": "On it." },
        { "type": "tool_use", "id": "a", "name": "crm_update", "input": { "n": 1 } },
        redacted,
        { "type": "tool_use", "id": "b", "name": "crm_update", "input": {} },
    ]);
    assert_eq!(reply.text, "On it.");
    assert_eq!(replayed(Api::Anthropic, &reply).await, expected);
    assert!(!replayed(Api::Gemini, &reply).await.to_string().contains("c2ln"));
}

#[tokio::test]
async fn f24_thinking_cut_off_before_its_signature_is_not_sent_back() {
    let reply = reply_to(Api::Anthropic, &wire::anthropic([thinking(&[])], "max_tokens")).await.unwrap();
    assert_eq!(replayed(Api::Anthropic, &reply).await, json!([{ "type": "text", "text": "(empty)" }]));
}

#[tokio::test]
async fn f24_geminis_signatures_return_on_the_parts_that_bore_them() {
    let call = |id| json!({ "id": id, "name": "crm_update", "args": { "n": 1 } });
    let thought = json!({ "text": THOUGHT, "thought": true });
    let signed = [
        json!({ "functionCall": call("a"), "thoughtSignature": "c2ln+/==" }),
        json!({ "functionCall": call("b") }),
        json!({ "text": "", "thoughtSignature": "ZW5k" }),
    ];
    let parts = [thought.clone(), json!({ "text": "On " }), json!({ "text": "it." })];
    let reply =
        reply_to(Api::Gemini, &wire::gemini(parts.into_iter().chain(signed.clone()), "STOP")).await.unwrap();
    let expected: Value = [thought, json!({ "text": "On it." })].into_iter().chain(signed).collect();
    assert_eq!(reply.text, "On it.");
    assert_eq!(replayed(Api::Gemini, &reply).await, expected);
}

#[tokio::test]
async fn f24_a_compatible_servers_reasoning_returns_under_its_own_field() {
    for field in ["reasoning_content", "reasoning"] {
        let deltas =
            [json!({ field: THOUGHT[..3] }), json!({ field: THOUGHT[3..] }), openai_call(0, "a", "t", "{}")];
        let reply = reply_to(Api::OpenAi, &wire::openai(deltas, "tool_calls")).await.unwrap();
        let call = json!({ "id": "a", "type": "function", "function": { "name": "t", "arguments": "{}" } });
        let expected = json!({ "role": "assistant", "content": null, field: THOUGHT, "tool_calls": [call] });
        assert_eq!(replayed(Api::OpenAi, &reply).await, expected);
    }
}

#[tokio::test]
async fn f24_a_gateways_signatures_return_whole() {
    let detail = |field: &str, piece: &str| json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, field: piece }] });
    let (mut signed, extra) =
        (openai_call(0, "a", "crm_update", "{}"), json!({ "google": { "thought_signature": "c2ln" } }));
    signed["tool_calls"][0]["extra_content"] = extra.clone();
    let deltas = [
        detail("text", "Hm"),
        detail("text", "m."),
        detail("signature", "MQ=="),
        signed,
        openai_call(1, "b", "crm_update", "{}"),
    ];
    let message =
        replayed(Api::OpenAi, &reply_to(Api::OpenAi, &wire::openai(deltas, "tool_calls")).await.unwrap())
            .await;
    assert_eq!(
        message["reasoning_details"],
        json!([{ "type": "reasoning.text", "index": 0, "text": "Hmm.", "signature": "MQ==" }])
    );
    assert_eq!(
        (&message["tool_calls"][0]["extra_content"], message["tool_calls"][1].get("extra_content")),
        (&extra, None)
    );
}
