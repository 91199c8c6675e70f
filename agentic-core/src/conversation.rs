//! What passes between an agent and its model, in no provider's terms.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Money;
use crate::language::ModelChoice;
use crate::snapshot::ToolContract;

/// One request to a model. Every call in it is followed by its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    /// The agent's model and its settings.
    pub model: ModelChoice,
    /// The most tokens that the reply may hold, reasoning included. The budget counts on it.
    pub max_output_tokens: u32,
    /// The one system block: instructions, skills, the brief, and the shape of the answer.
    pub system: Arc<str>,
    /// The conversation so far. It begins with the user, and never ends with the model.
    pub messages: Vec<Arc<Message>>,
    /// The tools, under their own names.
    pub tools: Arc<[ToolContract]>,
    /// The shape of the final answer, which `system` already states.
    pub output_schema: Option<Value>,
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// The run's input, or what was wrong with an answer.
    User(String),
    /// A turn of the model.
    Model(Arc<Reply>),
    /// One result for each call of the turn before, in the same order.
    Results(Vec<ToolResult>),
}

/// One turn of a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reply {
    /// What it said.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What it wants called. A turn with no call is the answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    /// What the provider needs back, such as signed reasoning. Only its adapter reads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<String>,
    /// Whether the output limit ended it. No call of such a turn is made.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    /// What the provider counted. Without it, the turn is charged its worst case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

/// A call that a model asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    /// The provider's id for it.
    pub id: String,
    /// The tool's own name, or whatever the model wrote if that is no tool.
    pub name: String,
    /// The arguments as the model wrote them, which need not be JSON.
    pub arguments: String,
}

/// What a model is told of one of its calls.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolResult {
    /// The call's id.
    pub id: String,
    /// The call's tool.
    pub name: String,
    /// The output, or the error, as text.
    pub content: String,
    /// Whether it is an error.
    pub failed: bool,
}

/// The tokens of one turn. No token is in two of these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Usage {
    /// Input that was neither read from the provider's cache nor written to it.
    pub input_tokens: u32,
    /// Input that was read from the cache.
    pub cached_input_tokens: u32,
    /// Input that was written to the cache.
    pub cache_write_tokens: u32,
    /// Output, reasoning included.
    pub output_tokens: u32,
}

impl Usage {
    /// The input of all three kinds.
    pub fn all_input_tokens(self) -> u64 {
        [self.input_tokens, self.cached_input_tokens, self.cache_write_tokens].map(u64::from).iter().sum()
    }
}

/// What a million tokens of each kind cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Price {
    /// See [`Usage::input_tokens`].
    pub input: Money,
    /// See [`Usage::cached_input_tokens`].
    pub cached_input: Money,
    /// See [`Usage::cache_write_tokens`].
    pub cache_write: Money,
    /// See [`Usage::output_tokens`].
    pub output: Money,
}

const MILLION: u128 = 1_000_000;

/// Rounds up, so that nothing with a price is free.
fn total(items: &[(u64, Money)]) -> Money {
    let sum: u128 = items.iter().map(|&(n, price)| u128::from(n) * u128::from(price.as_microcents())).sum();
    Money::microcents(u64::try_from(sum.div_ceil(MILLION)).unwrap_or(u64::MAX))
}

impl Price {
    /// A price with no discount or surcharge for the cache.
    pub fn new(input: Money, output: Money) -> Self {
        Self { input, cached_input: input, cache_write: input, output }
    }

    /// What a turn cost.
    pub fn of(self, usage: Usage) -> Money {
        total(&[
            (usage.input_tokens.into(), self.input),
            (usage.cached_input_tokens.into(), self.cached_input),
            (usage.cache_write_tokens.into(), self.cache_write),
            (usage.output_tokens.into(), self.output),
        ])
    }

    /// The most that a turn can cost, however its input meets the cache.
    pub fn worst_case(self, input_tokens: u64, output_tokens: u32) -> Money {
        let input = self.input.max(self.cached_input).max(self.cache_write);
        total(&[(input_tokens, input), (output_tokens.into(), self.output)])
    }

    /// How many output tokens fit in `money` beside this input, at worst.
    pub fn output_within(self, money: Money, input_tokens: u64) -> u32 {
        let input = self.worst_case(input_tokens, 0);
        let left = u128::from((money - input).as_microcents()) * MILLION;
        let tokens = left.checked_div(self.output.as_microcents().into()).unwrap_or(u128::MAX);
        if input > money { 0 } else { u32::try_from(tokens).unwrap_or(u32::MAX) }
    }
}
