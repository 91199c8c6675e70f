//! Erasing what is older than the host wants kept. Any number of workers may sweep at once.

use std::collections::BTreeSet;
use std::{sync::Arc, time::Duration};

use agentic_core::run::Status;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::store::plan::Purged;
use agentic_core::store::{RunFilter, StoreError, decode};
use agentic_core::{OrganizationId, RunId, Timestamp, Word};
use uuid::Uuid;

use crate::catalog::STARTABLE_FOR;
use crate::purge::TREES;
use crate::{Runtime, Shared};

const ROWS: usize = 1000;
/// Deleting a snapshot checks every run of its organization.
const SNAPSHOTS: usize = 20;

impl Runtime {
    /// Purges every tree that ended longer ago than the [retention](crate::Builder::retention), in
    /// every organization, and deletes the events and snapshots of that age that no run can use. A
    /// spawned worker does this by itself. With no retention set, it does nothing.
    pub async fn sweep(&self) -> Result<Purged, StoreError> {
        let (shared, mut purged, mut after) = (&self.0, Purged::default(), None);
        let Some(retention) = shared.settings.retention else { return Ok(purged) };
        loop {
            let organizations = shared.store.read().await?.organizations(after, ROWS).await?;
            for &organization in &organizations {
                let now = shared.store.read().await?.now().await?;
                purged += shared.sweep_trees(organization, now - retention).await?;
                shared.sweep_events(organization, now - retention).await?;
                // A process starts runs on a snapshot for a while after it last put it.
                shared.sweep_snapshots(organization, now - retention.max(6 * STARTABLE_FOR)).await?;
            }
            after = organizations.last().copied();
            if organizations.len() < ROWS {
                return Ok(purged);
            }
        }
    }
}

fn oldest() -> RunFilter {
    RunFilter { after: Some(RunId(Uuid::nil())), ..RunFilter::default() }
}

impl Shared {
    pub async fn keep_sweeping(self: Arc<Self>, retention: Duration) {
        loop {
            if let Err(fault) = Runtime(self.clone()).sweep().await {
                tracing::warn!(%fault, "the sweep of old runs will be tried again");
            }
            tokio::time::sleep((retention / 24).clamp(Duration::from_secs(1), Duration::from_secs(3600)))
                .await;
        }
    }

    async fn sweep_trees(
        &self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<Purged, StoreError> {
        let mut purged = Purged::default();
        for &status in Status::ALL.iter().filter(|status| !status.is_live()) {
            let mut filter = RunFilter { status: Some(status), roots: true, ..oldest() };
            loop {
                let page = self.list(organization, &filter, TREES).await?;
                let old =
                    Vec::from_iter(page.iter().filter(|run| run.ended_at < Some(before)).map(|run| run.id));
                if !old.is_empty() {
                    purged += self.erase(organization, &old).await?;
                }
                match page.last().filter(|last| page.len() == TREES && last.created_at < before) {
                    Some(last) => filter.after = Some(last.id),
                    None => break,
                }
            }
        }
        Ok(purged)
    }

    /// A live run may yet take any event since it was created.
    async fn sweep_events(&self, organization: OrganizationId, before: Timestamp) -> Result<(), StoreError> {
        // Several, since ids come from hosts' clocks, and so are only nearly in order of creation.
        let first = self.list(organization, &RunFilter { live: true, ..oldest() }, TREES).await?;
        let before = first.iter().map(|run| run.created_at).fold(before, Ord::min);
        loop {
            let mut session = self.store.begin().await?;
            let deleted = session.forget_events(organization, before, ROWS).await?;
            session.commit().await?;
            if deleted < ROWS {
                return Ok(());
            }
        }
    }

    /// A run needs its own snapshot, and those of all the children that it could start.
    async fn sweep_snapshots(
        &self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<(), StoreError> {
        let mut unused = self.store.read().await?.old_snapshots(organization, before).await?;
        if unused.is_empty() {
            return Ok(());
        }
        let (mut pending, mut used) =
            (self.store.read().await?.snapshots_of_runs(organization).await?, BTreeSet::new());
        while let Some(digest) = pending.pop() {
            if used.insert(digest)
                && let Some(text) = self.store.snapshot(organization, digest).await?
                && let Body::Workflow { children, .. } = decode::<Snapshot>(&text)?.body
            {
                pending.extend(children.into_values());
            }
        }
        unused.retain(|digest| !used.contains(digest));
        for some in unused.chunks(SNAPSHOTS) {
            let mut session = self.store.begin().await?;
            session.forget_snapshots(organization, some, before).await?;
            session.commit().await?;
        }
        Ok(())
    }
}
