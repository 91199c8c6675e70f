//! The HTTP API.

mod definitions;
mod explorer;
mod guards;
mod runs;
mod site;
mod streams;

use std::sync::atomic::Ordering::SeqCst;

use agentic_http::Limits;
use agentic_tests::Backend;
use serde_json::{Value, json};

use crate::build::*;
use crate::live::types;
use crate::world::{HOUR, World, in_time, until};
use site::Site;

const NOTHING: Value = Value::Null;

fn id(record: &Value) -> &str {
    record["id"].as_str().unwrap()
}

/// One key of each item of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// For what the API does by itself, whatever the store.
async fn in_memory(test: impl AsyncFnOnce(&World, Site)) {
    let w = World::new(Backend::Memory).await;
    in_time(test(&w, Site::of(&w).await)).await;
}
