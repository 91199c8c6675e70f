//! What `agentic.yaml` may say of any tool, its own or a server's.

use std::time::Duration;

use agentic_runtime::core::limits::{CALL_SECONDS, FANOUT_BYTES};
use agentic_runtime::core::reader::Mapping;
use agentic_runtime::core::registry::ToolSpec;
use agentic_runtime::core::schema::Schema;
use agentic_runtime::{Money, RateLimit, Retry, SideEffects};
use serde_json::Value;

use super::tools::{read_rate_limit, read_retry, seconds};

#[derive(Clone)]
pub struct Contract {
    description: Option<String>,
    side_effects: Option<SideEffects>,
    idempotent: Option<bool>,
    timeout: Option<Duration>,
    cost: Option<Money>,
    input_schema: Option<Schema>,
    output_schema: Option<Schema>,
    max_output_bytes: Option<usize>,
    workflow_allowed: Option<bool>,
    item_kind: Option<String>,
    retry: Option<Retry>,
    rate_limit: RateLimit,
}

impl Contract {
    pub const KEYS: [&str; 13] = [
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
        "max_concurrency",
        "max_per_minute",
    ];

    pub fn read(map: &Mapping<'_>) -> Self {
        let (flag, schema) = (|key| map.optional(key)?.flag(), |key| Schema::read(&map.optional(key)?));
        Self {
            description: map.optional("description").and_then(|it| it.text()).map(String::from),
            side_effects: map.optional("side_effects").and_then(|it| it.word()),
            idempotent: flag("idempotent"),
            timeout: seconds(map, "timeout_s", 0.001, CALL_SECONDS),
            cost: map.optional("cost_cents").and_then(|it| it.money()),
            input_schema: schema("input_schema"),
            output_schema: schema("output_schema"),
            max_output_bytes: map.optional("max_output_bytes").and_then(|it| it.whole(64..=FANOUT_BYTES)),
            workflow_allowed: flag("workflow_allowed"),
            item_kind: map.optional("item_kind").and_then(|it| it.name()).map(String::from),
            retry: map.optional("retry").and_then(|it| read_retry(&it, Retry::default())),
            rate_limit: read_rate_limit(map),
        }
    }

    /// Overrides what the file says, and leaves the rest.
    pub fn apply(self, spec: &mut ToolSpec) {
        fn set<T>(setting: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *setting = value);
        }
        set(&mut spec.description, self.description);
        set(&mut spec.side_effects, self.side_effects);
        set(&mut spec.idempotent, self.idempotent);
        set(&mut spec.timeout, self.timeout);
        set(&mut spec.cost, self.cost);
        set(&mut spec.input_schema, self.input_schema);
        set(&mut spec.output_schema, self.output_schema.map(|it| Some(Value::from(it))));
        set(&mut spec.max_output_bytes, self.max_output_bytes);
        set(&mut spec.workflow_allowed, self.workflow_allowed);
        set(&mut spec.item_kind, self.item_kind.map(Some));
        set(&mut spec.retry, self.retry);
        spec.rate_limit = self.rate_limit;
    }
}
