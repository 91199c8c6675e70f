//! Runs, and everything that belongs to them. A transaction has the whole file, so it takes no other lock.

use std::collections::BTreeMap;

use agentic_core::event::{Event, Shape};
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::{Entry, Facts};
use agentic_core::json::text;
use agentic_core::policy::Ruling;
use agentic_core::run::{Lane, LifecycleRow, Run, RunKey, RunSummary, tags};
use agentic_core::store::{
    Backlog, Epochs, Insertion, LaneKey, Lock, RunFilter, Session, Slot, SlotFilter, Start, StoreError,
    Tenant, WaitFilter, Writes, decode, plan,
};
use agentic_core::usage::{Spend, Spent};
use agentic_core::wait::{Message, Wait};
use agentic_core::{Digest, Money, OrganizationId, Timestamp, Word};
use async_trait::async_trait;
use serde_json::json;
use uuid::Uuid;

use crate::connection::Cell;
use crate::{Connection, args};

type Result<T> = std::result::Result<T, StoreError>;

impl Connection<'_> {
    async fn whole_runs(&mut self, sql: &'static str, arguments: Vec<Cell>) -> Result<Vec<Run>> {
        let rows = self.rows::<(String, String)>(sql, arguments).await?;
        rows.iter().map(|(slot, inserted)| Ok(decode::<Slot>(slot)?.overlay(decode(inserted)?))).collect()
    }

    async fn save_slot(&mut self, slot: &Slot) -> Result<u64> {
        let sql = "UPDATE runs
            SET status = ?, due_at = ?, lease_token = ?, leased_until = ?, takeovers = ?, summary = json_patch(summary, ?), slot = ?
            WHERE organization_id = ? AND id = ?";
        let row = LifecycleRow::from(slot.lifecycle.clone());
        let summary = json!({
            "status": row.status, "waiting_on": row.waiting_on, "error_code": row.error_code, "partial_reason": row.partial_reason,
            "cost_cents": slot.cost_cents, "created_at": slot.created_at, "started_at": row.started_at, "ended_at": row.ended_at,
        });
        let Slot { key, due_at, lease_token, leased_until, takeovers, .. } = *slot;
        self.execute(
            sql,
            args![
                row.status,
                due_at,
                lease_token,
                leased_until,
                takeovers,
                text(&summary),
                text(slot),
                key.organization,
                key.id
            ],
        )
        .await
    }

    async fn append(&mut self, run: RunKey, entry: &Entry) -> Result<u64> {
        let row = args![run.organization, run.id, entry.position, entry.at, entry.record, entry.decision];
        self.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)", row).await
    }
}

