//! `agentic.yaml`: what a Rust host would register in code.

use std::ffi::{OsStr, OsString};
use std::{sync::Arc, time::Duration};

use agentic_runtime::core::diagnostic::{Code, Diagnostic};
use agentic_runtime::core::limits::{CALL_SECONDS, DURATION_SECONDS, FANOUT_BYTES};
use agentic_runtime::core::reader::{Field, Mapping, Report};
use agentic_runtime::core::registry::ToolSpec;
use agentic_runtime::core::schema::Schema;
use agentic_runtime::{Builder, ModelSpec, Retry, SideEffects, Tool};
use serde_json::{Value, json};

use crate::arguments::Options;
use crate::command_tool::{self, Surroundings};
use crate::outcome::{Failure, Outcome};

#[derive(Default)]
pub struct Config {
    tools: Vec<(ToolSpec, Arc<[String]>)>,
    /// Each model, with the variable that holds its key.
    models: Vec<(ModelSpec, Option<String>)>,
    /// Without one, the stored policy stays as it is.
    pub policy: Option<Value>,
    lease: Option<Duration>,
    slots: Option<usize>,
    /// Whether every tool and model in the file is among those above.
    pub is_whole: bool,
}

impl Config {
    pub fn read(document: &Value) -> (Self, Vec<Diagnostic>) {
        let (report, empty) = (Report::default(), json!({}));
        let mut config = Self::default();
        let keys = ["tools", "models", "policy", "worker"];
        if let Some(map) = report.read(if document.is_null() { &empty } else { document }).mapping(&keys) {
            let (tools, models) = (map.items("tools"), map.items("models"));
            for field in &tools {
                config.tools.extend(read_tool(field, &config.tools));
            }
            config.models = models.iter().filter_map(read_model).collect();
            config.is_whole = config.tools.len() == tools.len()
                && config.models.len() == models.len()
                && map.iter().all(|(key, _)| keys.contains(&key));
            config.policy = map.optional("policy").map(|policy| policy.value.clone());
            if let Some(worker) =
                map.optional("worker").and_then(|worker| worker.mapping(&["lease_s", "slots"]))
            {
                config.lease = seconds(&worker, "lease_s", 0.1, CALL_SECONDS);
                config.slots = worker.optional("slots").and_then(|slots| slots.whole(1..=1_000_000));
            }
        }
        (config, report.finish())
    }

    pub fn register(&self, mut builder: Builder, options: &Options) -> Outcome<Builder> {
        let folder = std::path::absolute(&options.folder).map_err(|error| Failure::failed("io", error))?;
        let surroundings =
            Arc::new(Surroundings { folder, hidden_variables: self.secret_variables(options) });
        for (spec, argv) in &self.tools {
            let (surroundings, argv) = (surroundings.clone(), argv.clone());
            let reads = spec.side_effects == SideEffects::Read;
            let handler = move |call, arguments| {
                command_tool::call(surroundings.clone(), argv.clone(), reads, call, arguments)
            };
            builder =
                builder.tool(Tool::untyped(&spec.name, json!({}), handler).with(|it| it.clone_from(spec)));
        }

        // Each call is a process, so the command holds fewer runs at once than a Rust host does.
        Ok(self.lease.into_iter().fold(builder.slots(self.slots.unwrap_or(32)), Builder::lease))
    }

    /// The variables that hold the database's address or a model's key, under whatever name.
    fn secret_variables(&self, options: &Options) -> Vec<OsString> {
        let keys = self.models.iter().filter_map(|(_, variable)| variable.as_deref());
        let password = options.database_url.as_ref().map(|_| "PGPASSWORD");
        let named: Vec<_> = keys.chain(password).chain(["AGENTIC_DATABASE_URL"]).collect();
        let secrets: Vec<_> = named
            .iter()
            .filter_map(std::env::var_os)
            .chain(options.database_url.as_ref().map(OsString::from))
            .collect();
        std::env::vars_os()
            .filter(|(_, value)| secrets.iter().any(|secret| holds(value, secret)))
            .map(|(name, _)| name)
            .collect()
    }
}

