//! The run record, and the one table of moves that changes its status.

mod ending;
mod filter;
mod labels;
mod lifecycle;
mod row;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

pub use ending::{Cancellation, ErrorClass, PartialReason, ResourceRef, RunError, RunResult};
pub use filter::{RunFilter, tags};
pub use labels::{Labels, gather_labels, read_labels};
pub use lifecycle::{Lifecycle, State, Status, Transition, Waiting, WaitingOn};
pub use row::LifecycleRow;

use crate::definition::{CapabilityVersion, Kind};
use crate::policy::Judgement;
use crate::{ActorKind, DefinitionId, Digest, Money, OrganizationId, Principal, RunId, Timestamp, words};

words! {
    /// What started a run. Each source has its own space of start keys.
    #[non_exhaustive]
    pub enum Source {
        /// A conversation.
        FrontDoor = "front_door",
        /// A schedule or an event.
        Trigger = "trigger",
        /// A direct call.
        Api = "api",
        /// A node of a parent run.
        WorkflowStep = "workflow_step",
    }
}

impl Source {
    /// The start key of a delivery: the SHA-256 of the source, a NUL and the caller's own key. No
    /// caller's text can therefore claim a key of another source.
    pub fn start_key(self, delivery: &str) -> Digest {
        Digest::of(format!("{self}\0{delivery}"))
    }
}

words! {
    /// Which of an organization's two queues a run is in.
    pub enum Lane {
        /// A person may be waiting.
        Interactive = "interactive",
        /// Nobody is.
        Batch = "batch",
    }
}

impl Lane {
    /// Only a run that a person starts directly is interactive.
    pub fn of(actor: ActorKind, source: Source) -> Self {
        match (actor, source) {
            (ActorKind::User, Source::FrontDoor | Source::Api) => Self::Interactive,
            _ => Self::Batch,
        }
    }
}

/// The address of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RunKey {
    /// Its organization.
    #[serde(rename = "organization_id")]
    pub organization: OrganizationId,
    /// Its id.
    pub id: RunId,
}

impl RunKey {
    /// The address of another run of the same organization.
    #[must_use]
    pub fn sibling(self, id: RunId) -> Self {
        Self { id, ..self }
    }
}

/// A child's place in its tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    /// The runs above it, from the root down to its parent.
    pub runs: Vec<RunId>,
    /// Their definitions. A rule for any of them covers the child too.
    pub definitions: Vec<DefinitionId>,
    /// The node of its parent that started it.
    pub node: String,
    /// The root's cost ceiling, which the whole tree shares.
    pub max_cost_cents: Money,
    /// When the root was created or, if that is a rerun, the first run of its line.
    pub since: Timestamp,
}

/// Why no worker has been able to advance a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stall {
    /// What the last worker lacked.
    pub missing: String,
    /// When a worker first handed the run back.
    pub since: Timestamp,
}

/// One execution of a definition.
///
/// In JSON it is a flat row, and a row that breaks an invariant does not deserialize.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "row::RunRow", try_from = "row::RunRow")]
pub struct Run {
    /// Its identity.
    pub id: RunId,
    /// Its owner.
    pub organization_id: OrganizationId,
    /// Its place in a tree, unless it is a root.
    pub lineage: Option<Lineage>,
    /// The host's conversation that it belongs to.
    pub conversation_id: Option<Uuid>,
    /// Its labels, which are those of its tree.
    pub labels: Labels,
    /// What it runs.
    pub definition_id: DefinitionId,
    /// The name of what it runs.
    pub definition_name: String,
    /// The kind of what it runs.
    pub kind: Kind,
    /// The capability that it serves.
    pub capability: Option<CapabilityVersion>,
    /// The hash of its frozen definition, which is all zeros once it is purged.
    pub snapshot: Digest,
    /// What started it.
    pub source: Source,
    /// Its start key, unique in its organization.
    pub idempotency_key: Digest,
    /// Its queue.
    pub lane: Lane,
    /// Its authority.
    pub principal: Principal,
    /// What the rules said of its start.
    pub admission: Judgement,
    /// What it was given.
    pub input: Value,
    /// Its status, and how it ended.
    pub lifecycle: Lifecycle,
    /// What its settled calls cost, with those of every run below it.
    pub cost: Money,
    /// When a worker should next take it. If one holds it already, there is news for that worker.
    pub due_at: Option<Timestamp>,
    /// Why workers have been handing it back.
    pub stall: Option<Stall>,
    /// When it was created.
    pub created_at: Timestamp,
}

