//! The `tools` of `agentic.yaml`.

use std::{sync::Arc, time::Duration};

use agentic_runtime::core::diagnostic::Code;
use agentic_runtime::core::limits::DURATION_SECONDS;
use agentic_runtime::core::reader::{Field, Mapping};
use agentic_runtime::core::registry::ToolSpec;
use agentic_runtime::{RateLimit, Retry};
use serde_json::json;

use super::contract::Contract;

pub fn seconds(map: &Mapping<'_>, key: &str, least: f64, most: u64) -> Option<Duration> {
    map.optional(key)?.number(least..=most as f64).map(Duration::from_secs_f64)
}

pub fn read_tool(
    field: &Field<'_>,
    earlier: &[(ToolSpec, Arc<[String]>)],
) -> Option<(ToolSpec, Arc<[String]>)> {
    let map = field.mapping(&[&["name", "command"][..], &Contract::KEYS].concat())?;
    let argv = map.required("command").and_then(|command| read_command(&command)).unwrap_or_default();
    let name = map.required("name")?;
    let mut spec = ToolSpec::new(name.name()?, json!({"type": "object"}).try_into().ok()?);
    Contract::read(&map).apply(&mut spec);
    match spec.fault() {
        Some((key, problem)) => map.get(key)?.refuse(Code::InvalidValue, problem),
        None if earlier.iter().any(|(other, _)| other.name == spec.name) => {
            name.refuse(Code::Duplicate, format!("two tools have the name `{}`", spec.name))
        }
        None => Some((spec, argv)),
    }
}

pub fn read_command(field: &Field<'_>) -> Option<Arc<[String]>> {
    if field.value.is_string() {
        return field.refuse(
            Code::WrongType,
            "a command runs with no shell, so write it as a list: [program, argument, …]",
        );
    }
    match field.list()? {
        parts if parts.is_empty() => field.refuse(Code::InvalidValue, "the command is empty"),
        parts => Some(parts.iter().filter_map(|part| Some(part.text()?.to_owned())).collect()),
    }
}

pub fn read_retry(field: &Field<'_>, default: Retry) -> Option<Retry> {
    let map = field.mapping(&["max_attempts", "initial_backoff_s", "max_backoff_s"])?;
    Some(Retry {
        max_attempts: map
            .optional("max_attempts")
            .and_then(|it| it.whole(1..=1000))
            .unwrap_or(default.max_attempts),
        initial_backoff: seconds(&map, "initial_backoff_s", 0.0, DURATION_SECONDS)
            .unwrap_or(default.initial_backoff),
        max_backoff: seconds(&map, "max_backoff_s", 0.0, DURATION_SECONDS).unwrap_or(default.max_backoff),
    })
}

pub fn read_rate_limit(map: &Mapping<'_>) -> RateLimit {
    let read = |key, most| map.optional(key)?.whole(1..=most);
    RateLimit {
        max_concurrency: read("max_concurrency", RateLimit::MOST_AT_ONCE),
        max_per_minute: read("max_per_minute", RateLimit::MOST_PER_MINUTE),
    }
}
