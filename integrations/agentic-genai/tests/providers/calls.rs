//! Text, and tool calls both ways.

use std::collections::HashSet;
use std::sync::Mutex;

use agentic_core::conversation::{Prompt, Reply};
use agentic_genai::Api;
use agentic_runtime::Model;
use serde_json::{Value, json};

use crate::server::{APIS, Server, after, ask, call_by, prompt, replayed, reply_to, sent, tool};
use crate::wire::{self, openai_call, tool_block};

fn calls(reply: &Reply) -> Vec<(&str, &str)> {
    reply.calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
}

#[tokio::test]
async fn text_is_streamed_piece_by_piece() {
    for api in APIS {
        let server = Server::streaming(&wire::saying(api, &["Grüße, ", "世界\n"])).await;
        let pieces = Mutex::new(Vec::new());
        let stream = |text: &str| pieces.lock().unwrap().push(text.to_owned());
        let reply = server.endpoint(api).reply(&call_by("acme"), &prompt(), &stream).await.unwrap();
        assert_eq!(reply, Reply { text: "Grüße, 世界\n".into(), ..Reply::default() });
        assert_eq!(*pieces.lock().unwrap(), ["Grüße, ", "世界\n"]);
    }
}

#[tokio::test]
async fn calls_come_back_under_their_own_names_and_no_arguments_are_an_empty_object() {
    for api in APIS {
        let events = wire::calling(api, &[("a", "crm_update", r#"{"n":1}"#), ("b", "no such", "")]);
        let reply = reply_to(api, &events).await.unwrap();
        assert_eq!(calls(&reply), [("crm.update", r#"{"n":1}"#), ("no such", "{}")]);
        assert!(replayed(api, &reply).await.to_string().contains(r#""name":"no_such""#));
    }
}

#[tokio::test]
async fn pieces_of_calls_find_their_call_however_a_server_numbers_them() {
    let call = openai_call;
    let interleaved = [call(0, "a", "t", "{"), call(1, "b", "t", "{}"), call(0, "", "", r#""n":1}"#)];
    let repeating = [call(0, "a", "t", "{"), call(0, "a", "t", r#""n":1}"#), call(1, "b", "t", "{}")];
    let one_index = [call(0, "a", "t", ""), call(0, "", "", r#"{"n":1}"#), call(0, "b", "t", "{}")];
    let bare = |arguments| json!({ "tool_calls": [{ "function": { "name": "t", "arguments": arguments } }] });
    let unnumbered = [bare(json!({ "n": 1 })), json!({}), bare(json!("{}"))];
    for deltas in [interleaved, repeating, one_index, unnumbered] {
        let reply = reply_to(Api::OpenAi, &wire::openai(deltas, "stop")).await.unwrap();
        assert_eq!(calls(&reply), [("t", r#"{"n":1}"#), ("t", "{}")]);
    }
}

#[tokio::test]
async fn missing_and_repeated_ids_become_unique_in_the_conversation() {
    for api in APIS {
        let events = wire::calling(api, &[("a", "t", "{}"), ("a", "t", "{}"), ("", "t", "{}")]);
        let first = reply_to(api, &events).await.unwrap();
        let second = ask(&Server::streaming(&events).await.endpoint(api), &after(&first)).await.unwrap();
        let ids: HashSet<_> = first.calls.iter().chain(&second.calls).map(|call| call.id.as_str()).collect();
        assert!(ids.len() == 6 && ids.contains("a") && !ids.contains(""), "{ids:?}");
    }
}

#[tokio::test]
async fn names_that_would_collide_map_back_to_their_own_tools() {
    let long = "x".repeat(70);
    let own = ["a.b", "a_b", "a__b", "a_b_2", "a/b", "9.é", &format!("{long}.one"), &format!("{long}.two")];
    let prompt = Prompt { tools: own.iter().map(|name| tool(name, json!(true))).collect(), ..prompt() };
    let body = sent(Api::Anthropic, &prompt).await.body;
    let names: Vec<_> =
        body["tools"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        ["a_b_3", "a_b", "a__b", "a_b_2", "a_b_4", "_9__", &long[..64], &format!("{}_2", &long[..62])]
    );
    for api in APIS {
        let events = wire::calling(api, &names.iter().map(|&name| ("", name, "{}")).collect::<Vec<_>>());
        let reply = ask(&Server::streaming(&events).await.endpoint(api), &prompt).await.unwrap();
        assert_eq!(calls(&reply), own.map(|name| (name, "{}")));
    }
}

#[tokio::test]
async fn f23_arguments_that_are_no_object_come_back_raw_and_can_be_replayed() {
    for raw in ["{'n': 1}", "[1]", r#"{"n": "#] {
        let wrapped = json!({ "invalid_arguments": raw });
        for api in [Api::OpenAi, Api::Anthropic] {
            let reply = reply_to(api, &wire::calling(api, &[("a", "crm_update", raw)])).await.unwrap();
            assert_eq!((calls(&reply), reply.cut), (vec![("crm.update", raw)], false));
            let openai = replayed(Api::OpenAi, &reply).await;
            assert_eq!(openai["tool_calls"][0]["function"]["arguments"], Value::from(wrapped.to_string()));
            assert_eq!(replayed(Api::Anthropic, &reply).await[0]["input"], wrapped);
            assert_eq!(replayed(Api::Gemini, &reply).await[0]["functionCall"]["args"], wrapped);
        }
    }
}

#[tokio::test]
async fn f23_the_output_limit_marks_the_reply_cut() {
    for api in APIS {
        let reply =
            reply_to(api, &wire::stopping(api, &["Wel"], ["length", "max_tokens", "MAX_TOKENS"])).await;
        assert_eq!(reply, Ok(Reply { text: "Wel".into(), cut: true, ..Reply::default() }));
    }
    let mut anthropic = wire::anthropic([tool_block("a", "crm_update", &["{\"n", "\": \"ab"])], "max_tokens");
    anthropic.retain(|event| event["type"] != "content_block_stop");
    let openai = wire::openai([openai_call(0, "a", "crm_update", "{\"n\": \"ab")], "length");
    for (api, events) in [(Api::OpenAi, openai), (Api::Anthropic, anthropic)] {
        let reply = reply_to(api, &events).await.unwrap();
        assert_eq!((calls(&reply), reply.cut), (vec![("crm.update", "{\"n\": \"ab")], true));
    }
}

#[tokio::test]
async fn f23_a_call_that_gemini_could_not_parse_is_a_call_that_cannot_run() {
    let prose = "Malformed function call: print(default_api.crm_update(n=))";
    let events =
        [json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": prose }] })];
    let reply = reply_to(Api::Gemini, &events).await.unwrap();
    assert_eq!(calls(&reply), [("crm.update", &*format!("MALFORMED_FUNCTION_CALL: {prose}"))]);
    assert!(replayed(Api::Gemini, &reply).await[0]["functionCall"]["args"].is_object());
}
