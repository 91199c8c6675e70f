//! The facts of a run. Its state, its spans and its counts are all folds of them.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::conversation::Reply;
use crate::legacy::{Earlier, Legacy};
use crate::run::{ResourceRef, RunError};
use crate::wait::Message;
use crate::{Bounded, Digest, Money, RunId, Timestamp, WaitId, json, words};

/// A place in a run: a node, or one item of a wide node. It is written `node` or `node/3`, and the
/// run itself is the empty text. An agent's turn stands for a node, and the turn's calls for items.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Site {
    /// The node's id.
    pub node: Arc<str>,
    /// The item's position.
    pub item: Option<u32>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.node)?;
        self.item.iter().try_for_each(|item| write!(f, "/{item}"))
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.to_string()
    }
}

impl TryFrom<String> for Site {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(match text.split_once('/') {
            Some((node, item)) => Self { node: node.into(), item: Some(item.parse()?) },
            None => Self { node: text.into(), item: None },
        })
    }
}

words! {
    /// Why a wait was opened.
    pub enum WaitKind {
        /// A rule holds the run's start.
        Admission = "admission",
        /// An `approval` node.
        Node = "node",
        /// A rule holds a call.
        Call = "call",
        /// A call never settled.
        UnknownEffect = "unknown_effect",
        /// A `wait` node, for an event.
        Event = "event",
        /// A `wait` node, for a time. Nothing else can end it, so it has no row.
        Delay = "delay",
        /// An event of the workflow's `cancel_on`. It has no site, and holds nothing up.
        CancelOn = "cancel_on",
    }
}

/// One thing that happened in a run.
///
/// Reading is strict. A worker that meets a fact or a field from a newer release cannot fold the
/// journal, so it hands the run back rather than act on part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Fact {
    /// An attempt at a call is about to be made. Nothing is called before this is durable.
    CallBegun {
        /// Who calls.
        site: Site,
        /// The arguments, unless an earlier fact of the same site gave them. For a model, its output limit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        arguments: Option<Arc<Value>>,
        /// Whether the tool could be repeated when the attempt began.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        repeatable: bool,
        /// The most that the attempt can cost.
        #[serde(default, skip_serializing_if = "Money::is_zero")]
        reserved: Money,
    },
    /// An attempt is over.
    CallSettled {
        /// Who called.
        site: Site,
        /// How it went.
        outcome: Outcome,
        /// What it cost.
        #[serde(default, skip_serializing_if = "Money::is_zero")]
        cost: Money,
        /// The rows that it wrote.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        refs: Vec<ResourceRef>,
    },
    /// A call will be tried again.
    RetryScheduled {
        /// Who calls.
        site: Site,
        /// When.
        at: Timestamp,
    },
    /// Something failed, other than by its tool's own answer.
    Failed {
        /// What.
        site: Site,
        /// Why.
        error: RunError,
    },
    /// A branch chose.
    CaseTaken {
        /// The branch.
        site: Site,
        /// The position of the case, or none for the default.
        case: Option<usize>,
    },
    /// A parallel node began its branches, or a wide node its items.
    Forked {
        /// The node.
        site: Site,
        /// How many.
        width: u32,
    },
    /// A wait began.
    WaitOpened {
        /// Who waits.
        site: Site,
        /// The wait.
        id: WaitId,
        /// Why.
        kind: WaitKind,
        /// When it ends by itself.
        expires_at: Timestamp,
        /// Whether that is the run's deadline rather than the wait's own.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        cut_short: bool,
        /// What a person is asked about.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        arguments: Option<Arc<Value>>,
    },
    /// A delay is over.
    DelayEnded {
        /// The wait.
        id: WaitId,
    },
    /// A node started a child run.
    ChildStarted {
        /// The node, or its item.
        site: Site,
        /// The child.
        id: RunId,
    },
    /// An agent's last turn was accepted as its answer.
    Answered {
        /// The turn.
        site: Site,
    },
    /// The run read its next message.
    Received(Message),
    /// The run continues an earlier one. It is born with this fact.
    Reruns {
        /// Which.
        earlier: Earlier,
        /// For a root, the hash by which a repeat of the request is recognised.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        request: Option<Digest>,
    },
    /// What the earlier run left. From here on, this run needs only that run's children.
    Inherited(Arc<Legacy>),
    /// A site took what the earlier run left.
    Kept {
        /// The site.
        site: Site,
        /// Its place in the legacy.
        place: String,
    },
}

impl Fact {
    /// The site that it names.
    pub fn site(&self) -> Option<&Site> {
        match self {
            Self::CallBegun { site, .. }
            | Self::CallSettled { site, .. }
            | Self::RetryScheduled { site, .. }
            | Self::Failed { site, .. }
            | Self::CaseTaken { site, .. }
            | Self::Forked { site, .. }
            | Self::WaitOpened { site, .. }
            | Self::ChildStarted { site, .. }
            | Self::Answered { site }
            | Self::Kept { site, .. } => Some(site),
            Self::DelayEnded { .. } | Self::Received(_) | Self::Reruns { .. } | Self::Inherited(_) => None,
        }
    }
}

/// How an attempt ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Outcome {
    /// The tool answered with data.
    Output(Arc<Bounded>),
    /// The model made its turn.
    Reply(Arc<Reply>),
    /// The tool answered with a business error, or the model's provider refused.
    Error(RunError),
    /// The tool met a passing fault, and promises that nothing happened.
    Transient {
        /// The fault.
        error: RunError,
        /// The earliest time at which the tool wants another attempt.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        not_before: Option<Timestamp>,
    },
    /// The attempt timed out, panicked or was killed. Its effect may have happened.
    Unknown(RunError),
    /// The attempt was lost with its worker. Its effect may have happened.
    Lost,
}

/// A list of facts as JSON text. A store keeps the text and never looks inside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts(pub String);

impl Facts {
    /// Encodes the facts, if there are any.
    pub fn encode(facts: &[Fact]) -> Option<Self> {
        (!facts.is_empty()).then(|| Self(json::text(facts)))
    }
}

/// What one commit added to a journal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its place in the journal, from zero.
    pub position: u32,
    /// When the machine produced it.
    pub at: Timestamp,
    /// What had already happened.
    pub record: Option<Facts>,
    /// What was decided on it.
    pub decision: Option<Facts>,
}

impl Entry {
    /// Its facts, in order.
    pub fn facts(&self) -> Result<Vec<Fact>, serde_json::Error> {
        let mut facts = Vec::new();
        for half in self.record.iter().chain(&self.decision) {
            facts.extend(serde_json::from_str::<Vec<Fact>>(&half.0)?);
        }
        Ok(facts)
    }
}
