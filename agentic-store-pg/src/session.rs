//! The locks and reads of runs and everything that belongs to them.
//!
//! `(organization_id = $1) IS TRUE` checks the tenant where a lookup is by something else. It hides
//! the test from the planner, which on an empty table might follow the primary key instead.

use std::collections::BTreeMap;

use agentic_core::event::{Event, Shape};
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::{Entry, Facts};
use agentic_core::json::text;
use agentic_core::policy::Ruling;
use agentic_core::run::{Run, RunKey, RunSummary};
use agentic_core::store::{
    Backlog, Epochs, Insertion, LaneKey, Lock, RunFilter, Session, Slot, SlotFilter, Start, StoreError,
    Tenant, WaitFilter, Writes, decode,
};
use agentic_core::wait::{Message, Wait};
use agentic_core::{Digest, Money, OrganizationId, Timestamp, Word};
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use uuid::Uuid;

use crate::chain::Chain;
use crate::columns::{Args, insertions, time, words};
use crate::connection::{Connection, fault};

type Result<T> = std::result::Result<T, StoreError>;

const SLOT: &str = "SELECT xmin AS version, organization_id, id, parent_run_id, lane, created_at, cost_cents, due_at, stall, lease_token, leased_until,
    takeovers, messages, must_read, status, waiting_on, waiting_ref_id, waiting_expires_at, result, error, cancellation, segment_index,
    resumed_from_wait, started_at, ended_at FROM agentic.runs";

const SCHEDULED: &str = "due_at IS NOT NULL AND leased_until IS NULL";

pub(crate) fn of(organization: OrganizationId) -> Args {
    Args::new().one(organization.0)
}

pub(crate) fn count(limit: usize) -> i64 {
    limit.try_into().unwrap_or(i64::MAX)
}

impl Connection<'_> {
    pub async fn run_steps(&mut self, chain: Chain) -> Result<()> {
        if !chain.is_empty() {
            self.run_chain(chain, "'{}'::integer[]").await.map_err(fault)?;
        }
        Ok(())
    }
}

