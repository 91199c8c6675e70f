//! Servers on streamable HTTP.

use std::sync::Arc;

use agentic_mcp::{Bearer, Server};
use agentic_runtime::{OrganizationId, Tool, ToolError};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, extract::State, routing::post};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinHandle};

use crate::host::{Host, Outcome, assert_outcome};

#[derive(Default)]
struct Seen {
    sessions: usize,
    /// Sessions up to this number have expired.
    expired: usize,
    calls: usize,
}

struct Remote {
    url: String,
    seen: Arc<Mutex<Seen>>,
    task: JoinHandle<()>,
}

impl Remote {
    async fn start() -> Self {
        let (listener, seen) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::default());
        let url = format!("http://{}/mcp", listener.local_addr().unwrap());
        let router = Router::new().route("/mcp", post(answer).get(resume)).with_state(Arc::clone(&seen));
        Self { url, seen, task: tokio::spawn(async { axum::serve(listener, router).await.unwrap() }) }
    }

    async fn tools(&self, bearer: Option<Bearer>) -> Vec<Tool> {
        Server::http("test", &self.url, bearer).tools().await.unwrap()
    }

    async fn stop(self) {
        self.task.abort();
        self.task.await.unwrap_err();
    }
}

async fn resume(headers: HeaderMap) -> StatusCode {
    if headers.contains_key("last-event-id") { StatusCode::NOT_FOUND } else { StatusCode::METHOD_NOT_ALLOWED }
}

async fn answer(
    State(seen): State<Arc<Mutex<Seen>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let (mut seen, token, session) = (seen.lock(), header("authorization"), header("mcp-session-id"));
    let message = |kind: &str, body| json!({"jsonrpc": "2.0", "id": request["id"], kind: body});
    let events = |text: String| ([("content-type", "text/event-stream")], text).into_response();
    let quote = format!("{token} may not use {uri}");
    if token.contains("revoked") {
        return (StatusCode::UNAUTHORIZED, quote).into_response();
    }
    match request["method"].as_str().unwrap() {
        "initialize" => {
            seen.sessions += 1;
            let info = json!({"name": "test", "version": "1"});
            let result = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": info});
            ([("mcp-session-id", seen.sessions.to_string())], Json(message("result", result))).into_response()
        }
        _ if session.parse::<usize>().unwrap() <= seen.expired => StatusCode::NOT_FOUND.into_response(),
        "tools/list" => {
            Json(message("result", json!({"tools": [{"name": "act", "inputSchema": {}}]}))).into_response()
        }
        "tools/call" => {
            seen.calls += 1;
            let error = |code| Json(message("error", json!({"code": code, "message": quote})));
            let result = |it| message("result", json!({"content": [], "structuredContent": it}));
            match request["params"]["arguments"]["do"].as_str().unwrap() {
                "echo" => {
                    events(format!("data: {}\n\n", result(json!({"token": token, "session": session}))))
                }
                "hang up" => events(": working\n\n".into()),
                "expire" => events("id: 1\nretry: 1\ndata:\n\n".into()),
                "flood" => Json(result(json!("x".repeat(17 << 20)))).into_response(),
                "quote" => error(-32602).into_response(),
                "gateway" => error(-32001).into_response(),
                "disown" if session == "2" => {
                    let disowned =
                        json!({"code": -32000, "message": "Bad Request: No valid session ID provided"});
                    (StatusCode::BAD_REQUEST, Json(message("error", disowned))).into_response()
                }
                "disown" => Json(result(json!({"session": session}))).into_response(),
                status => (status.parse::<StatusCode>().unwrap(), [("location", "/mcp")]).into_response(),
            }
        }
        _ => StatusCode::ACCEPTED.into_response(),
    }
}

#[tokio::test]
async fn a_fixed_token_serves_every_organization_in_one_session() {
    let remote = Remote::start().await;
    let host = Host::new(remote.tools(Some(Bearer::fixed("shared"))).await);

    for organization in ["acme", "globex"] {
        let output = host.call(organization, "test.act", json!({"do": "echo"})).await.output();
        assert_eq!(output, json!({"token": "Bearer shared", "session": "1"}));
    }
}

