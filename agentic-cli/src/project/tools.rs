//! The `tools` of `agentic.yaml`.

use std::{sync::Arc, time::Duration};

use agentic_runtime::Retry;
use agentic_runtime::core::diagnostic::Code;
use agentic_runtime::core::limits::{CALL_SECONDS, DURATION_SECONDS, FANOUT_BYTES};
use agentic_runtime::core::reader::{Field, Mapping};
use agentic_runtime::core::registry::ToolSpec;
use agentic_runtime::core::schema::Schema;
use serde_json::{Value, json};

/// What the host may say of any tool, its own or a server's.
pub const CONTRACT_KEYS: [&str; 11] = [
    "description",
    "side_effects",
    "idempotent",
    "timeout_s",
    "cost_cents",
    "input_schema",
    "output_schema",
    "max_output_bytes",
    "workflow_allowed",
    "item_kind",
    "retry",
];

pub fn seconds(map: &Mapping<'_>, key: &str, least: f64, most: u64) -> Option<Duration> {
    map.optional(key)?.number(least..=most as f64).map(Duration::from_secs_f64)
}

pub fn read_contract(map: &Mapping<'_>, spec: &mut ToolSpec) {
    fn set<T>(setting: &mut T, value: Option<T>) {
        value.into_iter().for_each(|value| *setting = value);
    }
    let (flag, schema) = (|key| map.optional(key)?.flag(), |key| Schema::read(&map.optional(key)?));
    set(&mut spec.description, map.optional("description").and_then(|it| it.text()).map(String::from));
    set(&mut spec.input_schema, schema("input_schema"));
    set(&mut spec.output_schema, schema("output_schema").map(|it| Some(Value::from(it))));
    set(&mut spec.side_effects, map.optional("side_effects").and_then(|it| it.word()));
    set(&mut spec.idempotent, flag("idempotent"));
    set(&mut spec.workflow_allowed, flag("workflow_allowed"));
    set(&mut spec.timeout, seconds(map, "timeout_s", 0.001, CALL_SECONDS));
    set(&mut spec.cost, map.optional("cost_cents").and_then(|it| it.money()));
    set(
        &mut spec.max_output_bytes,
        map.optional("max_output_bytes").and_then(|it| it.whole(64..=FANOUT_BYTES)),
    );
    set(
        &mut spec.item_kind,
        map.optional("item_kind").and_then(|it| it.name()).map(|it| Some(it.to_owned())),
    );
    set(&mut spec.retry, map.optional("retry").and_then(|it| read_retry(&it, Retry::default())));
}

pub fn read_tool(
    field: &Field<'_>,
    earlier: &[(ToolSpec, Arc<[String]>)],
) -> Option<(ToolSpec, Arc<[String]>)> {
    let map = field.mapping(&[&["name", "command"][..], &CONTRACT_KEYS].concat())?;
    let argv = map.required("command").and_then(|command| read_command(&command)).unwrap_or_default();
    let name = map.required("name")?;
    let mut spec = ToolSpec::new(name.name()?, json!({"type": "object"}).try_into().ok()?);
    read_contract(&map, &mut spec);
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
