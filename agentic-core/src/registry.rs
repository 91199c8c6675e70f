//! What one process offers to definitions: tools, models, context sources and capability ids.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::Value;

use crate::conversation::Price;
use crate::diagnostic::{Code, Diagnostic, Path};
use crate::throttle::RateLimit;
use crate::{Money, Scope, limits, schema::Schema, words};

words! {
    /// What a tool does to the world.
    pub enum SideEffects {
        /// Nothing, so it can always be repeated.
        Read = "read",
        /// It changes data.
        Write = "write",
        /// It sends something that cannot be taken back.
        Send = "send",
    }
}

/// How a call is tried again after a fault. Each pause is twice the last, less up to half as jitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retry {
    /// Attempts in all, the first included. One that was lost with its worker is not counted.
    pub max_attempts: u32,
    /// The first pause.
    pub initial_backoff: Duration,
    /// The longest pause, unless the tool asks for a longer one.
    pub max_backoff: Duration,
}

impl Default for Retry {
    fn default() -> Self {
        Self {
            max_attempts: 5,
            initial_backoff: Duration::from_secs(1),
            max_backoff: Duration::from_secs(60),
        }
    }
}

/// The contract of a tool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolSpec {
    /// Its name, which is also the scope that allows it.
    pub name: String,
    /// What it does.
    pub description: String,
    /// What its arguments must satisfy.
    pub input_schema: Schema,
    /// The shape of its output. Publishing checks references against it.
    pub output_schema: Option<Value>,
    /// What it does to the world.
    pub side_effects: SideEffects,
    /// Whether a second call with the same idempotency key has no second effect.
    pub idempotent: bool,
    /// How long one attempt may take.
    pub timeout: Duration,
    /// The size to which its output is cut.
    pub max_output_bytes: usize,
    /// Whether a workflow's node may call it. An agent always may.
    pub workflow_allowed: bool,
    /// The kind of row that it writes. Each `id` that it answers becomes one of the run's refs.
    pub item_kind: Option<String>,
    /// What one call costs.
    pub cost: Money,
    /// How it is retried.
    pub retry: Retry,
    /// How much it may be called, by all workers together.
    pub rate_limit: RateLimit,
}

impl ToolSpec {
    /// A free, non-idempotent write with a timeout of 30 seconds.
    pub fn new(name: impl Into<String>, input_schema: Schema) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            input_schema,
            output_schema: None,
            side_effects: SideEffects::Write,
            idempotent: false,
            timeout: Duration::from_secs(30),
            max_output_bytes: limits::PAYLOAD_BYTES,
            workflow_allowed: true,
            item_kind: None,
            cost: Money::ZERO,
            retry: Retry::default(),
            rate_limit: RateLimit::default(),
        }
    }

    /// Whether a call whose outcome is unknown can safely be made again.
    pub fn repeatable(&self) -> bool {
        self.side_effects == SideEffects::Read || self.idempotent
    }

    /// The first setting that is out of range, with the rule that it breaks.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        let word = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        if self.name.len() > limits::NAME_CHARS || !self.name.split('.').all(word) {
            Some(("name", "a tool's name is words of letters, digits, `_` and `-`, joined by dots".into()))
        } else if self.name == Scope::RUN_START {
            Some(("name", format!("`{}` is reserved", self.name)))
        } else if self.timeout.is_zero() || self.timeout > Duration::from_secs(limits::CALL_SECONDS) {
            Some(("timeout_s", "a tool's timeout is more than zero and at most an hour".into()))
        } else if !(64..=limits::FANOUT_BYTES).contains(&self.max_output_bytes) {
            Some((
                "max_output_bytes",
                format!("a tool's output limit is 64 to {} bytes", limits::FANOUT_BYTES),
            ))
        } else if self.retry.max_attempts == 0 {
            Some(("retry", "a tool gets at least one attempt".into()))
        } else {
            self.rate_limit.fault()
        }
    }
}

/// A model that agents may name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelSpec {
    /// The host's name for whoever serves it.
    pub provider: String,
    /// The provider's name for it.
    pub model: String,
    /// The output limit of an agent that sets none.
    pub max_output_tokens: u32,
    /// What its tokens cost. Zero is a price.
    pub price: Price,
    /// How long one turn may take.
    pub timeout: Duration,
    /// How a turn is retried.
    pub retry: Retry,
    /// How much it may be called, by all workers together.
    pub rate_limit: RateLimit,
}

impl ModelSpec {
    /// A model with 4,096 output tokens and ten minutes a turn, whose retries outlast an hour's outage.
    pub fn new(provider: impl Into<String>, model: impl Into<String>, price: Price) -> Self {
        Self {
            provider: provider.into(),
            model: model.into(),
            max_output_tokens: 4096,
            price,
            timeout: Duration::from_secs(600),
            // Six short pauses, and then 120 of at least half a minute.
            retry: Retry { max_attempts: 127, ..Retry::default() },
            rate_limit: RateLimit::default(),
        }
    }

    /// `provider/model`, which is the name of no tool.
    pub fn name(&self) -> String {
        format!("{}/{}", self.provider, self.model)
    }

    /// Whether it has this provider and name.
    pub fn is(&self, provider: &str, model: &str) -> bool {
        self.provider == provider && self.model == model
    }
}

/// Everything that a definition may name, other than definitions.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    /// Tools, by name.
    pub tools: BTreeMap<String, ToolSpec>,
    /// Models.
    pub models: Vec<ModelSpec>,
    /// The schema of each context source's options, by the source's name.
    pub context_sources: BTreeMap<String, Schema>,
    /// The ids to which a workflow may be bound.
    pub capabilities: BTreeSet<String>,
}

impl Registry {
    /// The tool that a document names at `path`.
    pub fn tool(&self, name: &str, path: &Path) -> Result<&ToolSpec, impl FnOnce() -> Diagnostic> {
        self.tools.get(name).ok_or(move || {
            Diagnostic::new(Code::UnknownTool, path, format!("there is no tool `{name}`"))
                .suggest(name, self.tools.keys().map(String::as_str))
        })
    }

    /// The limit of the tool or the model with this name, if the process has it.
    pub fn rate_limit(&self, callee: &str) -> Option<RateLimit> {
        let of_model = || Some(self.models.iter().find(|spec| spec.name() == callee)?.rate_limit);
        self.tools.get(callee).map(|spec| spec.rate_limit).or_else(of_model)
    }

    /// The model with this provider and name.
    pub fn model(&self, provider: &str, model: &str) -> Option<&ModelSpec> {
        self.models.iter().find(|spec| spec.is(provider, model))
    }
}
