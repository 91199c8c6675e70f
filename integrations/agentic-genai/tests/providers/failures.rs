//! The class of each failure.

use std::io;
use std::time::Duration;

use agentic_genai::{Api, Endpoint};
use agentic_runtime::ModelError;
use axum::body::Body;
use axum::response::Response;
use chrono::{TimeDelta, Utc};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpSocket};

use crate::server::{APIS, Server, ask, code, prompt, reply_to};
use crate::wire;

#[tokio::test]
async fn a_status_and_its_body_decide_the_class() {
    let says = |message: &str| json!({ "message": message });
    let quota = |id: &str| json!({ "message": "You exceeded your current quota", "details": [{ "violations": [{ "quotaId": id }] }] });
    for (status, error, expected) in [
        (408, says("slow"), "unavailable"),
        (429, says("slow down"), "unavailable"),
        (429, quota("GenerateRequestsPerMinutePerProjectPerModel"), "unavailable"),
        (500, says("context window service is down"), "unavailable"),
        (529, says("Overloaded"), "unavailable"),
        (401, says("who?"), "model_unauthorized"),
        (403, says("not you"), "model_unauthorized"),
        (400, json!({ "details": [{ "reason": "API_KEY_INVALID" }] }), "model_unauthorized"),
        (400, json!({ "code": "context_length_exceeded" }), "context_too_long"),
        (400, says("prompt is too long: 200001 tokens > 200000 maximum"), "context_too_long"),
        (
            400,
            says("The input token count (9) exceeds the maximum number of tokens allowed"),
            "context_too_long",
        ),
        (400, says("the request exceeds the available context size"), "context_too_long"),
        (413, Value::Null, "context_too_long"),
        (402, says("pay"), "model_quota_exhausted"),
        (429, json!({ "code": "insufficient_quota" }), "model_quota_exhausted"),
        (429, quota("GenerateRequestsPerDayPerProjectPerModel"), "model_quota_exhausted"),
        (400, says("Your credit balance is too low"), "model_quota_exhausted"),
        (404, says("no such model"), "model_refused"),
    ] {
        let server = Server::failing(status, &[], json!({ "error": error })).await;
        assert_eq!(code(ask(&server.endpoint(Api::OpenAi), &prompt()).await), expected, "{status} {error}");
        assert_eq!(server.requests().len(), 1);
    }
}

async fn pause(headers: &[(&'static str, &str)], body: Value) -> Option<Duration> {
    match ask(&Server::failing(429, headers, body).await.endpoint(Api::Gemini), &prompt()).await {
        Err(ModelError::Unavailable { retry_after, .. }) => retry_after,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn the_providers_pause_is_passed_on() {
    assert_eq!(pause(&[("retry-after", "7")], json!({})).await, Some(Duration::from_secs(7)));
    assert_eq!(pause(&[("retry-after", "-1e999")], json!({})).await, None);
    let date = (Utc::now() + TimeDelta::hours(1)).to_rfc2822().replace("+0000", "GMT");
    assert!((3500..=3600).contains(&pause(&[("retry-after", &date)], json!({})).await.unwrap().as_secs()));
    let body = json!({ "error": { "details": [{}, { "retryDelay": "1.5s" }] } });
    assert_eq!(pause(&[], body).await, Some(Duration::from_millis(1500)));
}

#[tokio::test]
async fn no_connection_is_free_and_a_lost_one_is_not() {
    let at = |address| Endpoint::new(Api::OpenAi).base_url(format!("http://{address}")).unwrap();
    let deaf = TcpSocket::new_v4().unwrap();
    deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    assert_eq!(code(ask(&at(deaf.local_addr().unwrap()), &prompt()).await), "unavailable");

    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = at(listener.local_addr().unwrap());
    tokio::spawn(async move { listener.accept().await.unwrap().0.readable().await });
    assert_eq!(code(ask(&endpoint, &prompt()).await), "interrupted");

    let server = Server::new(|| {
        let start = stream::iter([Ok(wire::sse(&wire::saying(Api::OpenAi, &["a"])[..1]))]);
        let loss = stream::once(tokio::task::yield_now()).map(|()| Err(io::Error::other("lost")));
        Response::new(Body::from_stream(start.chain(loss)))
    });
    assert_eq!(code(ask(&server.await.endpoint(Api::OpenAi), &prompt()).await), "interrupted");
}

#[tokio::test]
async fn a_stream_that_stops_early_or_goes_wrong_is_interrupted() {
    for api in APIS {
        let events = wire::saying(api, &["a"]);
        for length in 0..events.len() {
            assert_eq!(code(reply_to(api, &events[..length]).await), "interrupted", "{api} {length}");
        }
        for fault in [json!({ "type": "error", "error": { "message": "Overloaded" } }), json!("{not json")] {
            let mut events = events.clone();
            events.insert(events.len() - 1, fault);
            assert_eq!(code(reply_to(api, &events).await), "interrupted");
        }
    }
    assert_eq!(code(reply_to(Api::OpenAi, &wire::openai([], "error")).await), "interrupted");
    assert_eq!(code(reply_to(Api::Gemini, &wire::gemini([], "MALFORMED_RESPONSE")).await), "interrupted");
}

#[tokio::test]
async fn a_reply_may_hold_a_mebibyte_and_no_more() {
    let piece = "x".repeat(1024);
    for api in APIS {
        assert_eq!(code(reply_to(api, &wire::saying(api, &[piece.as_str(); 1023])).await), "ok");
        assert_eq!(code(reply_to(api, &wire::saying(api, &[piece.as_str(); 1025])).await), "reply_too_large");
    }
}

#[tokio::test]
async fn a_reply_that_never_ends_is_refused() {
    let piece = "x".repeat(16_384);
    let forever = |delta| wire::sse(&wire::openai([delta], "stop")[..1]);
    let arguments = forever(wire::openai_call(0, "", "", &piece));
    for chunk in [forever(json!({ "reasoning_content": piece })), arguments, format!("data: {piece}")] {
        let endless = move || Body::from_stream(stream::repeat(chunk.clone()).map(io::Result::Ok));
        let server = Server::new(move || Response::new(endless())).await;
        assert_eq!(code(ask(&server.endpoint(Api::OpenAi), &prompt()).await), "reply_too_large");
    }
}

#[tokio::test]
async fn an_error_before_any_content_is_judged_as_a_status_would_be() {
    for api in APIS {
        for (error, expected) in [
            (json!({ "type": "overloaded_error", "message": "Overloaded" }), "unavailable"),
            (json!({ "code": 429, "message": "Slow down" }), "unavailable"),
            (json!({ "code": "context_length_exceeded", "message": "Too long" }), "context_too_long"),
            (json!({ "type": "invalid_request_error", "message": "No" }), "model_refused"),
        ] {
            assert_eq!(code(reply_to(api, &[json!({ "type": "error", "error": error })]).await), expected);
        }
    }
}

#[tokio::test]
async fn a_page_in_place_of_a_stream_fails_at_once() {
    let server = Server::failing(200, &[("content-type", "text/html; charset=utf-8")], json!("<html>")).await;
    assert_eq!(code(ask(&server.endpoint(Api::OpenAi), &prompt()).await), "model_refused");
}
