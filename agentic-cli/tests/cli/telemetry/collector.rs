//! A receiver of OTLP, which decodes what it is sent.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::Arc;

use axum::{Router, body::Bytes, http::HeaderMap, http::StatusCode, routing::post};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value};
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use prost::Message;
use serde_json::{Value, json};

use crate::project::*;

pub const API_KEY: &str = "a-key-of-the-collector";

pub struct Collector {
    url: String,
    bodies: Arc<Mutex<Vec<Bytes>>>,
    _server: tokio::runtime::Runtime,
}

pub fn attributes(pairs: &[KeyValue]) -> Value {
    let value = |pair: &KeyValue| match pair.value.clone().unwrap().value.unwrap() {
        any_value::Value::StringValue(it) => json!(it),
        any_value::Value::IntValue(it) => json!(it),
        any_value::Value::DoubleValue(it) => json!(it),
        any_value::Value::BoolValue(it) => json!(it),
        other => panic!("{other:?}"),
    };
    pairs.iter().map(|pair| (pair.key.clone(), value(pair))).collect()
}

impl Collector {
    pub fn start() -> Self {
        let (server, bodies) = (tokio::runtime::Runtime::new().unwrap(), Arc::<Mutex<Vec<_>>>::default());
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, received) = (format!("http://{}", listener.local_addr().unwrap()), bodies.clone());
        let receive = move |headers: HeaderMap, body: Bytes| async move {
            if headers.get("x-key").is_none_or(|key| key != API_KEY) {
                return StatusCode::UNAUTHORIZED;
            }
            received.lock().push(body);
            StatusCode::OK
        };
        server.spawn(axum::serve(listener, Router::new().route("/v1/traces", post(receive))).into_future());
        Self { url, bodies, _server: server }
    }

    pub fn command(&self, p: &Project, arguments: &str) -> Command {
        let mut command = p.command(arguments);
        command.env("OTEL_EXPORTER_OTLP_ENDPOINT", &self.url).env("NO_PROXY", "127.0.0.1");
        command.env("OTEL_EXPORTER_OTLP_HEADERS", format!("x-key={API_KEY}"));
        command
    }

    pub fn run(&self, p: &Project, arguments: &str) -> Ran {
        finish(self.command(p, arguments), "")
    }

    pub fn was_told(&self, text: &str) -> bool {
        self.bodies.lock().iter().any(|body| String::from_utf8_lossy(body).contains(text))
    }

    /// Each span, with its resource's attributes.
    pub fn spans(&self) -> Vec<(Value, Span)> {
        let requests = self.bodies.lock().clone().into_iter().map(ExportTraceServiceRequest::decode);
        let mut all = Vec::new();
        for group in requests.flat_map(|it| it.unwrap().resource_spans) {
            let resource = attributes(&group.resource.unwrap().attributes);
            all.extend(
                group.scope_spans.into_iter().flat_map(|it| it.spans).map(|it| (resource.clone(), it)),
            );
        }
        all
    }

    /// A run's trace in order of start, each span with its path from the root. It must have one root,
    /// no span twice, and every span within its parent.
    pub fn trace(&self, run: &Value) -> Vec<(String, Span)> {
        let trace_id = id(run).parse::<uuid::Uuid>().unwrap().into_bytes();
        let spans =
            Vec::from_iter(self.spans().into_iter().map(|it| it.1).filter(|it| it.trace_id == trace_id));
        let by_id = BTreeMap::from_iter(spans.iter().map(|span| (&span.span_id, span)));
        assert_eq!(by_id.len(), spans.len(), "a span came twice");
        let mut roots = BTreeSet::new();
        let mut paths = Vec::from_iter(spans.iter().map(|span| {
            let (mut path, mut at) = (span.name.clone(), span);
            while !at.parent_span_id.is_empty() {
                let parent = by_id[&at.parent_span_id];
                assert!(parent.start_time_unix_nano <= at.start_time_unix_nano, "{path}");
                assert!(
                    (at.start_time_unix_nano..=parent.end_time_unix_nano).contains(&at.end_time_unix_nano),
                    "{path}"
                );
                (path, at) = (format!("{} > {path}", parent.name), parent);
            }
            roots.insert(&at.span_id);
            (path, span.clone())
        }));
        assert_eq!(roots.len(), 1);
        paths.sort_by_key(|(path, span)| (span.start_time_unix_nano, path.len()));
        paths
    }

    /// The sorted paths of a trace, each with its error.
    pub fn outline(&self, run: &Value) -> Vec<String> {
        let line = |(path, span): (String, Span)| {
            let error = attributes(&span.attributes)["error.type"].as_str().map(|code| format!(" !{code}"));
            assert_eq!(span.status.unwrap().code == 2, error.is_some());
            path + &error.unwrap_or_default()
        };
        let mut lines = Vec::from_iter(self.trace(run).into_iter().map(line));
        lines.sort();
        lines
    }
}