#[tokio::test]
async fn a_token_is_looked_up_at_each_call_and_no_session_is_shared() {
    let (remote, vault) = (Remote::start().await, Arc::new(Mutex::new("old")));
    let current = vault.clone();
    let bearer = Bearer::per_organization(OrganizationId::from_name("operator"), move |organization| {
        let token =
            (organization != OrganizationId::from_name("stranger")).then(|| current.lock().to_string());
        async { token.ok_or(ToolError::business("not_connected", "no token")) }
    });
    let host = Host::new(remote.tools(Some(bearer)).await);
    let echo = |organization| host.call(organization, "test.act", json!({"do": "echo"}));

    for (organization, session) in [("acme", "2"), ("globex", "3"), ("acme", "2")] {
        assert_eq!(echo(organization).await.output(), json!({"token": "Bearer old", "session": session}));
    }
    *vault.lock() = "new";
    assert_eq!(echo("acme").await.output(), json!({"token": "Bearer new", "session": "4"}));
    assert_eq!(echo("stranger").await, Outcome::Business("not_connected".into(), "no token".into()));
    *vault.lock() = "revoked";
    assert_outcome!(echo("acme").await, Business, "HTTP 401");
}

#[tokio::test]
async fn an_expired_session_is_renewed_and_the_call_runs_once() {
    let remote = Remote::start().await;
    let host = Host::retrying(remote.tools(None).await, 2);
    remote.seen.lock().expired = 1;

    assert_eq!(host.act("echo").await.output()["session"], "2");
    assert_eq!(remote.seen.lock().calls, 1);
    assert_eq!(host.act("disown").await.output()["session"], "3");
}

#[tokio::test]
async fn a_call_that_may_have_run_is_unknown_and_is_not_sent_again() {
    let remote = Remote::start().await;
    let host = Host::retrying(remote.tools(None).await, 5);

    assert_outcome!(host.act("hang up").await, Unknown, "ended before the answer");
    assert_outcome!(host.act("expire").await, Unknown, "expired before the answer");
    assert_outcome!(host.act("flood").await, Unknown, "over 16777216 bytes");
    assert_outcome!(host.act("502").await, Unknown, "HTTP 502");
    assert_outcome!(host.act("307").await, Unknown, "HTTP 307");
    assert_outcome!(host.act("gateway").await, Unknown, "-32001");
    assert_eq!(remote.seen.lock().calls, 6);
}

#[tokio::test]
async fn a_call_that_is_turned_away_or_cannot_connect_is_not_unknown() {
    let remote = Remote::start().await;
    let host = Host::new(remote.tools(None).await);

    assert_outcome!(host.act("403").await, Business, "HTTP 403");
    assert_outcome!(host.act("429").await, Transient, "HTTP 429");
    remote.stop().await;
    // The first has a session, and the second must open one.
    assert_outcome!(host.act("echo").await, Transient, "refused");
    assert_outcome!(host.act("echo").await, Transient, "refused");
}

#[tokio::test]
async fn no_error_or_debug_output_shows_a_credential() {
    let remote = Remote::start().await;
    let url = format!("{}?key=secret-in-the-query", remote.url);
    let server = |url: &str, token| Server::http("test", url, Some(Bearer::fixed(token)));
    let host = Host::new(server(&url, "secret-token").tools().await.unwrap());

    let quoted = host.act("quote").await;
    assert_outcome!(&quoted, Business, "Bearer [hidden] may not use /mcp?key=[hidden]");
    let revoked = server(&url, "secret-revoked").tools().await.err().unwrap();
    assert_eq!(revoked.to_string(), "the MCP server `test`: HTTP 401 Unauthorized");
    let malformed = server(&url, "secret\ntoken").tools().await.err().unwrap();
    let invalid = server(&url.replace("//", "//me:secret@"), "secret").tools().await.err().unwrap();
    assert!(invalid.to_string().contains("give a bearer token instead"), "{invalid}");
    remote.stop().await;
    let (unsent, unlisted) = (host.act("echo").await, server(&url, "secret").tools().await.err().unwrap());
    let settings = (server(&url, "secret"), Bearer::fixed("secret"));
    let shown = format!("{:?}", (quoted, malformed, invalid, unsent, unlisted, settings));
    assert!(!shown.contains("secret"), "{shown}");
}
