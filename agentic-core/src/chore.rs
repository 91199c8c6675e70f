//! Work that belongs to no run's own steps. It is stored by the transaction that causes it, so no
//! crash loses it, and doing one twice changes nothing more.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::event::Event;
use crate::{OrganizationId, RunId, Timestamp, WaitId};

/// The event that tells a trigger of a new item in the inbox.
pub const APPROVAL_REQUESTED: &str = "agentic.approval.requested";
/// The event that tells a trigger of the end of a root run.
pub const RUN_ENDED: &str = "agentic.run.ended";
/// What the types of these events begin with, and the keys of labels that no caller may set.
pub const RESERVED_PREFIX: &str = "agentic.";

/// One thing for some worker to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chore {
    /// Its identity.
    pub id: Uuid,
    /// Its owner.
    pub organization_id: OrganizationId,
    /// When. A worker that takes it moves this on by a lease, so that others leave it alone.
    pub due_at: Timestamp,
    /// What.
    pub task: Task,
}

/// What a chore is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Fire the schedule that has the chore's id, whose next tick is this.
    Tick(Timestamp),
    /// Fire the triggers that listen for an event.
    Fire(Event),
    /// Fire those that listen for [`APPROVAL_REQUESTED`].
    TellOfApproval(WaitId),
    /// Fire those that listen for [`RUN_ENDED`].
    TellOfEnding(RunId),
    /// Erase a tree whose calls were still in flight when it was purged.
    Purge(RunId),
    /// Give the room that has lapsed under this callee's rate limit to the runs that wait for it.
    ShareRoom(String),
}

impl Chore {
    /// A chore whose id follows from its task, so that storing it twice stores one.
    pub fn new(organization_id: OrganizationId, task: Task, due_at: Timestamp) -> Self {
        let name = match &task {
            Task::Fire(event) => format!("fire {}", event.id),
            task => crate::json::text(task),
        };
        Self { id: Uuid::new_v5(&organization_id.0, name.as_bytes()), organization_id, due_at, task }
    }
}
