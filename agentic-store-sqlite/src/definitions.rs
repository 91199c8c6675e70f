//! Definitions, policy and snapshots.

use std::sync::Arc;

use agentic_core::definition::Definition;
use agentic_core::json::text;
use agentic_core::snapshot::Frozen;
use agentic_core::store::{
    Change, DefinitionFilter, DefinitionStore, Epochs, Referrer, Session, StoreError, decode,
};
use agentic_core::trigger::StoredTrigger;
use agentic_core::{DefinitionId, Digest, OrganizationId, Timestamp};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::{Connection, SqliteStore, args};

#[async_trait]
impl DefinitionStore for SqliteStore {
    async fn epochs(&self, organization: OrganizationId) -> Result<(Epochs, Timestamp), StoreError> {
        let tenant = Connection::read(self).await?.tenants(&[organization]).await?.remove(&organization);
        Ok((tenant.unwrap_or_default().epochs, self.clock.now()))
    }

    async fn policy(&self, organization: OrganizationId) -> Result<(Value, i64), StoreError> {
        let sql = "SELECT policy, policy_epoch FROM organizations WHERE id = ?";
        let row = Connection::read(self).await?.rows::<(String, i64)>(sql, args![organization]).await?.pop();
        row.map_or(Ok((json!({}), 0)), |(policy, epoch)| Ok((decode(&policy)?, epoch)))
    }

    async fn triggers(&self, organization: OrganizationId) -> Result<Vec<StoredTrigger>, StoreError> {
        let sql = "SELECT triggers FROM organizations WHERE id = ?";
        Ok(Connection::read(self).await?.documents(sql, args![organization]).await?.pop().unwrap_or_default())
    }

    async fn definitions(
        &self,
        organization: OrganizationId,
        filter: &DefinitionFilter,
    ) -> Result<Vec<Definition>, StoreError> {
        macro_rules! select {
            ($from:literal) => {
                concat!(
                    "SELECT document FROM ",
                    $from,
                    " AND organization_id = ?1
                     AND (?3 IS NULL OR name IN (SELECT value FROM json_each(?3)))
                     AND kind = coalesce(?4, kind) AND state = coalesce(?5, state) AND bound >= ?6
                     AND (created_at, id) > (coalesce(?7, -1), coalesce(?8, ''))
                     ORDER BY created_at, id LIMIT coalesce(?9, -1)"
                )
            };
        }
        let DefinitionFilter { ids, names, kind, state, bound, after, limit } = filter;
        let sql = match ids {
            Some(_) => {
                select!("(SELECT DISTINCT value FROM json_each(?2)) CROSS JOIN definitions WHERE id = value")
            }
            None => select!("definitions WHERE true"),
        };
        let (ids, names, (time, id)) = (ids.as_ref().map(text), names.as_ref().map(text), after.unzip());
        let arguments = args![organization, ids, names, *kind, *state, *bound, time, id, *limit];
        Connection::read(self).await?.documents(sql, arguments).await
    }

    async fn referrers(
        &self,
        organization: OrganizationId,
        targets: &[DefinitionId],
    ) -> Result<Vec<Referrer>, StoreError> {
        let sql = "SELECT json_object('target', target_id, 'id', id, 'active', json(iif(state = 'active', 'true', 'false')))
            FROM definition_links JOIN definitions USING (organization_id, id)
            WHERE organization_id = ? AND target_id IN (SELECT value FROM json_each(?))";
        Connection::read(self).await?.documents(sql, args![organization, text(targets)]).await
    }

    async fn change(&self, organization: OrganizationId, change: &Change) -> Result<bool, StoreError> {
        let mut writer = Connection::write(self).await?;
        writer.execute("INSERT OR IGNORE INTO organizations (id) VALUES (?)", args![organization]).await?;
        let sql = "UPDATE organizations
            SET definitions_epoch = ?, policy_epoch = ?, policy = coalesce(?, policy), lane_limits = coalesce(?, lane_limits),
                triggers = coalesce(?, triggers), listens = coalesce(?, listens)
            WHERE id = ? AND definitions_epoch = ? AND policy_epoch = ?";
        let (next, seen) = (change.next_epochs(), change.expected);
        let (policy, lanes) = (change.policy.as_ref().map(text), change.lane_limits().as_ref().map(text));
        if writer
            .execute(
                sql,
                args![
                    next.definitions,
                    next.policy,
                    policy,
                    lanes,
                    change.triggers.as_ref().map(text),
                    change.listens().as_ref().map(text),
                    organization,
                    seen.definitions,
                    seen.policy
                ],
            )
            .await?
            == 0
        {
            return Ok(false);
        }
        writer.put_chores(&change.chores).await?;
        for it in &change.put {
            let row = args![
                organization,
                it.id,
                it.kind,
                it.name,
                it.state(),
                it.binding().is_some(),
                it.created_at,
                text(it)
            ];
            writer.execute("INSERT OR REPLACE INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).await?;
            writer
                .execute(
                    "DELETE FROM definition_links WHERE organization_id = ? AND id = ?",
                    args![organization, it.id],
                )
                .await?;
            let sql = "INSERT INTO definition_links SELECT ?, value, ? FROM json_each(?)";
            writer.execute(sql, args![organization, it.id, text(it.referenced_ids())]).await?;
        }
        for &id in &change.delete {
            writer
                .execute(
                    "DELETE FROM definitions WHERE organization_id = ? AND id = ?",
                    args![organization, id],
                )
                .await?;
        }
        writer.finish().await.map(|()| true)
    }

    async fn put_snapshots(
        &self,
        organization: OrganizationId,
        snapshots: &[Frozen],
    ) -> Result<(), StoreError> {
        let mut writer = Connection::write(self).await?;
        for it in snapshots {
            writer
                .execute(
                    "INSERT INTO snapshots VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET put_at = excluded.put_at",
                    args![organization, it.digest, self.clock.now(), &*it.text],
                )
                .await?;
            for shape in &it.shapes {
                let row = args![organization, shape.event_type, text(shape)];
                writer.execute("INSERT OR IGNORE INTO event_shapes VALUES (?, ?, ?)", row).await?;
            }
        }
        writer.finish().await
    }

    async fn snapshot(
        &self,
        organization: OrganizationId,
        digest: Digest,
    ) -> Result<Option<Arc<str>>, StoreError> {
        let sql = "SELECT document FROM snapshots WHERE organization_id = ? AND digest = ?";
        let row =
            Connection::read(self).await?.rows::<(String,)>(sql, args![organization, digest]).await?.pop();
        Ok(row.map(|(text,)| text.into()))
    }
}