#[async_trait]
impl Session for Connection<'_> {
    async fn now(&mut self) -> Result<Timestamp> {
        Ok(self.clock.now())
    }

    async fn tenants(
        &mut self,
        organizations: &[OrganizationId],
    ) -> Result<BTreeMap<OrganizationId, Tenant>> {
        let sql = "SELECT json_array(id, definitions_epoch, policy_epoch, json(lane_limits), json(listens))
            FROM organizations WHERE id IN (SELECT value FROM json_each(?))";
        let rows = self.documents(sql, args![text(organizations)]).await?.into_iter();
        Ok(rows
            .map(|(id, definitions, policy, lane_limits, listens)| {
                (id, Tenant { epochs: Epochs { definitions, policy }, lane_limits, listens })
            })
            .collect())
    }

    async fn runs(&mut self, keys: &[RunKey]) -> Result<Vec<Run>> {
        let sql = "SELECT slot, inserted FROM json_each(?) AS k
            CROSS JOIN runs ON organization_id = k.value ->> 'organization_id' AND runs.id = k.value ->> 'id'";
        self.whole_runs(sql, args![text(keys)]).await
    }

    async fn run_by_key(&mut self, organization: OrganizationId, key: Digest) -> Result<Option<Run>> {
        let sql = "SELECT slot, inserted FROM runs WHERE organization_id = ? AND idempotency_key = ?";
        Ok(self.whole_runs(sql, args![organization, key]).await?.pop())
    }

    async fn list_runs(
        &mut self,
        organization: OrganizationId,
        filter: &RunFilter,
        limit: usize,
    ) -> Result<Vec<RunSummary>> {
        self.list(organization, filter, limit).await
    }

    async fn journals(&mut self, from: &[(RunKey, u32)]) -> Result<Vec<Vec<Entry>>> {
        let sql = "SELECT k.key, position, at, record, decision FROM json_each(?) AS k
            CROSS JOIN journal ON organization_id = k.value ->> '$[0].organization_id' AND run_id = k.value ->> '$[0].id'
              AND position >= k.value ->> 1
            ORDER BY position";
        let mut journals = vec![Vec::new(); from.len()];
        for (which, position, at, record, decision) in
            self.rows::<(u32, _, _, Option<_>, Option<_>)>(sql, args![text(from)]).await?
        {
            let (at, record, decision) = (Timestamp::from_micros(at), record.map(Facts), decision.map(Facts));
            journals[which as usize].push(Entry { position, at, record, decision });
        }
        Ok(journals)
    }

    async fn messages(&mut self, after: &[(RunKey, u32)]) -> Result<Vec<Vec<Message>>> {
        let sql = "SELECT document FROM messages WHERE organization_id = ? AND run_id = ? AND number > ? ORDER BY number";
        let mut unread = Vec::new();
        for &(run, after) in after {
            unread.push(self.documents(sql, args![run.organization, run.id, after]).await?);
        }
        Ok(unread)
    }

    async fn waits(&mut self, organization: OrganizationId, filter: WaitFilter<'_>) -> Result<Vec<Wait>> {
        macro_rules! waits {
            ($index:literal, $rest:literal) => {
                concat!("SELECT document FROM waits ", $index, " WHERE organization_id = ? AND ", $rest)
            };
        }
        let (sql, arguments) = match filter {
            WaitFilter::Id(id) => (waits!("", "id = ?"), args![organization, id]),
            WaitFilter::Runs(runs) => (
                waits!("INDEXED BY waits_by_run", "run_id IN (SELECT value FROM json_each(?)) ORDER BY id"),
                args![organization, text(runs)],
            ),
            WaitFilter::Topics(topics) => (
                waits!("INDEXED BY waits_open", "open AND topic IN (SELECT value FROM json_each(?)) ORDER BY id"),
                args![organization, text(topics)],
            ),
            WaitFilter::Inbox { now, tree, after, limit } => (
                waits!(
                    "INDEXED BY waits_open",
                    "open AND topic IS NULL AND id > coalesce(?, '') AND expires_at >= ? AND root_run_id = coalesce(?, root_run_id)
                     ORDER BY id LIMIT ?"
                ),
                args![organization, after, now, tree, limit],
            ),
        };
        self.documents(sql, arguments).await
    }

    async fn balances(&mut self, organization: OrganizationId, accounts: &[Account]) -> Result<Vec<Balance>> {
        let sql = "SELECT coalesce(spent, 0), coalesce(reserved, 0) FROM json_each(?) AS k
            LEFT JOIN balances ON organization_id = ? AND account = k.value ORDER BY k.key";
        let keys: Vec<_> = accounts.iter().map(Account::to_string).collect();
        let rows = self.rows(sql, args![text(&keys), organization]).await?.into_iter();
        Ok(rows
            .map(|(spent, reserved)| Balance {
                spent: Money::microcents(spent),
                reserved: Money::microcents(reserved),
            })
            .collect())
    }

    async fn rulings(
        &mut self,
        organization: OrganizationId,
        before: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Ruling>> {
        let sql =
            "SELECT document FROM rulings WHERE organization_id = ? AND id < ? ORDER BY id DESC LIMIT ?";
        self.documents(sql, args![organization, before.unwrap_or(Uuid::max()), limit]).await
    }

    async fn shapes(&mut self, organization: OrganizationId, event_type: &str) -> Result<Vec<Shape>> {
        self.documents(
            "SELECT document FROM event_shapes WHERE organization_id = ? AND event_type = ?",
            args![organization, event_type],
        )
        .await
    }

    async fn filed_events(
        &mut self,
        organization: OrganizationId,
        topic: Digest,
        since: Timestamp,
        limit: usize,
    ) -> Result<Vec<String>> {
        let sql = "SELECT json_quote(event_id) FROM event_topics WHERE organization_id = ? AND topic = ? AND at >= ? ORDER BY at, event_id LIMIT ?";
        self.documents(sql, args![organization, topic, since, limit]).await
    }

    async fn undelivered_events(&mut self, limit: usize) -> Result<Vec<Event>> {
        self.documents(
            "SELECT document FROM events WHERE document IS NOT NULL ORDER BY at, organization_id, id LIMIT ?",
            args![limit],
        )
        .await
    }

    async fn backlog(&mut self, tree: Option<RunKey>) -> Result<Backlog> {
        macro_rules! backlog {
            ($scope:literal) => {
                concat!(
                    "SELECT (SELECT min(leased_until) FROM runs WHERE leased_until IS NOT NULL AND ", $scope, "),
                     (SELECT min(due_at) FROM runs WHERE due_at IS NOT NULL AND leased_until IS NULL AND ", $scope, "),
                     (SELECT json_group_array(json_object('organization_id', organization_id, 'id', id)) FROM runs INDEXED BY runs_leased
                      WHERE leased_until IS NOT NULL AND due_at IS NOT NULL AND ", $scope, "),
                     EXISTS (SELECT 1 FROM events WHERE document IS NOT NULL), (SELECT min(due_at) FROM chores)"
                )
            };
        }
        let (sql, arguments) = match tree {
            Some(root) => {
                (backlog!("organization_id = ?1 AND root_run_id = ?2"), args![root.organization, root.id])
            }
            None => (backlog!("true"), args![]),
        };
        let row = self
            .rows::<(Option<i64>, Option<i64>, String, bool, Option<i64>)>(sql, arguments)
            .await?
            .pop()
            .unwrap_or_default();
        let (next_expiry, next_due) = (row.0.map(Timestamp::from_micros), row.1.map(Timestamp::from_micros));
        Ok(Backlog {
            next_expiry,
            next_due,
            next_chore: row.4.filter(|_| tree.is_none()).map(Timestamp::from_micros),
            nudged: decode(&row.2)?,
            undelivered: row.3,
            now: self.clock.now(),
        })
    }

    async fn due_lanes(
        &mut self,
        now: Timestamp,
        after: Option<LaneKey>,
        limit: usize,
    ) -> Result<Vec<LaneKey>> {
        let sql = "SELECT json_array(organization_id, due_at) FROM runs INDEXED BY runs_by_lane
            WHERE due_at IS NOT NULL AND leased_until IS NULL AND lane = ? AND organization_id > coalesce(?, '')
            ORDER BY organization_id, due_at LIMIT 1";
        let mut lanes = Vec::new();
        for &lane in Lane::ALL.iter().filter(|&&lane| after.is_none_or(|after| after.lane <= lane)) {
            let mut last = after.filter(|after| after.lane == lane).map(|after| after.organization_id);
            while lanes.len() < limit
                && let Some((organization_id, due)) =
                    self.documents::<(_, i64)>(sql, args![lane, last]).await?.pop()
            {
                last = Some(organization_id);
                lanes.extend((due <= now.micros()).then_some(LaneKey { lane, organization_id }));
            }
        }
        Ok(lanes)
    }

    async fn leases(&mut self, lane: LaneKey) -> Result<u32> {
        let sql = "SELECT count(*) FROM runs INDEXED BY runs_leased WHERE leased_until IS NOT NULL AND lane = ? AND organization_id = ?";
        Ok(self
            .rows::<(u32,)>(sql, args![lane.lane, lane.organization_id])
            .await?
            .pop()
            .unwrap_or_default()
            .0)
    }

    async fn lock(&mut self, _: &[Lock]) -> Result<()> {
        Ok(())
    }

    async fn lock_slots(&mut self, filter: SlotFilter<'_>) -> Result<Vec<Slot>> {
        match filter {
            SlotFilter::Keys(keys) => {
                let sql = "SELECT slot FROM json_each(?) AS k
                    CROSS JOIN runs ON organization_id = k.value ->> 'organization_id' AND runs.id = k.value ->> 'id'";
                self.documents(sql, args![text(keys)]).await
            }
            SlotFilter::Token(token) => {
                let sql = "SELECT slot FROM runs INDEXED BY runs_leased WHERE leased_until IS NOT NULL AND lease_token = ?";
                self.documents(sql, args![token]).await
            }
            SlotFilter::Expired { now, limit, tree } => {
                let sql = "SELECT slot FROM runs INDEXED BY runs_leased
                    WHERE leased_until <= ? AND root_run_id = coalesce(?, root_run_id) ORDER BY takeovers, id LIMIT ?";
                self.documents(sql, args![now, tree.map(|root| root.id), limit]).await
            }
            SlotFilter::Due { now, quotas, tree } => {
                let sql = "SELECT slot FROM runs INDEXED BY runs_by_lane
                    WHERE leased_until IS NULL AND lane = ? AND organization_id = ? AND due_at <= ? AND root_run_id = coalesce(?, root_run_id)
                    ORDER BY due_at, id LIMIT ?";
                let mut due = Vec::new();
                for &(lane, quota) in quotas {
                    due.extend(
                        self.documents::<Slot>(
                            sql,
                            args![lane.lane, lane.organization_id, now, tree.map(|root| root.id), quota],
                        )
                        .await?,
                    );
                }
                Ok(due)
            }
        }
    }

    async fn insert_runs(&mut self, starts: &[&Start], now: Timestamp) -> Result<Vec<Insertion>> {
        let sql = "INSERT INTO runs (organization_id, id, root_run_id, idempotency_key, lane, summary, inserted, snapshot)
            SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?10 FROM organizations
            WHERE id = ?1 AND definitions_epoch = coalesce(?8, definitions_epoch) AND policy_epoch = coalesce(?9, policy_epoch)
            ON CONFLICT DO NOTHING";
        let mut insertions = Vec::new();
        for start in starts {
            let (run, (definitions, policy)) =
                (&start.run, start.epochs.map(|it| (it.definitions, it.policy)).unzip());
            let row = args![
                run.organization_id,
                run.id,
                run.root_run_id(),
                run.idempotency_key,
                run.lane,
                text(&run.summary()),
                text(run),
                definitions,
                policy,
                run.snapshot
            ];
            if self.execute(sql, row).await? == 0 {
                insertions.push(Insertion::Refused);
                continue;
            }
            for (key, value) in tags(&run.labels, run.conversation_id) {
                self.execute(
                    "INSERT INTO tags VALUES (?, ?, ?, ?)",
                    args![run.organization_id, run.id, key, value],
                )
                .await?;
            }
            let (slot, entry) = plan::new_rows(start, now);
            self.save_slot(&slot).await?;
            if let Some(entry) = entry {
                self.append(slot.key, &entry).await?;
            }
            insertions.push(Insertion::Inserted);
        }
        Ok(insertions)
    }

    async fn insert_event(&mut self, event: &Event) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO events (organization_id, id, at, document) VALUES (?, ?, ?, ?)";
        Ok(self.execute(sql, args![event.organization_id, event.id, event.at, text(event)]).await? == 1)
    }

    async fn save(&mut self, writes: &Writes) -> Result<()> {
        for slot in &writes.slots {
            self.save_slot(slot).await?;
        }
        for (run, entry) in &writes.entries {
            self.append(*run, entry).await?;
        }
        for (run, number, message) in &writes.messages {
            self.execute(
                "INSERT INTO messages VALUES (?, ?, ?, ?)",
                args![run.organization, run.id, *number, text(message)],
            )
            .await?;
        }
        for it in writes.waits.values() {
            let row = args![
                it.organization_id,
                it.id,
                it.run_id,
                it.root_run_id,
                it.request.topic(),
                it.closed.is_none(),
                it.expires_at,
                text(it)
            ];
            self.execute("INSERT OR REPLACE INTO waits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).await?;
        }
        for (&(organization, account), it) in &writes.balances {
            self.execute(
                "INSERT OR REPLACE INTO balances VALUES (?, ?, ?, ?)",
                args![organization, account, it.spent, it.reserved],
            )
            .await?;
        }
        for (event, topics) in &writes.delivered {
            self.execute(
                "UPDATE events SET document = NULL WHERE organization_id = ? AND id = ?",
                args![event.organization_id, event.id],
            )
            .await?;
            let row = args![event.organization_id, event.at, event.id, text(topics)];
            self.execute("INSERT INTO event_topics SELECT ?, value, ?, ? FROM json_each(?)", row).await?;
        }
        for it in &writes.rulings {
            self.execute("INSERT INTO rulings VALUES (?, ?, ?)", args![it.organization_id, it.id, text(it)])
                .await?;
        }
        for (run, Spend { day, definition, model, spent }) in &writes.spends {
            let sql = "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET cost = cost + excluded.cost,
                input_tokens = input_tokens + excluded.input_tokens, output_tokens = output_tokens + excluded.output_tokens";
            let Spent { cost_cents, input_tokens, output_tokens } = *spent;
            self.execute(
                sql,
                args![
                    run.organization,
                    day.to_string(),
                    run.id,
                    *model,
                    *definition,
                    cost_cents,
                    input_tokens,
                    output_tokens
                ],
            )
            .await?;
        }
        self.put_chores(&writes.chores).await?;
        for &id in &writes.done {
            self.execute("DELETE FROM chores WHERE id = ?", args![id]).await?;
        }
        for (run, ending) in &writes.erased {
            self.erase(*run, ending).await?;
        }
        Ok(())
    }

    async fn commit(&mut self) -> Result<()> {
        self.finish().await
    }
}
