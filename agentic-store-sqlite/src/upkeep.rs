//! Chores, usage and retention.

use agentic_core::chore::Chore;
use agentic_core::json::text;
use agentic_core::run::{Lifecycle, RunKey};
use agentic_core::store::{Session, Slot, SlotFilter, StoreError, Upkeep};
use agentic_core::usage::{Grouping, Spent, UsageLine};
use agentic_core::{Digest, Money, OrganizationId, RunId, Timestamp};
use async_trait::async_trait;
use chrono::NaiveDate;

use crate::{Connection, args};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Upkeep for Connection<'_> {
    async fn lock_chores(&mut self, now: Timestamp, limit: usize) -> Result<Vec<Chore>> {
        self.documents(
            "SELECT document FROM chores WHERE due_at <= ? ORDER BY due_at, id LIMIT ?",
            args![now, limit],
        )
        .await
    }

    async fn usage(
        &mut self,
        organization: OrganizationId,
        (first, last): (NaiveDate, NaiveDate),
        by: &Grouping,
    ) -> Result<Vec<UsageLine>> {
        let sql = "SELECT CASE ?4 WHEN 0 THEN definition WHEN 1 THEN nullif(model, '') WHEN 2 THEN day
                ELSE (SELECT value FROM tags WHERE tags.run_id = usage.run_id AND key = nullif(?5, '')) END,
                sum(cost), sum(input_tokens), sum(output_tokens)
            FROM usage WHERE organization_id = ?1 AND day BETWEEN ?2 AND ?3 GROUP BY 1";
        let (which, label) = match by {
            Grouping::Definition => (0u32, ""),
            Grouping::Model => (1, ""),
            Grouping::Day => (2, ""),
            Grouping::Label(key) => (3, key.as_str()),
        };
        let line = |(key, cost, input_tokens, output_tokens)| UsageLine {
            key,
            spent: Spent { cost_cents: Money::microcents(cost), input_tokens, output_tokens },
        };
        let rows =
            self.rows(sql, args![organization, first.to_string(), last.to_string(), which, label]).await?;
        Ok(rows.into_iter().map(line).collect())
    }

    async fn descendants(
        &mut self,
        organization: OrganizationId,
        roots: &[RunId],
    ) -> Result<Vec<(RunId, RunId)>> {
        let sql = "SELECT json_array(root_run_id, runs.id) FROM json_each(?) AS k
            CROSS JOIN runs INDEXED BY runs_by_tree ON organization_id = ? AND root_run_id = k.value AND runs.id <> root_run_id";
        self.documents(sql, args![text(roots), organization]).await
    }

    async fn organizations(
        &mut self,
        after: Option<OrganizationId>,
        limit: usize,
    ) -> Result<Vec<OrganizationId>> {
        let sql = "SELECT json_quote(id) FROM organizations WHERE id > coalesce(?, '') ORDER BY id LIMIT ?";
        self.documents(sql, args![after, limit]).await
    }

    async fn forget_events(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
        limit: usize,
    ) -> Result<usize> {
        let sql = "DELETE FROM events WHERE rowid IN (
            SELECT rowid FROM events WHERE organization_id = ? AND at < ? AND document IS NULL ORDER BY at, id LIMIT ?)";
        Ok(self.execute(sql, args![organization, before, limit]).await? as usize)
    }

    async fn old_snapshots(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<Vec<Digest>> {
        let sql = "SELECT json_quote(digest) FROM snapshots WHERE organization_id = ? AND put_at < ? ORDER BY digest";
        self.documents(sql, args![organization, before]).await
    }

    async fn snapshots_of_runs(&mut self, organization: OrganizationId) -> Result<Vec<Digest>> {
        let sql = "SELECT DISTINCT json_quote(snapshot) FROM runs WHERE organization_id = ? AND snapshot IS NOT NULL";
        self.documents(sql, args![organization]).await
    }

    async fn forget_snapshots(
        &mut self,
        organization: OrganizationId,
        digests: &[Digest],
        before: Timestamp,
    ) -> Result<()> {
        let sql = "DELETE FROM snapshots WHERE organization_id = ? AND digest IN (SELECT value FROM json_each(?)) AND put_at < ?";
        self.execute(sql, args![organization, text(digests), before]).await.map(drop)
    }
}

impl Connection<'_> {
    pub async fn put_chores(&mut self, chores: &[Chore]) -> Result<()> {
        for it in chores {
            self.execute("INSERT OR REPLACE INTO chores VALUES (?, ?, ?)", args![it.id, it.due_at, text(it)])
                .await?;
        }
        Ok(())
    }

    pub async fn erase(&mut self, key: RunKey, lifecycle: &Lifecycle) -> Result<()> {
        let (run, slot) =
            (self.runs(&[key]).await?.pop(), self.lock_slots(SlotFilter::Keys(&[key])).await?.pop());
        let Some((run, slot)) = run.zip(slot) else { return Ok(()) };
        let slot = Slot { lifecycle: lifecycle.clone(), ..slot };
        let run = slot.overlay(run.erased());
        let sql = "UPDATE runs SET snapshot = NULL, summary = ?, slot = ?, inserted = ? WHERE organization_id = ? AND id = ?";
        self.execute(sql, args![text(&run.summary()), text(&slot), text(&run), key.organization, key.id])
            .await?;
        for sql in [
            "DELETE FROM journal WHERE organization_id = ? AND run_id = ?",
            "DELETE FROM messages WHERE organization_id = ? AND run_id = ?",
            "DELETE FROM waits WHERE organization_id = ? AND run_id = ?",
            "DELETE FROM tags WHERE organization_id = ? AND run_id = ?",
            "DELETE FROM balances WHERE organization_id = ? AND account = ?",
        ] {
            self.execute(sql, args![key.organization, key.id]).await?;
        }
        Ok(())
    }
}
