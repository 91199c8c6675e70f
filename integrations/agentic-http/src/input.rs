//! What a handler takes. Each kind reads itself from a request, and describes itself for OpenAPI.

use std::error::Error;

use agentic_runtime::core::json;
use agentic_runtime::{DefinitionId, RunId, WaitId};
use axum::http::{StatusCode, header};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::Problem;
use crate::call::Call;
use crate::table::Operation;

const KEY_BYTES: usize = 255;

pub(crate) trait Input: Sized + Send + 'static {
    fn read(call: &Call, body: &[u8]) -> Result<Self, Problem>;
    fn describe(operation: &mut Operation);
}

macro_rules! tuples {
    ($(($($part:ident),*))+) => {$(
        impl<$($part: Input),*> Input for ($($part,)*) {
            fn read(_call: &Call, _body: &[u8]) -> Result<Self, Problem> {
                Ok(($($part::read(_call, _body)?,)*))
            }

            fn describe(_operation: &mut Operation) {
                $($part::describe(_operation);)*
            }
        }
    )+};
}

tuples!(()(A, B)(A, B, C)(A, B, C, D));

/// An id stands for the `{id}` of the path.
macro_rules! ids {
    ($($id:ty),+) => {$(
        impl Input for $id {
            fn read(call: &Call, _: &[u8]) -> Result<Self, Problem> {
                call.id.parse().map_err(|_| Problem::malformed("the id in the path is not a UUID"))
            }

            fn describe(operation: &mut Operation) {
                operation.id(json!({"type": "string", "format": "uuid"}));
            }
        }
    )+};
}

ids!(RunId, WaitId, DefinitionId);

/// An `{id}` that is a name.
pub(crate) struct Name(pub String);

impl Input for Name {
    fn read(call: &Call, _: &[u8]) -> Result<Self, Problem> {
        Ok(Self(call.id.clone()))
    }

    fn describe(operation: &mut Operation) {
        operation.id(json!({"type": "string", "minLength": 1}));
    }
}

/// The `Idempotency-Key` header, or else a new key.
pub(crate) struct Key(pub String);

impl Input for Key {
    fn read(call: &Call, _: &[u8]) -> Result<Self, Problem> {
        let Some(key) = call.head.headers.get("idempotency-key") else {
            return Ok(Self(Uuid::now_v7().to_string()));
        };
        let key = key.to_str().ok().filter(|key| (1..=KEY_BYTES).contains(&key.len()));
        let refusal =
            || Problem::malformed(format!("an Idempotency-Key is 1 to {KEY_BYTES} ASCII characters"));
        key.map(|key| Self(key.to_owned())).ok_or_else(refusal)
    }

    fn describe(operation: &mut Operation) {
        operation.parameters.push(json!({
            "name": "Idempotency-Key", "in": "header",
            "description": "A repeat with the same key answers the first run. Without one, each request starts a run.",
            "schema": {"type": "string", "maxLength": KEY_BYTES, "pattern": "^[\\t -~]+$"},
        }));
    }
}

/// The cause under axum's own words for it.
fn cause(rejection: impl Error) -> String {
    rejection.source().map_or_else(|| rejection.to_string(), ToString::to_string)
}

/// The query, with one parameter for each field.
pub(crate) struct Query<T>(pub T);

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Query<T> {
    fn read(call: &Call, _: &[u8]) -> Result<Self, Problem> {
        // Unlike axum's own reader, this one takes a parameter that is given several times.
        let query =
            serde_html_form::Deserializer::from_bytes(call.head.uri.query().unwrap_or_default().as_bytes());
        serde_path_to_error::deserialize(query)
            .map(Self)
            .map_err(|why| Problem::malformed(format!("in the query: {why}")))
    }

    fn describe(operation: &mut Operation) {
        let fields = T::json_schema(operation.schemas).to_value();
        for (name, mut schema) in fields["properties"].as_object().cloned().unwrap_or_default() {
            // A query can leave a value out, but cannot spell null.
            for key in ["type", "enum"] {
                if let Some(Value::Array(options)) = schema.get_mut(key) {
                    options.retain(|it| !it.is_null() && it != "null");
                }
            }
            operation.parameters.push(json!({"name": name, "in": "query", "schema": schema}));
        }
    }
}

/// The body. None at all stands for `{}`.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Body<T> {
    fn read(call: &Call, body: &[u8]) -> Result<Self, Problem> {
        let media_type =
            call.head.headers.get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok()?.split(';').next());
        if !body.is_empty()
            && !media_type.is_some_and(|it| it.trim().eq_ignore_ascii_case("application/json"))
        {
            let detail = "a body needs `Content-Type: application/json`";
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "unsupported_media_type", detail));
        }
        let body = if body.is_empty() { b"{}" } else { body };
        // Serde would take a list for the fields in order.
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err(Problem::malformed("the body is not a JSON object"));
        }
        let refusal = |why| Problem::malformed(format!("in the body: {why}"));
        json::vet(body).map_err(|why| refusal(why.to_string()))?;
        axum::Json::from_bytes(body).map(|body| Self(body.0)).map_err(|why| refusal(cause(why)))
    }

    fn describe(operation: &mut Operation) {
        let (schema, required) =
            (operation.schemas.subschema_for::<T>(), serde_json::from_str::<T>("{}").is_err());
        operation.body =
            Some(json!({"required": required, "content": {"application/json": {"schema": schema}}}));
        operation.refusals.extend([408, 413, 415, 422]);
    }
}

/// A whole number from `LEAST` to `MOST`.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Within<const LEAST: u32, const MOST: u32>(pub u32);

impl<const LEAST: u32, const MOST: u32> TryFrom<u32> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        if (LEAST..=MOST).contains(&number) {
            Ok(Self(number))
        } else {
            Err(format!("expected {LEAST} to {MOST}"))
        }
    }
}

impl<const LEAST: u32, const MOST: u32> JsonSchema for Within<LEAST, MOST> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("From{LEAST}To{MOST}").into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "integer", "minimum": LEAST, "maximum": MOST})
    }
}

/// How many items a page may have. It is 100 when absent.
pub(crate) type Limit = Option<Within<1, 1000>>;

pub(crate) fn page_size(limit: Limit) -> usize {
    limit.map_or(100, |limit| limit.0 as usize)
}

/// A label, as `KEY=VALUE`.
#[derive(serde::Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline, extend("pattern" = "="))]
pub(crate) struct Label(pub String, pub String);

impl TryFrom<String> for Label {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.split_once('=').map(|(key, value)| Self(key.into(), value.into())).ok_or("expected KEY=VALUE")
    }
}
