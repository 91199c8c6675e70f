//! What calls cost, kept apart from journals so that it can be summed, and outlasts a purge.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::Money;

/// Cost and tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spent {
    /// The cost.
    pub cost_cents: Money,
    /// The tokens that models read, from a cache or not.
    pub input_tokens: u64,
    /// The tokens that they wrote.
    pub output_tokens: u64,
}

impl std::ops::AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.cost_cents += other.cost_cents;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
    }
}

/// What one of a run's calls used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spend {
    /// The UTC day on which the call began.
    pub day: NaiveDate,
    /// The name of the run's definition.
    pub definition: String,
    /// `provider/model`, or for a tool the empty text.
    pub model: String,
    /// How much.
    pub spent: Spent,
}

/// What to sum usage by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// The name of the definition whose own calls they were.
    Definition,
    /// The model. Tools have none.
    Model,
    /// The UTC day.
    Day,
    /// The value of the label with this key. A purged run has none.
    Label(String),
}

/// Reads `definition`, `model`, `day` or `label:KEY`.
impl std::str::FromStr for Grouping {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "definition" => Ok(Self::Definition),
            "model" => Ok(Self::Model),
            "day" => Ok(Self::Day),
            _ => text
                .strip_prefix("label:")
                .map(|key| Self::Label(key.into()))
                .ok_or("expected definition, model, day or label:KEY"),
        }
    }
}

/// One sum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UsageLine {
    /// The definition, model, day or label's value. What has none is summed under nothing.
    pub key: Option<String>,
    /// The sum.
    #[serde(flatten)]
    pub spent: Spent,
}
