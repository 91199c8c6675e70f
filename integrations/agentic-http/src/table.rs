//! The table of routes. One entry gives both the route and its OpenAPI operation, from the
//! handler's own types, so neither can exist without the other.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::rejection::NestedPathRejection;
use axum::extract::{NestedPath, Request, State};
use axum::http::{StatusCode, header};
use axum::routing::{MethodFilter, get, on};
use axum::{Json, Router};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::call::Call;
use crate::input::Input;
use crate::output::{Answer, Output};
use crate::{Api, Problem, problem};

/// A method, by its name in OpenAPI.
pub(crate) type Method = (&'static str, MethodFilter);

pub(crate) const GET: Method = ("get", MethodFilter::GET);
pub(crate) const POST: Method = ("post", MethodFilter::POST);
pub(crate) const PUT: Method = ("put", MethodFilter::PUT);
pub(crate) const PATCH: Method = ("patch", MethodFilter::PATCH);
pub(crate) const DELETE: Method = ("delete", MethodFilter::DELETE);

/// An operation, while its inputs and its output describe it.
pub(crate) struct Operation<'t> {
    pub schemas: &'t mut SchemaGenerator,
    pub parameters: Vec<Value>,
    pub body: Option<Value>,
    pub responses: Map<String, Value>,
    pub refusals: BTreeSet<u16>,
}

impl Operation<'_> {
    pub fn id(&mut self, schema: Value) {
        self.parameters.push(json!({"name": "id", "in": "path", "required": true, "schema": schema}));
        self.refusals.insert(404);
    }

    pub fn answers<T: JsonSchema>(&mut self, status: u16, description: &str, media_type: &str) {
        let content = json!({media_type: {"schema": self.schemas.subschema_for::<T>()}});
        self.responses.insert(status.to_string(), json!({"description": description, "content": content}));
    }
}

pub(crate) struct Table {
    router: Router<Arc<Api>>,
    paths: Value,
    schemas: SchemaGenerator,
}

impl Table {
    pub fn new() -> Self {
        let settings =
            SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
        Self { router: Router::new(), paths: json!({}), schemas: settings.into_generator() }
    }

    /// Adds a route, with the statuses of its refusals beyond those that its inputs imply. The
    /// handler's name is the operation's id.
    pub fn route<I: Input, O: Output, F, H>(
        &mut self,
        (method, filter): Method,
        path: &str,
        handler: H,
        refusals: &[u16],
        summary: &str,
    ) where
        H: Fn(Call, I) -> F + Copy + Send + Sync + 'static,
        F: Future<Output = Answer<O>> + Send + 'static,
    {
        let (parameters, body, responses) = Default::default();
        let refusals = [400, 401, 403, 500, 503].iter().chain(refusals).copied().collect();
        let mut operation = Operation { schemas: &mut self.schemas, parameters, body, responses, refusals };
        I::describe(&mut operation);
        O::describe(&mut operation);
        for status in std::mem::take(&mut operation.refusals) {
            let reason = StatusCode::from_u16(status).ok().and_then(|it| it.canonical_reason());
            operation.answers::<Problem>(status, reason.unwrap_or_default(), problem::MEDIA_TYPE);
        }
        let mut name = std::any::type_name::<H>().rsplit("::");
        let Operation { parameters, body, responses, .. } = operation;
        let entry = &mut self.paths[path][method];
        *entry = json!({"operationId": name.next(), "tags": [name.next()], "summary": summary, "parameters": parameters, "responses": responses});
        body.into_iter().for_each(|body| entry["requestBody"] = body);

        let serve = move |api, request| async move {
            let (call, body) = Call::accept(api, request).await?;
            let input = I::read(&call, &body)?;
            if call.head.method.is_safe() {
                return handler(call, input).await;
            }
            // A write goes on to its end, though its caller hangs up.
            let failed =
                |_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "the request was cut short");
            tokio::spawn(handler(call, input)).await.map_err(failed)?
        };
        let respond = move |State(api), request: Request| async move {
            let headers = [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
            (headers, serve(api, request).await.map(O::respond))
        };
        self.router = std::mem::take(&mut self.router).route(path, on(filter, respond));
    }

    pub fn finish(mut self) -> Router<Arc<Api>> {
        let document = Arc::new(json!({
            "openapi": "3.1.0",
            "info": {"title": "Agentic", "version": env!("CARGO_PKG_VERSION")},
            "security": [{"bearer": []}],
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            },
        }));
        let describe = move |nested: Result<NestedPath, NestedPathRejection>| {
            let mut document = Value::clone(&document);
            document["servers"] = json!([{"url": nested.as_ref().map_or("/", NestedPath::as_str)}]);
            std::future::ready(Json(document))
        };
        let refuse = |status, code, detail: &'static str| {
            move || std::future::ready(Problem::new(status, code, detail))
        };
        (self.router.route("/openapi.json", get(describe)))
            .method_not_allowed_fallback(refuse(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "see `Allow`",
            ))
            .fallback(refuse(
                StatusCode::NOT_FOUND,
                "no_such_route",
                "there is no such route; see openapi.json",
            ))
    }
}
