//! Waiting is a row. Whatever ends a wait moves its row from open, once, and tells the run.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::funds::Budget;
use crate::language::Eligibility;
use crate::run::{Lifecycle, RunKey};
use crate::{Digest, Identity, Money, OrganizationId, RunId, Scopes, Timestamp, WaitId};

/// One thing that a run waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// Its identity. Ids are UUIDv7, so their order is the order of opening.
    pub id: WaitId,
    /// Its owner.
    pub organization_id: OrganizationId,
    /// The run that waits.
    pub run_id: RunId,
    /// The top of that run's tree.
    pub root_run_id: RunId,
    /// The name of that run's definition.
    pub definition_name: String,
    /// The node that waits.
    pub node: Option<String>,
    /// What it waits for.
    #[serde(flatten)]
    pub request: Request,
    /// When it opened.
    pub created_at: Timestamp,
    /// The last instant at which it can be answered.
    pub expires_at: Timestamp,
    /// How it ended.
    pub closed: Option<Closed>,
}

/// What a wait is for. The first four are items of the inbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    /// A rule holds the run's start.
    Admission {
        /// The rule.
        rule: String,
        /// The run's input.
        input: Value,
        /// Who may decide.
        #[serde(default, skip_serializing_if = "Approvers::is_anyone")]
        approvers: Approvers,
    },
    /// An `approval` node.
    Node {
        /// What the person allows.
        action: String,
        /// A line for the person to read.
        summary: String,
        /// The facts that the person judges.
        input: Value,
        /// The keys of the input that the person may replace, each with its JSON Schema.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        editable: Map<String, Value>,
        /// Who may decide.
        #[serde(default, skip_serializing_if = "Approvers::is_anyone")]
        approvers: Approvers,
    },
    /// A rule holds one call: this tool, with these arguments, at this node.
    Call {
        /// The rule.
        rule: String,
        /// The tool.
        tool: String,
        /// Its arguments.
        arguments: Value,
        /// Who may decide.
        #[serde(default, skip_serializing_if = "Approvers::is_anyone")]
        approvers: Approvers,
    },
    /// A call never settled, and cannot safely be repeated. A person must find out what it did.
    UnknownEffect {
        /// The tool.
        tool: String,
        /// Its arguments.
        arguments: Value,
        /// The key that the tool was given.
        idempotency_key: Uuid,
        /// Why the call did not settle.
        cause: String,
        /// The most that a result given by hand may weigh.
        max_output_bytes: usize,
    },
    /// An event.
    Event {
        /// Its type.
        event_type: String,
        /// The hash of what it must hold.
        topic: Digest,
        /// When events begin to count, if not when its run was created.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        since: Option<Timestamp>,
        /// The events that the runs which its run continues have used up.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        taken: Vec<String>,
    },
    /// Room in a budget that other calls have reserved.
    Funds {
        /// How much.
        amount: Money,
        /// The limits.
        budget: Budget,
    },
}

/// What narrows who may decide an approval. It is fixed when the approval opens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approvers {
    /// The scopes that they need, on top of the usual ones.
    pub scopes: Scopes,
    /// The actor who started the run's tree, if that actor may not decide.
    pub except: Option<Identity>,
}

impl Approvers {
    /// Those who meet every one of these demands, for a run that `starter` started.
    pub fn meeting<'e>(demands: impl IntoIterator<Item = &'e Eligibility>, starter: &Identity) -> Self {
        let mut approvers = Self::default();
        for Eligibility { approver_scope, allow_self } in demands {
            approvers.scopes.extend(approver_scope);
            if !allow_self {
                approvers.except = Some(starter.clone());
            }
        }
        approvers
    }

    fn is_anyone(&self) -> bool {
        *self == Self::default()
    }
}

impl Request {
    /// The one topic of all waits for funds.
    pub fn funds_topic() -> Digest {
        Digest::default()
    }

    /// The hash by which the wait is found. An item of the inbox has none.
    pub fn topic(&self) -> Option<Digest> {
        match self {
            Self::Event { topic, .. } => Some(*topic),
            Self::Funds { .. } => Some(Self::funds_topic()),
            _ => None,
        }
    }

    /// The tool that it is about.
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Call { tool, .. } | Self::UnknownEffect { tool, .. } => Some(tool),
            _ => None,
        }
    }

    /// What narrows who may decide it, if it is an approval.
    pub fn approvers(&self) -> Option<&Approvers> {
        match self {
            Self::Admission { approvers, .. }
            | Self::Node { approvers, .. }
            | Self::Call { approvers, .. } => Some(approvers),
            _ => None,
        }
    }

    /// Whether this actor may not decide it, for having started its run.
    pub fn bars(&self, actor: &Identity) -> bool {
        self.approvers().is_some_and(|approvers| approvers.except.as_ref() == Some(actor))
    }

    /// Whether a person may answer it in this way.
    pub fn takes(&self, verdict: &Verdict) -> bool {
        match self {
            Self::Node { editable, .. } if matches!(verdict, Verdict::Edited(_)) => !editable.is_empty(),
            Self::Admission { .. } | Self::Node { .. } | Self::Call { .. } => {
                matches!(verdict, Verdict::Approved | Verdict::Rejected)
            }
            Self::UnknownEffect { .. } => {
                matches!(verdict, Verdict::Done(_) | Verdict::Retry | Verdict::Failed)
            }
            Self::Event { .. } | Self::Funds { .. } => false,
        }
    }
}

/// What ended a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// A person said yes.
    Approved,
    /// A person said yes, with this mapping in place of the same keys of the input.
    Edited(Value),
    /// A person said no.
    Rejected,
    /// A person found that the call took effect, with this result.
    Done(Value),
    /// A person wants the call made again.
    Retry,
    /// A person found that the call failed.
    Failed,
    /// The event with this id came.
    Event(String),
    /// The budget moved.
    FundsMoved,
    /// Its time ran out.
    Expired,
    /// Its run ended.
    Cancelled,
}

impl Verdict {
    /// A word or two for a person to read.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::Edited(_) => "approved with an edit",
            Self::Rejected => "rejected",
            Self::Done(_) => "resolved as done",
            Self::Retry => "resolved to be retried",
            Self::Failed => "resolved as failed",
            Self::Event(_) | Self::FundsMoved => "answered",
            Self::Expired => "expired",
            Self::Cancelled => "cancelled",
        }
    }
}

/// The end of a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    /// What ended it.
    pub verdict: Verdict,
    /// Who decided.
    pub by: Option<Identity>,
    /// What they said.
    pub comment: Option<String>,
    /// When, by the store's clock.
    pub at: Timestamp,
}

impl Wait {
    /// Whether it is for an event of `cancel_on`, which no node waits for.
    pub fn cancels_its_run(&self) -> bool {
        self.node.is_none() && matches!(self.request, Request::Event { .. })
    }

    /// The address of its run.
    pub fn run(&self) -> RunKey {
        RunKey { organization: self.organization_id, id: self.run_id }
    }
}

/// News for a run. It is stored, and makes the run due, in the transaction that caused it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Message {
    /// One of its waits is over.
    WaitClosed {
        /// The wait.
        id: WaitId,
        /// How.
        closed: Closed,
    },
    /// One of its children has ended.
    ChildEnded {
        /// The child.
        id: RunId,
        /// How.
        lifecycle: Box<Lifecycle>,
    },
    /// A rate limit that held one of its calls has room.
    Room {
        /// The tool's name, or `provider/model`.
        callee: String,
    },
}
