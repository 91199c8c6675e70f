//! Definitions, policy and snapshots.

use std::sync::Arc;

use agentic_core::definition::Definition;
use agentic_core::json::{canonical, text};
use agentic_core::snapshot::Frozen;
use agentic_core::store::{
    Change, DefinitionFilter, DefinitionStore, Epochs, Referrer, Session, StoreError, Writes,
};
use agentic_core::trigger::StoredTrigger;
use agentic_core::{DefinitionId, Digest, OrganizationId, Timestamp, Word};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::PgStore;
use crate::columns::{Args, json, time};
use crate::connection::Connection;
use crate::session::count;

const DOCUMENT: &str = "json_build_object(
    'id', id, 'organization_id', organization_id, 'kind', kind, 'name', name, 'source_definition_id', source_definition_id,
    'managed', managed, 'draft_config', draft_config, 'created_at', created_at, 'updated_at', updated_at,
    'published', CASE WHEN state <> 'draft' THEN json_build_object(
        'config', published_config, 'at', published_at, 'enabled', state = 'active',
        'referenced_ids', ARRAY(SELECT target_id FROM agentic.definition_links AS l WHERE (l.organization_id, l.id) = (d.organization_id, d.id) ORDER BY 1),
        'binding', CASE WHEN capability_id IS NOT NULL THEN json_build_object('contract', capability_contract, 'active', capability_active) END
    ) END)::text";

#[async_trait]
impl DefinitionStore for PgStore {
    async fn epochs(&self, organization: OrganizationId) -> Result<(Epochs, Timestamp), StoreError> {
        let mut connection = Connection::begin(self).await?;
        let tenant = connection.tenants(&[organization]).await?.remove(&organization);
        Ok((tenant.unwrap_or_default().epochs, connection.now().await?))
    }

    async fn policy(&self, organization: OrganizationId) -> Result<(Value, i64), StoreError> {
        let sql =
            "SELECT json_build_array(policy, policy_epoch)::text FROM agentic.organizations WHERE id = $1";
        Ok(Connection::begin(self)
            .await?
            .documents(sql, Args::new().one(organization.0))
            .await?
            .pop()
            .unwrap_or((json!({}), 0)))
    }

    async fn triggers(&self, organization: OrganizationId) -> Result<Vec<StoredTrigger>, StoreError> {
        let sql = "SELECT triggers::text FROM agentic.organizations WHERE id = $1";
        Ok(Connection::begin(self)
            .await?
            .documents(sql, Args::new().one(organization.0))
            .await?
            .pop()
            .unwrap_or_default())
    }