impl Run {
    /// Its address.
    pub fn key(&self) -> RunKey {
        RunKey { organization: self.organization_id, id: self.id }
    }

    /// The top of its tree, which for a root is itself.
    pub fn root_run_id(&self) -> RunId {
        self.ancestors().first().copied().unwrap_or(self.id)
    }

    /// The run that started it.
    pub fn parent_run_id(&self) -> Option<RunId> {
        self.ancestors().last().copied()
    }

    /// The runs above it, from the root down.
    pub fn ancestors(&self) -> &[RunId] {
        self.lineage.as_ref().map_or(&[], |lineage| &lineage.runs)
    }

    /// Its status.
    pub fn status(&self) -> Status {
        self.lifecycle.state.status()
    }

    /// What it produced, if it succeeded.
    pub fn result(&self) -> Option<&RunResult> {
        match &self.lifecycle.state {
            State::Succeeded { result, .. } => Some(result),
            _ => None,
        }
    }

    /// Why it failed, if it did.
    pub fn error(&self) -> Option<&RunError> {
        match &self.lifecycle.state {
            State::Failed { error, .. } => Some(error),
            _ => None,
        }
    }

    /// Whether only its tombstone is left.
    pub fn is_purged(&self) -> bool {
        self.snapshot == Digest::default()
    }

    /// Its tombstone: its ids, status, times, cost and start key.
    #[must_use]
    pub fn erased(self) -> Self {
        let (snapshot, labels, input) = Default::default();
        Self { lifecycle: self.lifecycle.erased(), snapshot, labels, input, ..self }
    }

    /// Its line in a list.
    pub fn summary(&self) -> RunSummary {
        let row = LifecycleRow::from(self.lifecycle.clone());
        RunSummary {
            id: self.id,
            parent_run_id: self.parent_run_id(),
            admission: self.admission.clone(),
            definition_id: self.definition_id,
            definition_name: self.definition_name.clone(),
            conversation_id: self.conversation_id,
            labels: self.labels.clone(),
            status: row.status,
            waiting_on: row.waiting_on,
            error_code: row.error_code,
            partial_reason: row.partial_reason,
            cost_cents: self.cost,
            created_at: self.created_at,
            started_at: row.started_at,
            ended_at: row.ended_at,
        }
    }
}

/// A run without its payloads, as a list shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// Its identity.
    pub id: RunId,
    /// The run that started it.
    pub parent_run_id: Option<RunId>,
    /// What the rules said of its start.
    pub admission: Judgement,
    /// What it runs.
    pub definition_id: DefinitionId,
    /// The name of what it runs.
    pub definition_name: String,
    /// The host's conversation that it belongs to.
    pub conversation_id: Option<Uuid>,
    /// Its labels.
    pub labels: Labels,
    /// Its status.
    pub status: Status,
    /// What it waits for.
    pub waiting_on: Option<WaitingOn>,
    /// Why it failed.
    pub error_code: Option<String>,
    /// Why it stopped short.
    pub partial_reason: Option<PartialReason>,
    /// What its settled calls cost, with those of every run below it.
    pub cost_cents: Money,
    /// When it was created.
    pub created_at: Timestamp,
    /// When it took its first step.
    pub started_at: Option<Timestamp>,
    /// When it ended.
    pub ended_at: Option<Timestamp>,
}
