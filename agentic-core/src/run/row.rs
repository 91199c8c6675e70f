//! A run as flat columns, which is how SQL stores keep it and how JSON shows it. Reading a row
//! back checks the invariants that [`Run`] holds by construction.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::{
    Cancellation, Labels, Lane, Lifecycle, Lineage, PartialReason, Run, RunError, RunResult, Source, Stall,
    State, Status, Waiting, WaitingOn,
};
use crate::definition::{CapabilityVersion, Kind};
use crate::policy::Judgement;
use crate::{DefinitionId, Digest, Money, OrganizationId, Principal, RunId, Timestamp, WaitId};

/// A [`Lifecycle`] as flat columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LifecycleRow {
    /// The status.
    pub status: Status,
    /// Set exactly while it waits.
    pub waiting_on: Option<WaitingOn>,
    /// Set only while it waits.
    pub waiting_ref_id: Option<WaitId>,
    /// Set exactly while it waits.
    pub waiting_expires_at: Option<Timestamp>,
    /// Set exactly if it succeeded.
    pub result: Option<RunResult>,
    /// Set exactly if it failed.
    pub error: Option<RunError>,
    /// Set exactly if it was cancelled.
    pub cancellation: Option<Cancellation>,
    /// The error's code again, so that a list need not read the error.
    pub error_code: Option<String>,
    /// The result's or the error's reason again, so that a list need not read either.
    pub partial_reason: Option<PartialReason>,
    /// See [`Lifecycle::segment_index`].
    pub segment_index: u32,
    /// See [`Lifecycle::resumed_from_wait`].
    pub resumed_from_wait: bool,
    /// See [`Lifecycle::started_at`].
    pub started_at: Option<Timestamp>,
    /// Set exactly if it has ended.
    pub ended_at: Option<Timestamp>,
}

impl From<Lifecycle> for LifecycleRow {
    fn from(lifecycle: Lifecycle) -> Self {
        let (status, ended_at) = (lifecycle.state.status(), lifecycle.state.ended_at());
        let (mut waiting, mut result, mut error, mut cancellation) = (None, None, None, None);
        match lifecycle.state {
            State::Queued | State::Running => {}
            State::Waiting(it) => waiting = Some(it),
            State::Succeeded { result: it, .. } => result = Some(it),
            State::Failed { error: it, .. } => error = Some(it),
            State::Cancelled { cancellation: it, .. } => cancellation = Some(it),
        }
        Self {
            status,
            waiting_on: waiting.map(|it| it.on),
            waiting_ref_id: waiting.and_then(|it| it.ref_id),
            waiting_expires_at: waiting.map(|it| it.expires_at),
            error_code: error.as_ref().map(|it| it.code.clone()),
            partial_reason: (result.as_ref().and_then(|it| it.partial_reason))
                .or(error.as_ref().and_then(|it| it.partial_reason)),
            result,
            error,
            cancellation,
            segment_index: lifecycle.segment_index,
            resumed_from_wait: lifecycle.resumed_from_wait,
            started_at: lifecycle.started_at,
            ended_at,
        }
    }
}

impl TryFrom<LifecycleRow> for Lifecycle {
    type Error = &'static str;

    fn try_from(row: LifecycleRow) -> Result<Self, Self::Error> {
        let waiting = match (row.waiting_on, row.waiting_ref_id, row.waiting_expires_at) {
            (None, None, None) => None,
            (Some(on), ref_id, Some(expires_at)) => Some(Waiting { on, ref_id, expires_at }),
            _ => return Err("a run's waiting columns are only partly set"),
        };
        let state = match (row.status, waiting, row.ended_at, row.result, row.error, row.cancellation) {
            (Status::Queued, None, None, None, None, None) => State::Queued,
            (Status::Running, None, None, None, None, None) => State::Running,
            (Status::Waiting, Some(waiting), None, None, None, None) => State::Waiting(waiting),
            (Status::Succeeded, None, Some(at), Some(result), None, None) => State::Succeeded { at, result },
            (Status::Failed, None, Some(at), None, Some(error), None) => State::Failed { at, error },
            (Status::Cancelled, None, Some(at), None, None, Some(cancellation)) => {
                State::Cancelled { at, cancellation }
            }
            _ => return Err("a run's columns disagree with its status"),
        };
        let LifecycleRow { started_at, segment_index, resumed_from_wait, .. } = row;
        Ok(Self { state, started_at, segment_index, resumed_from_wait })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunRow {
    id: RunId,
    organization_id: OrganizationId,
    root_run_id: RunId,
    parent_run_id: Option<RunId>,
    lineage: Option<Lineage>,
    conversation_id: Option<Uuid>,
    labels: Labels,
    definition_id: DefinitionId,
    definition_name: String,
    kind: Kind,
    capability: Option<CapabilityVersion>,
    snapshot: Option<Digest>,
    #[serde(skip_deserializing)]
    purged: bool,
    source: Source,
    idempotency_key: Digest,
    lane: Lane,
    principal: Principal,
    admission: Judgement,
    input: Value,
    #[serde(flatten)]
    lifecycle: LifecycleRow,
    cost_cents: Money,
    due_at: Option<Timestamp>,
    stall: Option<Stall>,
    created_at: Timestamp,
}

impl From<Run> for RunRow {
    fn from(run: Run) -> Self {
        Self {
            id: run.id,
            purged: run.is_purged(),
            snapshot: (!run.is_purged()).then_some(run.snapshot),
            organization_id: run.organization_id,
            root_run_id: run.root_run_id(),
            parent_run_id: run.parent_run_id(),
            lineage: run.lineage,
            conversation_id: run.conversation_id,
            definition_id: run.definition_id,
            definition_name: run.definition_name,
            kind: run.kind,
            capability: run.capability,
            labels: run.labels,
            source: run.source,
            idempotency_key: run.idempotency_key,
            lane: run.lane,
            principal: run.principal,
            admission: run.admission,
            input: run.input,
            lifecycle: run.lifecycle.into(),
            cost_cents: run.cost,
            due_at: run.due_at,
            stall: run.stall,
            created_at: run.created_at,
        }
    }
}

impl TryFrom<RunRow> for Run {
    type Error = &'static str;

    fn try_from(row: RunRow) -> Result<Self, Self::Error> {
        if row.parent_run_id.is_none() != (row.root_run_id == row.id) {
            return Err("a run is its own root exactly when it has no parent");
        }
        let ends = row.lineage.as_ref().map(|lineage| (lineage.runs.first(), lineage.runs.last()));
        if ends != row.parent_run_id.as_ref().map(|parent| (Some(&row.root_run_id), Some(parent))) {
            return Err("a run's lineage disagrees with its root or its parent");
        }
        Ok(Self {
            id: row.id,
            organization_id: row.organization_id,
            lineage: row.lineage,
            conversation_id: row.conversation_id,
            definition_id: row.definition_id,
            definition_name: row.definition_name,
            kind: row.kind,
            capability: row.capability,
            snapshot: row.snapshot.unwrap_or_default(),
            labels: row.labels,
            source: row.source,
            idempotency_key: row.idempotency_key,
            lane: row.lane,
            principal: row.principal,
            admission: row.admission,
            input: row.input,
            lifecycle: row.lifecycle.try_into()?,
            cost: row.cost_cents,
            due_at: row.due_at,
            stall: row.stall,
            created_at: row.created_at,
        })
    }
}
