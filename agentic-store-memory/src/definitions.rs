//! Definitions, policy and snapshots.

use std::collections::HashSet;
use std::sync::Arc;

use agentic_core::definition::Definition;
use agentic_core::snapshot::Frozen;
use agentic_core::store::{Change, DefinitionFilter, DefinitionStore, Epochs, Referrer, StoreError, Tenant};
use agentic_core::trigger::StoredTrigger;
use agentic_core::{DefinitionId, Digest, OrganizationId, Timestamp};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::MemoryStore;

#[async_trait]
impl DefinitionStore for MemoryStore {
    async fn epochs(&self, organization: OrganizationId) -> Result<(Epochs, Timestamp), StoreError> {
        let epochs = self.tables.lock().await.tenants.get(&organization).map(|(tenant, _)| tenant.epochs);
        Ok((epochs.unwrap_or_default(), self.clock.now()))
    }

    async fn policy(&self, organization: OrganizationId) -> Result<(Value, i64), StoreError> {
        let tables = self.tables.lock().await;
        Ok(tables
            .tenants
            .get(&organization)
            .map_or((json!({}), 0), |(tenant, policy)| (policy.clone(), tenant.epochs.policy)))
    }

    async fn triggers(&self, organization: OrganizationId) -> Result<Vec<StoredTrigger>, StoreError> {
        Ok(self.tables.lock().await.triggers.get(&organization).cloned().unwrap_or_default())
    }

    async fn definitions(
        &self,
        organization: OrganizationId,
        filter: &DefinitionFilter,
    ) -> Result<Vec<Definition>, StoreError> {
        let tables = self.tables.lock().await;
        let all = tables.definitions.get(&organization).into_iter().flat_map(|all| all.values());
        let mut found: Vec<_> = all.filter(|definition| filter.matches(definition)).collect();
        found.sort_by_key(|definition| (definition.created_at, definition.id));
        Ok(found.into_iter().take(filter.limit.unwrap_or(usize::MAX)).cloned().collect())
    }

    async fn referrers(
        &self,
        organization: OrganizationId,
        targets: &[DefinitionId],
    ) -> Result<Vec<Referrer>, StoreError> {
        let (tables, targets) = (self.tables.lock().await, targets.iter().collect::<HashSet<_>>());
        let all = tables.definitions.get(&organization).into_iter().flat_map(|all| all.values());
        let links = all.flat_map(|it| {
            it.referenced_ids().iter().map(|&target| Referrer { target, id: it.id, active: it.is_active() })
        });
        Ok(links.filter(|link| targets.contains(&link.target)).collect())
    }

    async fn change(&self, organization: OrganizationId, change: &Change) -> Result<bool, StoreError> {
        let mut tables = self.tables.lock().await;
        let (tenant, policy) =
            tables.tenants.entry(organization).or_insert_with(|| (Tenant::default(), json!({})));
        if tenant.epochs != change.expected {
            return Ok(false);
        }
        *tenant = Tenant {
            epochs: change.next_epochs(),
            lane_limits: change.lane_limits().unwrap_or(tenant.lane_limits),
            listens: change.listens().map_or(tenant.listens.clone(), Arc::new),
        };
        change.policy.iter().for_each(|new| policy.clone_from(new));
        tables.triggers.extend(change.triggers.clone().map(|triggers| (organization, triggers)));
        change.chores.iter().for_each(|chore| tables.put_chore(chore.id, Some(chore.clone())));
        tables.undo.clear();
        let definitions = tables.definitions.entry(organization).or_default();
        definitions.extend(change.put.iter().map(|definition| (definition.id, definition.clone())));
        change.delete.iter().for_each(|id| drop(definitions.remove(id)));
        Ok(true)
    }

    async fn put_snapshots(
        &self,
        organization: OrganizationId,
        snapshots: &[Frozen],
    ) -> Result<(), StoreError> {
        let mut tables = self.tables.lock().await;
        for snapshot in snapshots {
            tables
                .snapshots
                .insert((organization, snapshot.digest), (snapshot.text.clone(), self.clock.now()));
            for shape in &snapshot.shapes {
                tables
                    .shapes
                    .entry((organization, shape.event_type.clone()))
                    .or_default()
                    .insert(shape.clone());
            }
        }
        Ok(())
    }

    async fn snapshot(
        &self,
        organization: OrganizationId,
        digest: Digest,
    ) -> Result<Option<Arc<str>>, StoreError> {
        Ok(self.tables.lock().await.snapshots.get(&(organization, digest)).map(|(text, _)| text.clone()))
    }
}
