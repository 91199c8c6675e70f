//! Which runs a list shows.

use uuid::Uuid;

use super::{Labels, RunSummary, Status};
use crate::{RunId, Timestamp};

/// Which runs to list. Every field that is set must match. No list holds a purged run.
#[derive(Clone, Debug, Default)]
pub struct RunFilter {
    /// Only this status.
    pub status: Option<Status>,
    /// Only those that have not ended.
    pub live: bool,
    /// Only those with no parent.
    pub roots: bool,
    /// Only the descendants of this root.
    pub below: Option<RunId>,
    /// Only those with all of these labels.
    pub labels: Labels,
    /// Only runs of the definition with this name.
    pub definition: Option<String>,
    /// Only those that failed with this code.
    pub error_code: Option<String>,
    /// Only those of this conversation.
    pub conversation_id: Option<Uuid>,
    /// Only those created at or after this time.
    pub since: Option<Timestamp>,
    /// Only those created before this time.
    pub until: Option<Timestamp>,
    /// Only those older than this one.
    pub before: Option<RunId>,
    /// Only those newer than this one, and oldest first. Without it, a list is newest first.
    pub after: Option<RunId>,
}

/// The pairs under which a store files a run: its labels, and under the empty key its conversation.
pub fn tags(labels: &Labels, conversation: Option<Uuid>) -> impl Iterator<Item = (&str, String)> {
    (conversation.map(|id| ("", id.to_string())).into_iter())
        .chain(labels.iter().map(|(key, value)| (key.as_str(), value.clone())))
}

impl RunFilter {
    /// The [`tags`] that a run must have.
    pub fn tags(&self) -> Vec<(&str, String)> {
        tags(&self.labels, self.conversation_id).collect()
    }

    fn allows(&self, status: Status) -> bool {
        self.status.is_none_or(|it| it == status) && (!self.live || status.is_live())
    }

    /// The statuses that a run may have.
    pub fn statuses(&self) -> Vec<Status> {
        let possible =
            |&status: &Status| self.allows(status) && (self.error_code.is_none() || status == Status::Failed);
        <Status as crate::Word>::ALL.iter().copied().filter(possible).collect()
    }

    /// Whether a run passes, its tree aside.
    pub fn matches(&self, run: &RunSummary) -> bool {
        self.allows(run.status)
            && !(self.roots && run.parent_run_id.is_some())
            && self.labels.iter().all(|(key, value)| run.labels.get(key) == Some(value))
            && self.definition.as_ref().is_none_or(|it| *it == run.definition_name)
            && self.error_code.as_ref().is_none_or(|it| run.error_code.as_ref() == Some(it))
            && self.conversation_id.is_none_or(|it| run.conversation_id == Some(it))
            && self.since.is_none_or(|it| run.created_at >= it)
            && self.until.is_none_or(|it| run.created_at < it)
            && self.before.is_none_or(|it| run.id < it)
            && self.after.is_none_or(|it| run.id > it)
    }
}
