//! The five bounds on a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Money, Timestamp, limits::DURATION_SECONDS, reader::Field};

/// The hard bounds of a run. Cost bounds a whole tree; the others bound each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceilings {
    /// Stretches of an agent's work between waits.
    pub max_segments: u32,
    /// Model turns.
    pub max_agent_turns: u32,
    /// Tool calls. The attempts of one call count once.
    pub max_tool_calls: u32,
    /// Seconds from the run's first step, waits included.
    pub max_run_duration_s: u64,
    /// Money.
    pub max_cost_cents: Money,
}

impl Ceilings {
    /// What a definition gets for each key that it omits.
    pub const DEFAULT: Self = Self {
        max_segments: 20,
        max_agent_turns: 20,
        max_tool_calls: 1000,
        max_run_duration_s: 7 * 24 * 3600,
        max_cost_cents: Money::cents(100),
    };

    /// The most that a definition can ask for.
    pub const MAX: Self = Self {
        max_segments: 1_000_000,
        max_agent_turns: 1_000_000,
        max_tool_calls: 1_000_000,
        max_run_duration_s: DURATION_SECONDS,
        max_cost_cents: Money::MAX,
    };

    /// The lower of each pair of bounds.
    #[must_use]
    pub fn capped_by(self, caps: Self) -> Self {
        Self {
            max_segments: self.max_segments.min(caps.max_segments),
            max_agent_turns: self.max_agent_turns.min(caps.max_agent_turns),
            max_tool_calls: self.max_tool_calls.min(caps.max_tool_calls),
            max_run_duration_s: self.max_run_duration_s.min(caps.max_run_duration_s),
            max_cost_cents: self.max_cost_cents.min(caps.max_cost_cents),
        }
    }

    /// The instant from which a run that started at `started_at` begins nothing more.
    pub fn deadline(self, started_at: Timestamp) -> Timestamp {
        started_at + Duration::from_secs(self.max_run_duration_s)
    }

    /// Reads a mapping of ceilings. Each key that it omits is taken from `self`.
    #[must_use]
    pub fn read(self, field: &Field<'_>) -> Self {
        let keys =
            ["max_segments", "max_agent_turns", "max_tool_calls", "max_run_duration_s", "max_cost_cents"];
        let Some(map) = field.mapping(&keys) else { return self };
        let count = |key, least, most| map.optional(key)?.whole(least..=most);
        Self {
            max_segments: count("max_segments", 1, Self::MAX.max_segments).unwrap_or(self.max_segments),
            max_agent_turns: count("max_agent_turns", 0, Self::MAX.max_agent_turns)
                .unwrap_or(self.max_agent_turns),
            max_tool_calls: count("max_tool_calls", 0, Self::MAX.max_tool_calls)
                .unwrap_or(self.max_tool_calls),
            max_run_duration_s: (map.optional("max_run_duration_s"))
                .and_then(|field| field.whole(1..=DURATION_SECONDS))
                .unwrap_or(self.max_run_duration_s),
            max_cost_cents: map
                .optional("max_cost_cents")
                .and_then(|f| f.money())
                .unwrap_or(self.max_cost_cents),
        }
    }
}
