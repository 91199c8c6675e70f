//! Storing the chores that tell triggers of things, and leasing chores to a worker.

use std::time::Duration;

use super::ledger::Ledger;
use crate::OrganizationId;
use crate::chore::{APPROVAL_REQUESTED, Chore, RUN_ENDED, Task};
use crate::store::{RunStore, StoreError, Writes};

/// Takes chores that are due. Each comes due again after the lease, unless it is done by then.
pub async fn take_chores(
    store: &(impl RunStore + ?Sized),
    lease: Duration,
    limit: usize,
) -> Result<Vec<Chore>, StoreError> {
    let mut session = store.begin().await?;
    let now = session.now().await?;
    let due = session.lock_chores(now, limit).await?.into_iter();
    let writes =
        Writes { chores: due.map(|it| Chore { due_at: now + lease, ..it }).collect(), ..Writes::default() };
    session.save(&writes).await?;
    session.commit().await?;
    Ok(writes.chores)
}

impl Ledger<'_> {
    /// Adds a chore for each thing in this transaction that a trigger listens for. Answers whether there is any.
    pub(super) async fn tell_triggers(&mut self) -> Result<bool, StoreError> {
        let asked =
            self.writes.waits.values().filter(|wait| wait.closed.is_none() && wait.request.topic().is_none());
        let mut news: Vec<(OrganizationId, Task)> =
            asked.map(|it| (it.organization_id, Task::TellOfApproval(it.id))).collect();
        news.extend(self.ended_roots.drain(..).map(|root| (root.organization, Task::TellOfEnding(root.id))));
        news.extend(self.writes.delivered.iter().map(|(it, _)| (it.organization_id, Task::Fire(it.clone()))));
        self.load_tenants(news.iter().map(|it| it.0).collect()).await?;
        news.retain(|(organization, task)| {
            let event_type = match task {
                Task::Fire(event) => &event.event_type,
                Task::TellOfApproval(_) => APPROVAL_REQUESTED,
                _ => RUN_ENDED,
            };
            self.tenants[organization].listens.contains(event_type)
        });
        let any = !news.is_empty();
        self.writes
            .chores
            .extend(news.into_iter().map(|(organization, task)| Chore::new(organization, task, self.now)));
        Ok(any)
    }
}
