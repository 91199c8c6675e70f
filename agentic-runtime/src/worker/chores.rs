//! Doing chores. One that fails is left as it is, and comes due again when its lease is over.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use agentic_core::chore::{Chore, Task};
use agentic_core::run::{Labels, RunKey};
use agentic_core::store::{StoreError, Writes, plan};
use futures_util::future::join_all;

use crate::Shared;
use crate::triggers::Triggers;

const AT_ONCE: usize = 64;

impl Shared {
    pub(super) async fn do_chores(self: &Arc<Self>) -> Result<usize, StoreError> {
        let (chores, mut triggers) =
            (plan::take_chores(&*self.store, self.settings.lease, AT_ONCE).await?, HashMap::new());
        for organization in BTreeSet::from_iter(chores.iter().map(|chore| chore.organization_id)) {
            triggers.insert(organization, Triggers::read(self, organization).await);
        }
        let outcomes =
            join_all(chores.iter().map(|chore| self.do_chore(chore, &triggers[&chore.organization_id])));
        let mut writes = Writes::default();
        for (chore, outcome) in chores.iter().zip(outcomes.await) {
            match outcome {
                // These settle their own chores, in the transaction that does them.
                Ok(_) if matches!(chore.task, Task::Purge(_) | Task::ShareRoom(_)) => {}
                Ok(Some(next)) => writes.chores.push(next),
                Ok(None) => writes.done.push(chore.id),
                Err(fault) => tracing::warn!(%fault, "a chore will be tried again"),
            }
        }
        let mut session = self.store.begin().await?;
        session.save(&writes).await?;
        session.commit().await.map(|()| chores.len())
    }

    /// Answers the chore that takes its place.
    async fn do_chore(
        self: &Arc<Self>,
        chore: &Chore,
        triggers: &Result<Triggers, StoreError>,
    ) -> Result<Option<Chore>, StoreError> {
        let (organization, triggers) = (chore.organization_id, triggers.as_ref().map_err(Clone::clone));
        match &chore.task {
            Task::Tick(first) => return triggers?.tick(chore, *first).await,
            Task::Fire(event) => {
                triggers?
                    .fire(&event.event_type, &format!("event {}", event.id), &event.data, &Labels::new())
                    .await?
            }
            Task::TellOfApproval(id) => triggers?.tell_of_approval(*id).await?,
            &Task::TellOfEnding(id) => triggers?.tell_of_ending(RunKey { organization, id }).await?,
            Task::Purge(root) => drop(plan::purge(&*self.store, organization, &[*root]).await?),
            Task::ShareRoom(callee) => drop(self.share_room(callee, &[]).await?),
        }
        Ok(None)
    }
}
