//! All that is settled before a history is played.

use std::{fmt, time::Duration};

use agentic_runtime::RateLimit;
use serde_json::{Value, json};

use crate::definitions;
use crate::dice::Dice;
use crate::outside::TOOLS;

/// No act or fault comes later than this.
pub const STORM: Duration = Duration::from_secs(25);
pub const LEASE: Duration = Duration::from_secs(3);
/// How far a process's clock may be from the store's.
pub const SKEW: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct History {
    pub documents: Vec<Value>,
    /// The policy of both organizations, until an act replaces it.
    pub policy: Value,
    /// Each with its time in milliseconds, and its organization.
    pub acts: Vec<(u64, usize, Act)>,
    pub weather: Weather,
}

#[derive(Clone, Copy, Debug)]
pub struct Weather {
    /// Of all that is left to chance in play: faults, delays and people.
    pub seed: u64,
    /// How many in a thousand requests and commits meet each kind of fault.
    pub faults: u32,
    pub slowest_ms: u64,
    pub skewed: bool,
    /// Whether the second process lacks a tool, until the storm's end replaces it.
    pub deploying: bool,
    /// Whether the host is asked for rights, and has taken `send` from the robot.
    pub rights: bool,
    /// That of each tool, and of the model.
    pub rate_limit: RateLimit,
    pub processes: usize,
    pub slots: usize,
    pub poll_s: u64,
    pub seconds_to_midnight: i64,
}

/// A `which` counts round whatever there is at the time.
#[derive(Clone, Debug)]
pub enum Act {
    Start {
        definition: Value,
        input: Value,
        key: usize,
        actor: &'static str,
    },
    Emit {
        event_type: &'static str,
        v: Value,
        id: usize,
        in_transaction: bool,
    },
    Cancel {
        which: usize,
    },
    /// Continues a root that has ended.
    Rerun {
        which: usize,
    },
    /// Tries to read, cancel and decide what belongs to the other organization.
    Intrude,
    SetPolicy(Value),
    Crash {
        which: usize,
    },
    Pause {
        which: usize,
        ms: u64,
    },
    Shutdown {
        which: usize,
    },
    Outage {
        ms: u64,
    },
}

impl History {
    pub fn draw(dice: &mut Dice) -> Self {
        let weather = Weather {
            seed: dice.below(60_000) as u64,
            faults: dice.pick(&[0, 5, 20, 60]),
            slowest_ms: dice.pick(&[1, 20, 200]),
            skewed: dice.one_in(3),
            deploying: dice.one_in(6),
            rights: dice.one_in(5),
            rate_limit: RateLimit {
                max_concurrency: dice.pick(&[None, None, None, Some(2), Some(1)]),
                max_per_minute: dice.pick(&[None, None, None, None, None, Some(3)]),
            },
            processes: dice.pick(&[1, 2, 3, 3]),
            slots: dice.pick(&[64, 64, 2, 1]),
            poll_s: dice.pick(&[5, 5, 1]),
            seconds_to_midnight: dice.pick(&[3600, 3600, 3]),
        };
        let (documents, policy) = (definitions::draw(dice), policy(dice));
        let mut acts = vec![(0, 0, start(dice, &documents))];
        acts.extend(dice.list(8, 16, |dice| {
            let ms = dice.pick(&[0, 10, 100, 500]) * dice.below(30) as u64;
            (ms, usize::from(dice.one_in(4)), act(dice, &documents))
        }));
        Self { documents, policy, acts, weather }
    }

    pub fn document(&self, name: &str) -> &Value {
        self.documents.iter().find(|it| it["name"] == name).expect("a run's definition is in its history")
    }
}

fn start(dice: &mut Dice, documents: &[Value]) -> Act {
    let top = if dice.one_in(4) { dice.below(documents.len()) } else { documents.len() - 1 };
    Act::Start {
        definition: documents[top]["name"].clone(),
        input: json!({"v": dice.below(3), "items": dice.list(5, 3, |dice| dice.below(3))}),
        key: dice.below(6),
        actor: dice.pick(&["owner", "owner", "owner", "robot", "robot", "intern"]),
    }
}

fn act(dice: &mut Dice, documents: &[Value]) -> Act {
    match dice.below(19) {
        0..=3 => start(dice, documents),
        4..=8 => Act::Emit {
            event_type: dice.pick(&["reply", "reply", "reply", "stop"]),
            v: dice.below(3).into(),
            id: dice.below(8),
            in_transaction: dice.one_in(4),
        },
        9 => Act::Cancel { which: dice.below(8) },
        10 => Act::SetPolicy(policy(dice)),
        11 => Act::Intrude,
        12 => Act::Crash { which: dice.below(3) },
        13 => Act::Pause { which: dice.below(3), ms: dice.pick(&[1000, 2990, 4000, 9000]) },
        14 => Act::Shutdown { which: dice.below(3) },
        15..=17 => Act::Rerun { which: dice.below(8) },
        _ => Act::Outage { ms: dice.pick(&[300, 5000]) },
    }
}

/// A rule applies unless `v` is zero.
fn policy(dice: &mut Dice) -> Value {
    let rule = |dice: &mut Dice| {
        json!({
            "action": if dice.one_in(6) { "run.start" } else { dice.pick(&TOOLS) },
            "when": {"op": "ne", "path": "arguments.v", "value": 0},
            "effect": dice.pick(&["require_approval", "require_approval", "deny"]),
        })
    };
    let mut rules = dice.list(1, 3, rule);
    for rule in rules.iter_mut().filter(|rule| rule["effect"] != "deny") {
        rule["approval_ttl_s"] = 8.into();
    }
    let mut policy = json!({ "rules": rules });
    if dice.one_in(8) {
        policy["revoked_tools"] = json!([dice.pick(&TOOLS)]);
    }
    if dice.one_in(4) {
        policy["day_cap_cents"] = dice.pick(&[12, 7, 4]).into();
    }
    if dice.one_in(4) {
        policy["lane_limits"] = json!({"interactive": dice.pick(&[2, 1]), "batch": dice.pick(&[2, 1])});
    }
    policy
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.documents.iter().chain([&self.policy]).try_for_each(|it| writeln!(f, "{it}"))?;
        self.acts.iter().try_for_each(|it| writeln!(f, "{it:?}"))?;
        writeln!(f, "{:?}", self.weather)
    }
}