/// A secret too short to be told from ordinary text counts only as a whole value.
fn holds(value: &OsStr, secret: &OsStr) -> bool {
    match secret.len() {
        0 => false,
        1..12 => value == secret,
        _ => value.to_string_lossy().contains(&*secret.to_string_lossy()),
    }
}

fn seconds(map: &Mapping<'_>, key: &str, least: f64, most: u64) -> Option<Duration> {
    map.optional(key)?.number(least..=most as f64).map(Duration::from_secs_f64)
}

fn read_tool(field: &Field<'_>, earlier: &[(ToolSpec, Arc<[String]>)]) -> Option<(ToolSpec, Arc<[String]>)> {
    let map = field.mapping(&[
        "name",
        "description",
        "command",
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
    ])?;
    let argv = map.required("command").and_then(|command| read_command(&command)).unwrap_or_default();
    let input_schema = map
        .optional("input_schema")
        .and_then(|it| Schema::read(&it))
        .or_else(|| json!({"type": "object"}).try_into().ok())?;
    let name = map.required("name")?;
    let mut spec = ToolSpec::new(name.name()?, input_schema);
    let flag = |key| map.optional(key)?.flag();
    spec.description = map.optional("description").and_then(|it| it.text()).unwrap_or_default().to_owned();
    spec.output_schema = map.optional("output_schema").and_then(|it| Schema::read(&it)).map(Value::from);
    spec.side_effects = map.optional("side_effects").and_then(|it| it.word()).unwrap_or(spec.side_effects);
    spec.idempotent = flag("idempotent").unwrap_or(spec.idempotent);
    spec.workflow_allowed = flag("workflow_allowed").unwrap_or(spec.workflow_allowed);
    spec.timeout = seconds(&map, "timeout_s", 0.001, CALL_SECONDS).unwrap_or(spec.timeout);
    spec.cost = map.optional("cost_cents").and_then(|it| it.money()).unwrap_or(spec.cost);
    spec.max_output_bytes = map
        .optional("max_output_bytes")
        .and_then(|it| it.whole(64..=FANOUT_BYTES))
        .unwrap_or(spec.max_output_bytes);
    spec.item_kind = map.optional("item_kind").and_then(|it| it.name()).map(String::from);
    spec.retry = map.optional("retry").and_then(|it| read_retry(&it)).unwrap_or(spec.retry);
    match spec.fault() {
        Some((key, problem)) => map.get(key)?.refuse(Code::InvalidValue, problem),
        None if earlier.iter().any(|(other, _)| other.name == spec.name) => {
            name.refuse(Code::Duplicate, format!("two tools have the name `{}`", spec.name))
        }
        None => Some((spec, argv)),
    }
}

fn read_command(field: &Field<'_>) -> Option<Arc<[String]>> {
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

fn read_retry(field: &Field<'_>) -> Option<Retry> {
    let (map, default) =
        (field.mapping(&["max_attempts", "initial_backoff_s", "max_backoff_s"])?, Retry::default());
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

fn read_model(field: &Field<'_>) -> Option<(ModelSpec, Option<String>)> {
    let prices = ["input_cents_per_mtok", "output_cents_per_mtok"];
    let map =
        field.mapping(&[&["provider", "model", "api", "base_url", "api_key_env"][..], &prices].concat())?;
    let [provider, model] = ["provider", "model"].map(|key| map.required(key)?.name());
    let [_, _, key] = ["api", "base_url", "api_key_env"].map(|key| map.optional(key)?.prose());
    let [input, output] = prices.map(|key| map.required(key)?.money());
    Some((
        ModelSpec::new(provider?, model?, agentic_runtime::conversation::Price::new(input?, output?)),
        key.map(String::from),
    ))
}
