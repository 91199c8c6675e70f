//! Answers the kit's vectors with the real code. `README.md` says how to read each file.
//!
//! This is test code: a vector that it cannot read is a panic.

mod authority;
mod definitions;
pub mod files;
mod functions;
pub mod host;
mod language;
mod script;
mod trace;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use trace::{Played, play};

/// What the code makes of one case.
pub struct Found {
    /// What the case must state under `expect`.
    pub expect: Value,
    /// What the case keeps under `recorded`, or null.
    pub recorded: Value,
}

/// Answers the `given` of a case of the named file or folder.
pub fn answer(subject: &str, given: &Value) -> Found {
    let given = &files::expand(given);
    let expect = match subject {
        "validation" => return definitions::validation(given),
        "snapshots" => return definitions::snapshots(given),
        "publishing" => return definitions::publishing(given),
        "traces" => return trace::trace(given),
        "runs" => return trace::rows(given),
        "documents" => definitions::document(given),
        "triggers" => definitions::trigger(given),
        "canonical-json" => functions::canonical(given),
        "comparisons" => functions::comparison(given),
        "transitions" => functions::transition(given),
        "lifecycle-rows" => functions::lifecycle_row(given),
        "start-keys" => functions::start_key(given),
        "idempotency-keys" => functions::idempotency_key(given),
        "event-topics" => functions::topic(given),
        "argument-hashes" => functions::argument_hash(given),
        "bound" => functions::bound(given),
        "head" => functions::head(given),
        "ceilings" => functions::ceilings(given),
        "prices" => functions::price(given),
        "references" => language::reference(given),
        "conditions" => language::condition(given),
        "grants" => authority::grant(given),
        "lanes" => authority::lane(given),
        "budgets" => authority::budget(given),
        "access" => authority::access(given),
        "rules" => authority::rule(given),
        other => panic!("nothing answers the vectors of `{other}`"),
    };
    Found { expect, recorded: Value::Null }
}

/// A value and everything in it, each with its JSON Pointer.
pub fn places(value: &Value) -> Vec<(String, &Value)> {
    let (mut all, mut next) = (vec![(String::new(), value)], 0);
    while let Some((place, value)) = all.get(next).cloned() {
        let entries = value.as_object().into_iter().flatten();
        all.extend(
            entries.map(|(key, it)| (format!("{place}/{}", key.replace('~', "~0").replace('/', "~1")), it)),
        );
        all.extend(
            value.as_array().into_iter().flatten().zip(0..).map(|(it, at)| (format!("{place}/{at}"), it)),
        );
        next += 1;
    }
    all
}

/// One key of a case. An absent key reads as null.
#[track_caller]
fn take<T: DeserializeOwned>(given: &Value, key: &str) -> T {
    T::deserialize(&given[key]).unwrap_or_else(|error| panic!("`{key}`: {error}"))
}

/// The same, with a default for an absent key.
#[track_caller]
fn take_or<T: DeserializeOwned>(given: &Value, key: &str, absent: T) -> T {
    take::<Option<T>>(given, key).unwrap_or(absent)
}

/// A mapping without the keys that say nothing: null, `""` and `[]`.
fn sparse(mut value: Value) -> Value {
    let is_blank = |it: &Value| it.is_null() || it == "" || it.as_array().is_some_and(Vec::is_empty);
    value.as_object_mut().unwrap().retain(|_, it| !is_blank(it));
    value
}
