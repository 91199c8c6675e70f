//! What a handler gives. Each kind becomes a response, and describes itself for OpenAPI.

use std::fmt::Display;

use agentic_runtime::Page;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Problem;
use crate::table::Operation;

pub(crate) type Answer<T> = Result<T, Problem>;

pub(crate) trait Output: Send + 'static {
    fn respond(self) -> Response;
    fn describe(operation: &mut Operation);
}

/// Something that is answered as JSON.
pub(crate) trait Record: Serialize + Send + 'static {
    type Shape: JsonSchema;
}

/// Declares records: `T as Shape`, or one that derives its own schema.
macro_rules! records {
    ($($record:ty as $shape:ty),+ $(,)?) => {$(
        impl $crate::output::Record for $record {
            type Shape = $shape;
        }
    )+};
    ($($record:ty),+) => { $crate::output::records!($($record as Self),+); };
}
pub(crate) use records;

impl<T: Record> Output for T {
    fn respond(self) -> Response {
        Json(self).into_response()
    }

    fn describe(operation: &mut Operation) {
        operation.answers::<T::Shape>(200, "Done.", "application/json");
    }
}

/// A record that this request made, or that an earlier one with the same key did.
pub(crate) struct Made<T, const MAY_REPEAT: bool = true> {
    pub record: T,
    pub duplicate: bool,
}

impl<T: Record, const MAY_REPEAT: bool> Output for Made<T, MAY_REPEAT> {
    fn respond(self) -> Response {
        (if self.duplicate { StatusCode::OK } else { StatusCode::CREATED }, Json(self.record)).into_response()
    }

    fn describe(operation: &mut Operation) {
        operation.answers::<T::Shape>(201, "Created.", "application/json");
        if MAY_REPEAT {
            operation.answers::<T::Shape>(200, "An earlier request created it.", "application/json");
        }
    }
}

pub(crate) struct NoContent;

impl Output for NoContent {
    fn respond(self) -> Response {
        StatusCode::NO_CONTENT.into_response()
    }

    fn describe(operation: &mut Operation) {
        operation.responses.insert("204".into(), serde_json::json!({"description": "Done."}));
    }
}

/// A list, or one page of it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
pub(crate) struct List<T> {
    items: Vec<T>,
    /// The `cursor` of the next page, if there is one. It is opaque.
    next: Option<String>,
}

impl<T: Record> Record for List<T> {
    type Shape = List<T::Shape>;
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), next: None }
    }
}

impl<T, Cursor: Display> From<Page<T, Cursor>> for List<T> {
    fn from(page: Page<T, Cursor>) -> Self {
        Self { items: page.items, next: page.next.map(|cursor| cursor.to_string()) }
    }
}
