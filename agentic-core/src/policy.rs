//! The stored form of an organization's policy, and of what it decided. `agentic-policy` judges by it.

use std::{collections::BTreeSet, time::Duration};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::diagnostic::{Code, Path};
use crate::language::{Condition, Eligibility, Namespace, Target};
use crate::run::Lane;
use crate::{Ceilings, Money, OrganizationId, RunId, Scope, Timestamp, limits, reader::Field, words};

words! {
    /// What a rule does to the actions that it matches. Where several match, the last of these wins.
    pub enum Effect {
        /// Lets it through, as the grant already does. No rule widens a grant.
        Allow = "allow",
        /// Holds it until a person approves.
        RequireApproval = "require_approval",
        /// Stops it.
        Deny = "deny",
    }
}

/// One rule.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its `name`, or else its place, such as `rules[0]`.
    pub name: String,
    /// Where it is written.
    pub path: Path,
    /// `run.start`, a tool's name or a prefix.
    pub action: Scope,
    /// The only definition whose runs, and their descendants, it covers.
    pub definition: Option<Target>,
    /// A test of `principal`, `arguments` and `run`.
    pub when: Option<Condition>,
    /// What it does.
    pub effect: Effect,
    /// How long its approvals stay open.
    pub approval_ttl: Duration,
    /// Who may decide them.
    pub eligibility: Eligibility,
}

/// How many runs of each lane workers may hold at once, across all processes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaneLimits {
    /// The limit of [`Lane::Interactive`].
    pub interactive: Option<u32>,
    /// The limit of [`Lane::Batch`].
    pub batch: Option<u32>,
}

impl LaneLimits {
    /// The limit of one lane.
    pub fn of(self, lane: Lane) -> Option<u32> {
        match lane {
            Lane::Interactive => self.interactive,
            Lane::Batch => self.batch,
        }
    }
}

/// An organization's live limits on its runs.
#[derive(Clone, Debug)]
pub struct Policy {
    /// The rules. Their order does not matter.
    pub rules: Vec<Rule>,
    /// Tools that no run may call.
    pub revoked_tools: BTreeSet<String>,
    /// Caps on every definition's ceilings.
    pub ceilings: Ceilings,
    /// The most that all runs together may spend in one UTC day.
    pub day_cap: Option<Money>,
    /// The most runs at once.
    pub lane_limits: LaneLimits,
}

/// What the policy said of one action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// The answer.
    pub effect: Effect,
    /// The name of the rule that gave it, or `grant`, `revoked_tools` or `day_cap_cents`.
    pub rule: String,
}

/// One line of an organization's decision log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    /// Its identity, which orders the log.
    pub id: Uuid,
    /// Its owner.
    pub organization_id: OrganizationId,
    /// The run that asked. A start that the day cap refused has none.
    pub run_id: Option<RunId>,
    /// `run.start`, or a tool's name.
    pub action: String,
    /// What was decided.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// When.
    pub at: Timestamp,
}

impl Default for Policy {
    fn default() -> Self {
        let (rules, revoked_tools, day_cap, lane_limits) = Default::default();
        Self { rules, revoked_tools, ceilings: Ceilings::MAX, day_cap, lane_limits }
    }
}

impl Policy {
    /// Reads a policy document.
    pub fn read(field: &Field<'_>) -> Option<Self> {
        let map = field.mapping(&["rules", "revoked_tools", "ceilings", "day_cap_cents", "lane_limits"])?;
        let lanes = map.optional("lane_limits").and_then(|lanes| lanes.mapping(&["interactive", "batch"]));
        let limit = |lane| lanes.as_ref()?.optional(lane)?.whole(0..=1_000_000);
        Some(Self {
            rules: map.items("rules").iter().filter_map(Rule::read).collect(),
            revoked_tools: map
                .items("revoked_tools")
                .iter()
                .filter_map(|it| Some(it.name()?.to_owned()))
                .collect(),
            ceilings: map.optional("ceilings").map_or(Ceilings::MAX, |caps| Ceilings::MAX.read(&caps)),
            day_cap: map.optional("day_cap_cents").and_then(|cap| cap.money()),
            lane_limits: LaneLimits { interactive: limit("interactive"), batch: limit("batch") },
        })
    }
}

impl Rule {
    fn read(field: &Field<'_>) -> Option<Self> {
        const OF_APPROVALS: [&str; 3] = ["approval_ttl_s", "approver_scope", "allow_self"];
        let map = field
            .mapping(&[&["name", "action", "definition", "when", "effect"][..], &OF_APPROVALS].concat())?;
        let name = map
            .optional("name")
            .and_then(|name| name.name())
            .map_or_else(|| field.path.to_string(), String::from);
        let action = map.required("action").and_then(|action| action.name());
        let definition = map.optional("definition").and_then(|target| Target::read(&target));
        let when = map.optional("when").and_then(|when| Condition::read(&when, Namespace::Rule));
        let effect = map.required("effect")?.word()?;
        if let Some(misplaced) = OF_APPROVALS.iter().find_map(|key| map.optional(key))
            && effect != Effect::RequireApproval
        {
            return misplaced.refuse(Code::UnknownKey, "only a `require_approval` rule takes this key");
        }
        let ttl_s = map
            .optional("approval_ttl_s")
            .map_or(Some(24 * 3600), |it| it.whole(1..=limits::DURATION_SECONDS));
        let eligibility = Eligibility::read(&map);
        Some(Self {
            name,
            path: field.path.clone(),
            action: action?.into(),
            definition,
            when,
            effect,
            approval_ttl: Duration::from_secs(ttl_s?),
            eligibility,
        })
    }
}
