//! Where a key goes, and where it does not.

use std::sync::atomic::{AtomicU32, Ordering};

use agentic_genai::{Api, Keys};
use agentic_runtime::{Model, ModelError, OrganizationId};
use async_trait::async_trait;
use serde_json::json;

use crate::server::{APIS, Server, ask, call_by, code, prompt};
use crate::wire;

const KEY: &str = "sk-secret/123";
const HEADERS: [&str; 3] = ["authorization", "x-api-key", "x-goog-api-key"];

#[tokio::test]
async fn a_key_goes_in_its_header_and_no_key_sends_none() {
    for ((api, header), scheme) in APIS.into_iter().zip(HEADERS).zip(["Bearer ", "", ""]) {
        let server = Server::streaming(&wire::saying(api, &["ok"])).await;
        ask(&server.endpoint(api).key(format!("{KEY}\n")), &prompt()).await.unwrap();
        ask(&server.endpoint(api), &prompt()).await.unwrap();
        assert_eq!(code(ask(&server.endpoint(api).key("a\nb"), &prompt()).await), "model_unauthorized");
        let requests = server.requests();
        assert_eq!(requests[0].headers[header], format!("{scheme}{KEY}"));
        assert!(HEADERS.iter().all(|&header| !requests[1].headers.contains_key(header)));
    }
}

struct Rotating(AtomicU32);

#[async_trait]
impl Keys for Rotating {
    async fn key(&self, organization: OrganizationId) -> Result<Option<String>, ModelError> {
        if organization != OrganizationId::from_name("acme") {
            return Err(ModelError::Refused { code: "no_key", message: "none".into() });
        }
        Ok(Some(format!("acme-{}", self.0.fetch_add(1, Ordering::Relaxed))))
    }
}

#[tokio::test]
async fn the_organizations_key_is_asked_for_at_every_call() {
    let server = Server::streaming(&wire::saying(Api::Anthropic, &["ok"])).await;
    let endpoint = server.endpoint(Api::Anthropic).keys(Rotating(1.into()));
    for (organization, expected) in [("acme", "ok"), ("other", "no_key"), ("acme", "ok")] {
        assert_eq!(code(endpoint.reply(&call_by(organization), &prompt(), &|_| {}).await), expected);
    }
    let keys: Vec<_> = server.requests().iter().map(|request| request.headers["x-api-key"].clone()).collect();
    assert_eq!(keys, ["acme-1", "acme-2"]);
}

#[tokio::test]
async fn a_key_that_the_provider_echoes_is_in_no_error() {
    let echo = json!({ "error": { "message": format!("bad {KEY}{}", "!".repeat(5000)) } });
    for server in [
        Server::failing(400, &[], echo.clone()).await,
        Server::failing(503, &[], echo.clone()).await,
        Server::streaming(&[echo]).await,
    ] {
        let endpoint = server.endpoint(Api::OpenAi).key(KEY);
        let shown = format!("{endpoint:?} {:?}", ask(&endpoint, &prompt()).await);
        assert!(shown.contains("bad [key]!") && !shown.contains("secret") && shown.len() < 2300, "{shown}");
    }
    let server = Server::failing(401, &[], json!({ "error": "Incorrect key: sk-secret***3" })).await;
    assert!(
        !format!("{:?}", ask(&server.endpoint(Api::OpenAi).key(KEY), &prompt()).await).contains("secret")
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Server::streaming(&wire::saying(Api::Anthropic, &["ok"])).await;
    let server = Server::failing(307, &[("location", &elsewhere.url)], json!({})).await;
    assert_eq!(code(ask(&server.endpoint(Api::Anthropic).key(KEY), &prompt()).await), "model_refused");
    assert!(elsewhere.requests().is_empty());
}
