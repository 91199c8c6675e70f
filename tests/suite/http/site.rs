//! The API on a real socket, and a client that holds every answer to the OpenAPI document.

use std::sync::Arc;

use agentic_core::store::Token;
use agentic_http::{Api, Limits, PREFIX, Tokens};
use agentic_runtime::Actor;
use agentic_store_memory::MemoryStore;
use axum::Router;
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::world::Process;

#[derive(Clone)]
pub struct Site {
    origin: String,
    pub token: String,
    pub document: Arc<Value>,
    pub stopping: CancellationToken,
    pub store: MemoryStore,
    client: Client,
    _stop: Arc<DropGuard>,
}

/// Makes a schema refuse any key that it does not list, so that no record can outgrow its description.
fn close(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            keywords.values_mut().for_each(close);
            if keywords.contains_key("properties") {
                keywords.insert("additionalProperties".into(), false.into());
            }
        }
        Value::Array(items) => items.iter_mut().for_each(close),
        _ => {}
    }
}

impl Site {
    pub async fn of(process: &Process) -> Self {
        Self::with(process, Limits::default()).await
    }

    pub async fn with(process: &Process, limits: Limits) -> Self {
        let (store, stopping) = (MemoryStore::new(), CancellationToken::new());
        let tokens = Tokens::new(Arc::new(store.clone()));
        let api = Api::new(process.runtime.clone(), move |head| tokens.clone().authenticate(head));
        let api = Router::new().nest(PREFIX, api.limits(limits).until(stopping.clone()).router());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(agentic_http::serve(
            listener,
            api.merge(agentic_http::probes(process.runtime.clone())),
            stopping.clone(),
        ));

        let client = Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let mut document: Value =
            client.get(format!("{origin}{PREFIX}/openapi.json")).send().await.unwrap().json().await.unwrap();
        close(&mut document["components"]);
        let (document, _stop) = (Arc::new(document), Arc::new(stopping.clone().drop_guard()));
        Self { origin, token: String::new(), document, stopping, store, client, _stop }
            .as_actor(&process.admin)
            .await
    }

    pub async fn as_actor(&self, actor: &Actor) -> Self {
        let Actor { organization: organization_id, identity, scopes } = actor.clone();
        let (id, created_at) = (uuid::Uuid::now_v7(), agentic_core::Timestamp::from_micros(0));
        let token = Tokens::new(Arc::new(self.store.clone()))
            .issue(&Token { id, organization_id, identity, scopes, created_at })
            .await;
        Self { token: token.unwrap(), ..self.clone() }
    }

    /// Every operation, as its method and its path.
    pub fn routes(&self) -> Vec<(String, String)> {
        let paths = self.document["paths"].as_object().unwrap().iter();
        paths
            .flat_map(|(path, it)| {
                it.as_object().unwrap().keys().map(|method| (method.to_uppercase(), path.clone()))
            })
            .collect()
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let url = format!("{}{PREFIX}{path}", self.origin);
        self.client.request(method.parse::<Method>().unwrap(), url).bearer_auth(&self.token)
    }

    /// The status, and the body once it is checked.
    pub async fn send(&self, request: RequestBuilder) -> (u16, Value) {
        let request = request.build().unwrap();
        let (method, path) =
            (request.method().as_str().to_lowercase(), request.url().path()[PREFIX.len()..].to_owned());
        let response = self.client.execute(request).await.unwrap();
        let fits = |route: &str| {
            route.split('/').count() == path.split('/').count()
                && route
                    .split('/')
                    .zip(path.split('/'))
                    .all(|(wanted, given)| wanted == given || wanted == "{id}")
        };
        let (_, route) = self.document["paths"].as_object().unwrap().iter().find(|(it, _)| fits(it)).unwrap();
        let status = response.status().as_u16();
        let described = &route[&method]["responses"][status.to_string()];
        assert!(described.is_object(), "{method} {path} is not said to answer {status}");
        let Some(media_type) = response.headers().get("content-type") else { return (status, Value::Null) };
        let schema = described["content"][media_type.to_str().unwrap()]["schema"].clone();
        let body = response.json().await.unwrap();
        self.check(schema, &body);
        (status, body)
    }

    fn check(&self, mut schema: Value, body: &Value) {
        assert!(schema.is_object(), "the media type is not described");
        schema["components"] = self.document["components"].clone();
        jsonschema::validate(&schema, body)
            .unwrap_or_else(|error| panic!("at {}: {error}", error.instance_path()));
    }

    pub async fn ask(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, path);
        self.send(if body.is_null() { request } else { request.json(&body) }).await
    }

    /// The body of an answer that must have this status.
    pub async fn expect(&self, status: u16, method: &str, path: &str, body: Value) -> Value {
        let answer = self.ask(method, path, body).await;
        assert_eq!(answer.0, status, "{method} {path}: {}", answer.1);
        answer.1
    }

    pub async fn get(&self, path: &str) -> Value {
        self.expect(200, "GET", path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        self.expect(200, "POST", path, body).await
    }

    /// The status and the code of a refusal, as in `404 not_found`.
    pub async fn refusal(&self, method: &str, path: &str, body: Value) -> String {
        let (status, problem) = self.ask(method, path, body).await;
        format!("{status} {}", problem["code"].as_str().unwrap_or("is no refusal"))
    }

    pub async fn stream(&self, run: impl std::fmt::Display) -> Stream {
        let response = self.request("GET", &format!("/runs/{run}/events")).send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Stream { site: self.clone(), response, unread: Vec::new() }
    }
}

pub struct Stream {
    site: Site,
    response: Response,
    unread: Vec<u8>,
}

impl Stream {
    /// Reads up to the next event of a type, or else to the end.
    pub async fn until(&mut self, name: &str) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        while events.last().is_none_or(|event| event["type"] != name) {
            let Some(end) = self.unread.windows(2).position(|it| it == b"\n\n") else {
                match self.response.chunk().await.unwrap() {
                    Some(chunk) => self.unread.extend(chunk),
                    None => break,
                }
                continue;
            };
            let frame = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
            if let Some((head, data)) = frame.split_once("\ndata: ") {
                let event = events.push_mut(serde_json::from_str(data).unwrap());
                assert_eq!(head.strip_prefix("event: "), event["type"].as_str());
                self.site.check(json!({"$ref": "#/components/schemas/LiveEvent"}), event);
            }
        }
        events
    }

    pub async fn rest(mut self) -> Vec<Value> {
        self.until("").await
    }
}