#[async_trait]
impl Session for Connection<'_> {
    async fn now(&mut self) -> Result<Timestamp> {
        match self.store.manual_time() {
            Some(now) => Ok(now),
            None => Ok(self
                .rows::<(DateTime<Utc>,)>("SELECT clock_timestamp()", Args::new())
                .await?
                .pop()
                .unwrap_or_default()
                .0
                .into()),
        }
    }

    async fn tenants(
        &mut self,
        organizations: &[OrganizationId],
    ) -> Result<BTreeMap<OrganizationId, Tenant>> {
        let sql = "SELECT json_build_array(id, definitions_epoch, policy_epoch, lane_limits, listens)::text FROM agentic.organizations WHERE id = ANY ($1)";
        let rows = self.documents(sql, Args::new().column(organizations, |id| id.0)).await?.into_iter();
        let tenant = |(id, definitions, policy, lane_limits, listens)| {
            let tenant = Tenant { epochs: Epochs { definitions, policy }, lane_limits, listens };
            self.store.memo.lock().tenants.put(id, tenant.clone());
            (id, tenant)
        };
        Ok(rows.map(tenant).collect())
    }

    async fn runs(&mut self, keys: &[RunKey]) -> Result<Vec<Run>> {
        let sql = "SELECT to_json(r)::text FROM unnest($1, $2) AS k(organization_id, id) JOIN agentic.runs AS r USING (organization_id, id)";
        self.documents(sql, Args::new().keys(keys.iter().copied())).await
    }

    async fn run_by_key(&mut self, organization: OrganizationId, key: Digest) -> Result<Option<Run>> {
        let sql = "SELECT to_json(r)::text FROM agentic.runs AS r
            WHERE left(idempotency_key, 32)::uuid = left($2, 32)::uuid AND idempotency_key <> ''
            AND (organization_id = $1 AND idempotency_key = $2) IS TRUE";
        Ok(self.documents(sql, of(organization).one(String::from(key))).await?.pop())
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
        let sql = "SELECT k.which, j.position, j.at, j.record, j.decision
            FROM unnest($1, $2, $3) WITH ORDINALITY AS k(organization_id, id, first, which) JOIN agentic.runs USING (organization_id, id),
            LATERAL (SELECT * FROM agentic.journal WHERE run_id = k.id AND position >= k.first OFFSET 0) AS j ORDER BY j.position";
        let args = Args::new().keys(from.iter().map(|it| it.0)).column(from, |it| it.1.cast_signed());
        let mut journals = vec![Vec::new(); from.len()];
        for (which, position, at, record, decision) in
            self.rows::<(i64, i32, DateTime<Utc>, Option<_>, Option<_>)>(sql, args).await?
        {
            let (position, at) = (position.cast_unsigned(), at.into());
            journals[which as usize - 1].push(Entry {
                position,
                at,
                record: record.map(Facts),
                decision: decision.map(Facts),
            });
        }
        Ok(journals)
    }

    async fn messages(&mut self, after: &[(RunKey, u32)]) -> Result<Vec<Vec<Message>>> {
        let sql = "SELECT k.which, m.document
            FROM unnest($1, $2, $3) WITH ORDINALITY AS k(organization_id, id, read, which) JOIN agentic.runs USING (organization_id, id),
            LATERAL (SELECT * FROM agentic.messages WHERE run_id = k.id AND number > k.read OFFSET 0) AS m ORDER BY m.number";
        let args = Args::new().keys(after.iter().map(|it| it.0)).column(after, |it| it.1.cast_signed());
        let mut unread = vec![Vec::new(); after.len()];
        for (which, document) in self.rows::<(i64, String)>(sql, args).await? {
            unread[which as usize - 1].push(decode(&document)?);
        }
        Ok(unread)
    }

    async fn waits(&mut self, organization: OrganizationId, filter: WaitFilter<'_>) -> Result<Vec<Wait>> {
        let by = |key| {
            format!(
                "SELECT document::text FROM agentic.waits WHERE (organization_id = $1) IS TRUE AND {key} = ANY ($2) ORDER BY id"
            )
        };
        let direct =
            |rest| format!("SELECT document::text FROM agentic.waits WHERE organization_id = $1 AND {rest}");
        let (sql, args) = match filter {
            WaitFilter::Id(id) => (direct("id = $2"), of(organization).one(id.0)),
            WaitFilter::Runs(runs) => (by("run_id"), of(organization).column(runs, |id| id.0)),
            WaitFilter::Topics(topics) => (
                by("open AND topic IS NOT NULL AND topic"),
                of(organization).column(topics, |&it| String::from(it)),
            ),
            WaitFilter::Inbox { now, tree, after, limit } => (
                direct(
                    "open AND topic IS NULL AND id > $2 AND expires_at >= $3 AND root_run_id = coalesce($4, root_run_id) ORDER BY id LIMIT $5",
                ),
                of(organization)
                    .one(after.map_or(Uuid::nil(), |id| id.0))
                    .one(time(now))
                    .one(tree.map(|id| id.0))
                    .one(count(limit)),
            ),
        };
        self.documents(&sql, args).await
    }

    async fn balances(&mut self, organization: OrganizationId, accounts: &[Account]) -> Result<Vec<Balance>> {
        let sql = "SELECT coalesce(spent, 0), coalesce(reserved, 0) FROM unnest($2) WITH ORDINALITY AS k(name, which)
            LEFT JOIN LATERAL (SELECT * FROM agentic.balances WHERE organization_id = $1 AND account = k.name OFFSET 0) AS b ON true ORDER BY which";
        let money = |amount: i64| Money::microcents(amount.cast_unsigned());
        let rows = self.rows(sql, of(organization).column(accounts, Account::to_string)).await?.into_iter();
        let balance = |(&account, (spent, reserved))| {
            let balance = Balance { spent: money(spent), reserved: money(reserved) };
            self.store.memo.lock().balances.put((organization, account), balance);
            balance
        };
        Ok(accounts.iter().zip(rows).map(balance).collect())
    }

    async fn rulings(
        &mut self,
        organization: OrganizationId,
        before: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Ruling>> {
        let sql = "SELECT document::text FROM agentic.rulings WHERE organization_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3";
        self.documents(sql, of(organization).one(before.unwrap_or(Uuid::max())).one(count(limit))).await
    }

    async fn shapes(&mut self, organization: OrganizationId, event_type: &str) -> Result<Vec<Shape>> {
        let sql =
            "SELECT document::text FROM agentic.event_shapes WHERE organization_id = $1 AND event_type = $2";
        let shapes = self.documents(sql, of(organization).one(event_type)).await?;
        self.store.memo.lock().shapes.put((organization, event_type.to_owned()), shapes.clone());
        Ok(shapes)
    }

    async fn filed_events(
        &mut self,
        organization: OrganizationId,
        topic: Digest,
        since: Timestamp,
        limit: usize,
    ) -> Result<Vec<String>> {
        let sql = "SELECT to_json(event_id)::text FROM agentic.event_topics
            WHERE organization_id = $1 AND topic = $2 AND at >= $3 ORDER BY at, event_id LIMIT $4";
        self.documents(sql, of(organization).one(String::from(topic)).one(time(since)).one(count(limit)))
            .await
    }

    async fn undelivered_events(&mut self, limit: usize) -> Result<Vec<Event>> {
        let sql = "SELECT document::text FROM agentic.events WHERE document IS NOT NULL ORDER BY at, organization_id, id LIMIT $1";
        self.documents(sql, Args::new().one(count(limit))).await
    }

    async fn backlog(&mut self, tree: Option<RunKey>) -> Result<Backlog> {
        let args = Args::new().one(self.store.manual_time().map(time));
        let (runs, args) = match tree {
            None => ("agentic.runs", args),
            Some(root) => (
                "((SELECT * FROM agentic.runs WHERE organization_id = $2 AND id = $3 OFFSET 0) UNION ALL
                  (SELECT * FROM agentic.runs WHERE (organization_id = $2) IS TRUE AND root_run_id = $3 AND parent_run_id IS NOT NULL OFFSET 0)) AS tree",
                args.one(root.organization.0).one(root.id.0),
            ),
        };
        let of_all = tree.is_none();
        let sql = format!(
            "SELECT json_build_object(
                'next_expiry', min(leased_until),
                'nudged', coalesce(json_agg(json_build_object('organization_id', organization_id, 'id', id)) FILTER (WHERE due_at IS NOT NULL), '[]'),
                'next_due', (SELECT min(due_at) FROM {runs} WHERE {SCHEDULED}),
                'undelivered', EXISTS (SELECT FROM agentic.events WHERE document IS NOT NULL),
                'next_chore', (SELECT min(due_at) FROM agentic.chores WHERE due_at > '-infinity' AND {of_all}),
                'now', coalesce($1, clock_timestamp()))::text
             FROM {runs} WHERE leased_until IS NOT NULL"
        );
        self.documents(&sql, args)
            .await?
            .pop()
            .ok_or_else(|| StoreError::Unreadable("an aggregate gave no row".into()))
    }

    async fn due_lanes(
        &mut self,
        now: Timestamp,
        after: Option<LaneKey>,
        limit: usize,
    ) -> Result<Vec<LaneKey>> {
        const FEW: usize = 200;
        // It hops from the head of one lane to the head of the next, and stops once it has enough.
        let head = |past| {
            format!(
                "SELECT lane, organization_id, due_at FROM agentic.runs WHERE {SCHEDULED} {past} ORDER BY lane, organization_id, due_at LIMIT 1"
            )
        };
        let past = if after.is_some() { "AND (lane, organization_id) > ($3::agentic.lane, $4)" } else { "" };
        let first = head(past);
        let next = head("AND (lane, organization_id) > (heads.lane, heads.organization_id)");
        // That passes every lane with a parked run, so while few runs are due, their lanes are read off them instead.
        let sql = format!(
            "WITH RECURSIVE heads AS (({first}) UNION ALL SELECT next.* FROM heads, LATERAL ({next}) AS next),
             due AS (SELECT lane, organization_id FROM agentic.runs WHERE {SCHEDULED} AND due_at <= $1 ORDER BY due_at LIMIT {FEW})
             SELECT to_json(lanes)::text FROM (
                 (SELECT DISTINCT * FROM due WHERE (SELECT count(*) FROM due) < {FEW} {past} ORDER BY 1, 2)
                 UNION ALL SELECT lane, organization_id FROM heads WHERE (SELECT count(*) FROM due) = {FEW} AND due_at <= $1
             ) AS lanes LIMIT $2"
        );
        let args = Args::new().one(time(now)).one(count(limit));
        self.documents(
            &sql,
            after.into_iter().fold(args, |args, it| args.one(it.lane.as_str()).one(it.organization_id.0)),
        )
        .await
    }

    async fn leases(&mut self, lane: LaneKey) -> Result<u32> {
        let sql = "SELECT count(*) FILTER (WHERE organization_id = $1 AND lane = $2::agentic.lane)::text FROM agentic.runs WHERE leased_until IS NOT NULL";
        Ok(self
            .documents(sql, of(lane.organization_id).one(lane.lane.as_str()))
            .await?
            .pop()
            .unwrap_or_default())
    }

    async fn lock(&mut self, locks: &[Lock]) -> Result<()> {
        let mut chain = self.store.chain();
        chain.lock(locks);
        self.run_steps(chain).await
    }

    async fn lock_slots(&mut self, filter: SlotFilter<'_>) -> Result<Vec<Slot>> {
        let (from, args) = match filter {
            SlotFilter::Keys(keys) => (
                format!("unnest($1, $2) AS k(owner, run), LATERAL ({SLOT} WHERE organization_id = k.owner AND id = k.run FOR NO KEY UPDATE)"),
                Args::new().keys(keys.iter().copied()),
            ),
            SlotFilter::Token(token) => {
                (format!("({SLOT} WHERE leased_until IS NOT NULL AND lease_token = $1 FOR NO KEY UPDATE)"), Args::new().one(token.0))
            }
            SlotFilter::Expired { now, limit, tree } => (
                format!(
                    "({SLOT} WHERE leased_until IS NOT NULL AND leased_until <= $1 AND root_run_id = coalesce($2, root_run_id)
                      ORDER BY takeovers, id LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED)"
                ),
                Args::new().one(time(now)).one(tree.map(|root| root.id.0)).one(count(limit)),
            ),
            SlotFilter::Due { now, quotas, tree } => (
                format!(
                    "unnest($1, $2::agentic.lane[], $3) AS q(owner, which, quota), LATERAL (
                        {SLOT} WHERE {SCHEDULED} AND lane = q.which AND organization_id = q.owner AND due_at <= $4 AND root_run_id = coalesce($5, root_run_id)
                        ORDER BY due_at, id LIMIT q.quota FOR NO KEY UPDATE SKIP LOCKED)"
                ),
                (Args::new().column(quotas, |(key, _)| key.organization_id.0))
                    .column(quotas, |(key, _)| key.lane.as_str())
                    .column(quotas, |&(_, quota)| count(quota))
                    .one(time(now))
                    .one(tree.map(|root| root.id.0)),
            ),
        };
        let sql = format!("SELECT to_json(slot)::text, version::text::bigint FROM {from} AS slot");
        let slot = |(document, version): (String, i64)| {
            let slot: Slot = decode(&document)?;
            self.store.memo.lock().note_slot(slot.clone(), version as u32);
            Ok(slot)
        };
        self.rows(&sql, args).await?.into_iter().map(slot).collect()
    }

    async fn insert_runs(&mut self, starts: &[&Start], now: Timestamp) -> Result<Vec<Insertion>> {
        if self.is_joined() {
            self.store.hints.send_on_commit(self).await?;
        }
        let mut chain = self.store.chain();
        let insert = chain.call("insert_runs(", |args| args.one(time(now)).starts(starts));
        let insertions =
            insertions(self.run_chain(chain, &insert).await.map_err(fault)?.2.unwrap_or_default());
        let held = starts
            .iter()
            .zip(&insertions)
            .filter(|(start, it)| start.lease.is_some() && **it == Insertion::Inserted);
        self.written.slots.extend(held.map(|(start, _)| Slot::inserted(start, now)));
        Ok(insertions)
    }

    async fn insert_event(&mut self, event: &Event) -> Result<bool> {
        if self.is_joined() {
            self.store.hints.send_on_commit(self).await?;
        }
        let sql = "INSERT INTO agentic.events (organization_id, id, at, document) VALUES ($1, $2, $3, $4::json) ON CONFLICT DO NOTHING RETURNING true";
        Ok(self
            .execute(sql, of(event.organization_id).one(&event.id).one(time(event.at)).one(text(event)))
            .await?
            == 1)
    }

    async fn save(&mut self, writes: &Writes) -> Result<()> {
        let mut chain = self.store.chain();
        chain.over(&writes.delivered, "mark_delivered(", |args, events| {
            args.column(events, |(it, _)| it.organization_id.0)
                .column(events, |(it, _)| it.id.as_str())
                .column(events, |(_, topics)| words(topics))
        });
        chain.save(writes);
        self.written.add(writes);
        self.run_steps(chain).await
    }

    async fn commit(&mut self) -> Result<()> {
        self.finish().await
    }
}
