//! Writing a planner's rows, with one statement for each table that it touched.

use std::sync::LazyLock;

use agentic_core::journal::Facts;
use agentic_core::json::text;
use agentic_core::store::{StoreError, Writes};

use crate::columns::{Args, LIFECYCLE, json, placeholders, time};
use crate::connection::Connection;

static SAVE_SLOTS: LazyLock<String> = LazyLock::new(|| {
    let names = LIFECYCLE.map(|(name, _)| name).join(", ");
    let assignments = LIFECYCLE.map(|(name, kind)| format!("{name} = s.{name}::{kind}")).join(", ");
    format!(
        "UPDATE agentic.runs AS r
         SET cost_cents = s.cost_cents::numeric, due_at = s.due_at, stall = s.stall::json, lease_token = s.lease_token,
             leased_until = s.leased_until, takeovers = s.takeovers, messages = s.messages, {assignments}
         FROM unnest({}) AS s(organization_id, id, cost_cents, due_at, stall, lease_token, leased_until, takeovers, messages, {names})
         WHERE r.organization_id = s.organization_id AND r.id = s.id",
        placeholders(1, 9 + LIFECYCLE.len())
    )
});

fn facts(half: &Option<Facts>) -> Option<&str> {
    half.as_ref().map(|facts| facts.0.as_str())
}

impl Connection<'_> {
    pub async fn write_rows(&mut self, writes: &Writes) -> Result<(), StoreError> {
        let Writes { slots, entries, messages, waits, balances, delivered, rulings } = writes;
        if !slots.is_empty() {
            let args = (Args::new().keys(slots.iter().map(|it| it.key)))
                .column(slots, |it| it.cost_cents.to_string())
                .column(slots, |it| it.due_at.map(time))
                .column(slots, |it| json(&it.stall))
                .column(slots, |it| Some(it.lease_token?.0))
                .column(slots, |it| it.leased_until.map(time))
                .column(slots, |it| it.takeovers.cast_signed())
                .column(slots, |it| it.messages.cast_signed())
                .lifecycles(slots.iter().map(|it| Some(&it.lifecycle)));
            self.execute(&SAVE_SLOTS, args).await?;
        }
        if !entries.is_empty() {
            let sql = "INSERT INTO agentic.journal (organization_id, run_id, position, at, record, decision)
                SELECT * FROM unnest($1, $2, $3, $4, $5::json[], $6::json[])";
            let args = (Args::new().keys(entries.iter().map(|(run, _)| *run)))
                .column(entries, |(_, it)| it.position.cast_signed())
                .column(entries, |(_, it)| time(it.at))
                .column(entries, |(_, it)| facts(&it.record))
                .column(entries, |(_, it)| facts(&it.decision));
            self.execute(sql, args).await?;
        }
        if !messages.is_empty() {
            let sql = "INSERT INTO agentic.messages (organization_id, run_id, number, document) SELECT * FROM unnest($1, $2, $3, $4::json[])";
            let args = Args::new().keys(messages.iter().map(|it| it.0));
            self.execute(
                sql,
                args.column(messages, |it| it.1.cast_signed()).column(messages, |it| text(&it.2)),
            )
            .await?;
        }
        if !waits.is_empty() {
            let sql = "INSERT INTO agentic.waits (organization_id, run_id, id, root_run_id, expires_at, open, topic, document)
                SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8::json[])
                ON CONFLICT (organization_id, id) DO UPDATE SET expires_at = excluded.expires_at, open = excluded.open, document = excluded.document";
            let args = (Args::new().keys(waits.values().map(|it| it.run())))
                .column(waits.values(), |it| it.id.0)
                .column(waits.values(), |it| it.root_run_id.0)
                .column(waits.values(), |it| time(it.expires_at))
                .column(waits.values(), |it| it.closed.is_none())
                .column(waits.values(), |it| it.request.topic().map(String::from))
                .column(waits.values(), text);
            self.execute(sql, args).await?;
        }
        if !balances.is_empty() {
            let sql = "INSERT INTO agentic.balances (organization_id, account, spent, reserved) SELECT * FROM unnest($1, $2, $3, $4)
                ON CONFLICT (organization_id, account) DO UPDATE SET spent = excluded.spent, reserved = excluded.reserved";
            let args = (Args::new().column(balances.keys(), |(organization, _)| organization.0))
                .column(balances.keys(), |(_, account)| account.to_string())
                .column(balances.values(), |it| it.spent.as_microcents().cast_signed())
                .column(balances.values(), |it| it.reserved.as_microcents().cast_signed());
            self.execute(sql, args).await?;
        }
        for (event, topics) in delivered {
            let sql = "WITH filed AS (INSERT INTO agentic.event_topics (organization_id, event_id, at, topic) SELECT $1, $2, $3, unnest($4))
                UPDATE agentic.events SET delivered = true WHERE organization_id = $1 AND id = $2";
            let args = Args::new().one(event.organization_id.0).one(&event.id).one(time(event.at));
            self.execute(sql, args.column(topics, |&topic| String::from(topic))).await?;
        }
        if !rulings.is_empty() {
            let sql = "INSERT INTO agentic.rulings (organization_id, id, run_id, document) SELECT * FROM unnest($1, $2, $3, $4::json[])";
            let args = Args::new().column(rulings, |it| it.organization_id.0).column(rulings, |it| it.id);
            self.execute(sql, args.column(rulings, |it| Some(it.run_id?.0)).column(rulings, text)).await?;
        }
        Ok(())
    }
}