    async fn definitions(
        &self,
        organization: OrganizationId,
        filter: &DefinitionFilter,
    ) -> Result<Vec<Definition>, StoreError> {
        let ids = if filter.ids.is_some() { "id = ANY ($2)" } else { "$2 IS NULL" };
        let names = if filter.names.is_some() { "name = ANY ($3) AND name <> ''" } else { "$3 IS NULL" };
        let after =
            if filter.after.is_some() { "(created_at, id) > ($7, $8)" } else { "$7 IS NULL AND $8 IS NULL" };
        // A lookup is sorted afterwards, or the planner would walk the index of ages to save the sort.
        let order = if filter.ids.is_some() || filter.names.is_some() {
            "OFFSET 0"
        } else {
            "AND created_at > '-infinity' ORDER BY created_at, id LIMIT $9"
        };
        let sql = format!(
            "SELECT {DOCUMENT} FROM (
                SELECT * FROM agentic.definitions WHERE organization_id = $1 AND {ids} AND {names} AND kind = coalesce($4, kind)
                AND state = coalesce($5, state) AND (NOT $6 OR capability_id IS NOT NULL) AND {after} {order}
             ) AS d ORDER BY created_at, id LIMIT $9"
        );
        let args = (Args::new().one(organization.0))
            .one(filter.ids.as_ref().map(|ids| ids.iter().map(|id| id.0).collect::<Vec<_>>()))
            .one(&filter.names)
            .one(filter.kind.map(Word::as_str))
            .one(filter.state.map(Word::as_str))
            .one(filter.bound)
            .one(filter.after.map(|(at, _)| time(at)))
            .one(filter.after.map(|(_, id)| id.0))
            .one(filter.limit.map(count));
        Connection::begin(self).await?.documents(&sql, args).await
    }

    async fn referrers(
        &self,
        organization: OrganizationId,
        targets: &[DefinitionId],
    ) -> Result<Vec<Referrer>, StoreError> {
        let sql = "SELECT json_build_object('target', target_id, 'id', id,
                'active', (SELECT state = 'active' FROM agentic.definitions AS d WHERE (d.organization_id, d.id) = (l.organization_id, l.id)))::text
            FROM agentic.definition_links AS l WHERE (organization_id = $1) IS TRUE AND target_id = ANY ($2) AND target_id <> id";
        Connection::begin(self)
            .await?
            .documents(sql, Args::new().one(organization.0).column(targets, |id| id.0))
            .await
    }

    async fn change(&self, organization: OrganizationId, change: &Change) -> Result<bool, StoreError> {
        let (mut writer, of) = (Connection::begin(self).await?, || Args::new().one(organization.0));
        writer
            .execute("INSERT INTO agentic.organizations (id) VALUES ($1) ON CONFLICT DO NOTHING", of())
            .await?;
        let sql = "UPDATE agentic.organizations
            SET definitions_epoch = $4, policy_epoch = $5, policy = coalesce($6::json, policy), lane_limits = coalesce($7::json, lane_limits),
                triggers = coalesce($8::json, triggers), listens = coalesce($9::json, listens)
            WHERE id = $1 AND definitions_epoch = $2 AND policy_epoch = $3 RETURNING true";
        let (seen, next) = (change.expected, change.next_epochs());
        let epochs = of().one(seen.definitions).one(seen.policy).one(next.definitions).one(next.policy);
        let terms = epochs.one(json(&change.policy)).one(json(&change.lane_limits()));
        if writer.execute(sql, terms.one(json(&change.triggers)).one(json(&change.listens()))).await? == 0 {
            return Ok(false);
        }
        writer.save(&Writes { chores: change.chores.clone(), ..Writes::default() }).await?;

        // An executor steps down before its successor steps up, since only one may be active at any instant.
        let mut rows: Vec<_> = change.put.iter().collect();
        let serves = |it: &Definition| it.binding().is_some_and(|binding| binding.active);
        rows.sort_by_key(|it| serves(it));
        let sql = "INSERT INTO agentic.definitions
            SELECT $1, * FROM unnest($2, $3, $4, $5, $6, $7, $8::json[], $9::json[], $10, $11, $12::json[], $13, $14, $15)
            ON CONFLICT (organization_id, id) DO UPDATE SET
                state = excluded.state, draft_config = excluded.draft_config, published_config = excluded.published_config,
                published_at = excluded.published_at, capability_id = excluded.capability_id, updated_at = excluded.updated_at,
                capability_contract = excluded.capability_contract, capability_active = excluded.capability_active";
        // What a trigger compares as text is canonical, so it reads the same whichever process wrote it.
        let args = (of().column(&rows, |it| it.id.0))
            .column(&rows, |it| it.kind.as_str())
            .column(&rows, |it| it.name.as_str())
            .column(&rows, |it| Some(it.source_definition_id?.0))
            .column(&rows, |it| it.managed)
            .column(&rows, |it| it.state().as_str())
            .column(&rows, |it| text(&it.draft_config))
            .column(&rows, |it| Some(canonical(it.published.as_ref()?.config.clone())))
            .column(&rows, |it| Some(time(it.published.as_ref()?.at)))
            .column(&rows, |it| Some(it.binding()?.contract.capability_id.as_str()))
            .column(&rows, |it| Some(canonical(json!(it.binding()?.contract))))
            .column(&rows, |it| serves(it))
            .column(&rows, |it| time(it.created_at))
            .column(&rows, |it| time(it.updated_at));
        writer.execute(sql, args).await?;

        let sql = "DELETE FROM agentic.definition_links WHERE organization_id = $1 AND id = ANY ($2)";
        writer.execute(sql, of().column(&rows, |it| it.id.0)).await?;
        let links: Vec<_> =
            rows.iter().flat_map(|it| it.referenced_ids().iter().map(|target| (target.0, it.id.0))).collect();
        let sql = "INSERT INTO agentic.definition_links (organization_id, target_id, id) SELECT $1, * FROM unnest($2, $3)";
        writer.execute(sql, of().column(&links, |it| it.0).column(&links, |it| it.1)).await?;
        let sql = "DELETE FROM agentic.definitions WHERE organization_id = $1 AND id = ANY ($2)";
        writer.execute(sql, of().column(&change.delete, |id| id.0)).await?;
        writer.finish().await.map(|()| true)
    }

    async fn put_snapshots(
        &self,
        organization: OrganizationId,
        snapshots: &[Frozen],
    ) -> Result<(), StoreError> {
        let sql = "WITH shapes AS (
                INSERT INTO agentic.event_shapes SELECT $1, * FROM unnest($6, $7, $8::json[]) ORDER BY 2, 3 ON CONFLICT DO NOTHING)
            INSERT INTO agentic.snapshots SELECT $1, *, coalesce($9, now()) FROM unnest($2, $3, $4, $5::json[]) ORDER BY 2
            ON CONFLICT (organization_id, digest, definition_id, kind) DO UPDATE SET put_at = excluded.put_at";
        let shapes = || snapshots.iter().flat_map(|it| &it.shapes);
        let args = (Args::new().one(organization.0))
            .column(snapshots, |it| String::from(it.digest))
            .column(snapshots, |it| it.definition_id.0)
            .column(snapshots, |it| it.kind.as_str())
            .column(snapshots, |it| &*it.text)
            .column(shapes(), |it| it.event_type.as_str())
            .column(shapes(), |it| String::from(Digest::of(text(it))))
            .column(shapes(), text)
            .one(self.manual_time().map(time));
        let mut writer = Connection::begin(self).await?;
        writer.execute(sql, args).await?;
        writer.finish().await
    }

    async fn snapshot(
        &self,
        organization: OrganizationId,
        digest: Digest,
    ) -> Result<Option<Arc<str>>, StoreError> {
        let sql = "SELECT document::text FROM agentic.snapshots WHERE organization_id = $1 AND digest = $2";
        let args = Args::new().one(organization.0).one(String::from(digest));
        Ok(Connection::begin(self)
            .await?
            .rows::<(String,)>(sql, args)
            .await?
            .pop()
            .map(|(text,)| text.into()))
    }
}
