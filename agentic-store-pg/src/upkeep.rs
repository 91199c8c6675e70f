//! Chores, usage and retention.

use agentic_core::chore::Chore;
use agentic_core::store::{StoreError, Upkeep};
use agentic_core::usage::{Grouping, Spent, UsageLine};
use agentic_core::{Digest, Money, OrganizationId, RunId, Timestamp};
use async_trait::async_trait;
use chrono::NaiveDate;
use uuid::Uuid;

use crate::columns::{Args, time};
use crate::connection::Connection;
use crate::session::{count, of};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Upkeep for Connection<'_> {
    async fn lock_chores(&mut self, now: Timestamp, limit: usize) -> Result<Vec<Chore>> {
        let sql = "SELECT document::text FROM agentic.chores WHERE due_at > '-infinity' AND due_at <= $1 ORDER BY due_at, id LIMIT $2 FOR UPDATE SKIP LOCKED";
        self.documents(sql, Args::new().one(time(now)).one(count(limit))).await
    }

    async fn usage(
        &mut self,
        organization: OrganizationId,
        (first, last): (NaiveDate, NaiveDate),
        by: &Grouping,
    ) -> Result<Vec<UsageLine>> {
        let args = of(organization).one(first).one(last);
        let (key, args) = match by {
            Grouping::Definition => ("definition", args),
            Grouping::Model => ("nullif(model, '')", args),
            Grouping::Day => ("to_char(day, 'YYYY-MM-DD')", args),
            Grouping::Label(key) => (
                "(SELECT value FROM agentic.tags WHERE run_id = usage.run_id AND key = nullif($4, ''))",
                args.one(key),
            ),
        };
        let sql = format!(
            "SELECT {key}, sum(cost)::bigint, sum(input_tokens)::bigint, sum(output_tokens)::bigint
             FROM agentic.usage WHERE organization_id = $1 AND day BETWEEN $2 AND $3 GROUP BY 1"
        );
        let line = |(key, cost, input, output): (_, i64, i64, i64)| {
            let [cost, input_tokens, output_tokens] = [cost, input, output].map(i64::cast_unsigned);
            UsageLine {
                key,
                spent: Spent { cost_cents: Money::microcents(cost), input_tokens, output_tokens },
            }
        };
        Ok(self.rows(&sql, args).await?.into_iter().map(line).collect())
    }

    async fn descendants(
        &mut self,
        organization: OrganizationId,
        roots: &[RunId],
    ) -> Result<Vec<(RunId, RunId)>> {
        let sql = "SELECT root_run_id, id FROM agentic.runs
            WHERE root_run_id = ANY ($2) AND parent_run_id IS NOT NULL AND (organization_id = $1) IS TRUE";
        let rows = self.rows(sql, of(organization).column(roots, |id| id.0)).await?;
        Ok(rows.into_iter().map(|(root, id)| (RunId(root), RunId(id))).collect())
    }

    async fn organizations(
        &mut self,
        after: Option<OrganizationId>,
        limit: usize,
    ) -> Result<Vec<OrganizationId>> {
        let sql = "SELECT to_json(id)::text FROM agentic.organizations WHERE id >= $1 AND id IS DISTINCT FROM $2 ORDER BY id LIMIT $3";
        let after = after.map(|id| id.0);
        self.documents(sql, Args::new().one(after.unwrap_or(Uuid::nil())).one(after).one(count(limit))).await
    }

    async fn forget_events(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
        limit: usize,
    ) -> Result<usize> {
        let sql = "WITH old AS (SELECT ctid AS place FROM agentic.events WHERE organization_id = $1 AND at < $2 AND document IS NULL
                                ORDER BY at, id LIMIT $3 FOR UPDATE SKIP LOCKED),
                gone AS (DELETE FROM agentic.events WHERE ctid = ANY (ARRAY(SELECT place FROM old)) RETURNING id, at, topics),
                unfiled AS (DELETE FROM agentic.event_topics AS t USING gone, unnest(gone.topics) AS filed(topic)
                            WHERE (t.organization_id, t.topic, t.at, t.event_id) = ($1, filed.topic, gone.at, gone.id))
            SELECT true FROM gone";
        self.execute(sql, of(organization).one(time(before)).one(count(limit))).await
    }

    async fn old_snapshots(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<Vec<Digest>> {
        let sql = "SELECT to_json(digest)::text FROM agentic.snapshots WHERE organization_id = $1 AND put_at < $2 ORDER BY digest";
        self.documents(sql, of(organization).one(time(before))).await
    }

    async fn snapshots_of_runs(&mut self, organization: OrganizationId) -> Result<Vec<Digest>> {
        let sql = "SELECT to_json(snapshot)::text FROM agentic.runs WHERE organization_id = $1 AND snapshot IS NOT NULL GROUP BY snapshot";
        self.documents(sql, of(organization)).await
    }

    async fn forget_snapshots(
        &mut self,
        organization: OrganizationId,
        digests: &[Digest],
        before: Timestamp,
    ) -> Result<()> {
        let sql =
            "DELETE FROM agentic.snapshots WHERE organization_id = $1 AND digest = ANY ($2) AND put_at < $3";
        self.execute(sql, of(organization).column(digests, |&it| String::from(it)).one(time(before)))
            .await
            .map(drop)
    }
}
