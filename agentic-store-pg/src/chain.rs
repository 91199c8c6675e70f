//! Many steps as one statement, and so one round trip. Each is a function of the schema, and the
//! first that answers false ends the chain.

use std::fmt::Write as _;

use agentic_core::journal::Facts;
use agentic_core::json::text;
use agentic_core::run::LifecycleRow;
use agentic_core::store::{Lock, Writes};

use crate::columns::{Args, json, time};

/// Its first argument is the time of a clock that stands in for the database's, if there is one.
pub(crate) const NOW: &str = "coalesce($1, statement_timestamp())";

pub(crate) struct Chain {
    steps: String,
    args: Args,
}

fn facts(half: &Option<Facts>) -> Option<&str> {
    half.as_ref().map(|facts| facts.0.as_str())
}

impl Chain {
    pub fn new(args: Args) -> Self {
        Self { steps: String::new(), args }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Binds the arguments of a call, which is given up to where they go.
    pub fn call(&mut self, opening: &str, bind: impl FnOnce(Args) -> Args) -> String {
        let (first, mut call) = (self.args.len() + 1, format!("agentic.{opening}"));
        self.args = bind(std::mem::replace(&mut self.args, Args::new()));
        for number in first..=self.args.len() {
            let _ = write!(call, "{}${number}", if number > first { "," } else { "" });
        }
        call + ")"
    }

    pub fn step(&mut self, opening: &str, bind: impl FnOnce(Args) -> Args) {
        let call = self.call(opening, bind);
        let _ = write!(self.steps, "WHEN {call} THEN NULL ");
    }

    /// A step over some rows, if there are any.
    pub fn over<R>(&mut self, rows: &[R], opening: &str, bind: impl FnOnce(Args, &[R]) -> Args) {
        if !rows.is_empty() {
            self.step(opening, |args| bind(args, rows));
        }
    }

    /// The statement. It answers the time, the version of the rows that it wrote, and `last` if every step passed.
    pub fn finish(self, last: &str) -> (String, Args) {
        let answer = if self.is_empty() {
            last.to_owned()
        } else {
            format!("CASE false {}ELSE {last} END", self.steps)
        };
        (format!("SELECT {NOW}, txid_current(), {answer}"), self.args)
    }

    pub fn lock(&mut self, locks: &[Lock]) {
        let name = |lock: &Lock| match lock {
            Lock::EventType { organization, event_type, .. } => format!("event {organization} {event_type}"),
            Lock::Lane(key) => format!("lane {} {}", key.organization_id, key.lane),
            Lock::Money(organization) => format!("money {organization}"),
            Lock::Tree(root) => format!("tree {root}"),
            Lock::Throttle(callee) => format!("throttle {callee}"),
        };
        self.over(locks, "take_locks(", |args, locks| {
            args.column(locks, name)
                .column(locks, |lock| matches!(lock, Lock::EventType { shared: true, .. }))
        });
    }

    /// Every write but the marking of events as delivered, which a new one does not need.
    pub fn save(&mut self, writes: &Writes) {
        let Writes {
            slots,
            entries,
            messages,
            waits,
            balances,
            delivered,
            rulings,
            spends,
            chores,
            done,
            erased,
        } = writes;
        self.over(slots, "save_slots(", |args, slots| {
            args.keys(slots.iter().map(|it| it.key))
                .column(slots, |it| it.cost_cents.to_string())
                .sparse(slots, |it| it.due_at.map(time))
                .sparse(slots, |it| json(&it.stall))
                .sparse(slots, |it| Some(it.lease_token?.0))
                .sparse(slots, |it| it.leased_until.map(time))
                .column(slots, |it| it.takeovers.cast_signed())
                .column(slots, |it| it.messages.cast_signed())
                .column(slots, |it| it.must_read.cast_signed())
                .lifecycles(slots.iter().map(|it| &it.lifecycle))
        });
        self.over(entries, "save_entries(", |args, entries| {
            args.column(entries, |(run, _)| run.id.0)
                .column(entries, |(_, it)| it.position.cast_signed())
                .column(entries, |(_, it)| time(it.at))
                .column(entries, |(_, it)| facts(&it.record))
                .column(entries, |(_, it)| facts(&it.decision))
        });
        self.over(messages, "save_messages(", |args, messages| {
            args.column(messages, |it| it.0.id.0)
                .column(messages, |it| it.1.cast_signed())
                .column(messages, |it| text(&it.2))
        });
        self.over(&Vec::from_iter(waits.values()), "save_waits(", |args, waits| {
            args.keys(waits.iter().map(|it| it.run()))
                .column(waits, |it| it.id.0)
                .column(waits, |it| it.root_run_id.0)
                .column(waits, |it| time(it.expires_at))
                .column(waits, |it| it.closed.is_none())
                .column(waits, |it| it.request.topic().map(String::from))
                .column(waits, text)
        });
        self.over(
            &Vec::from_iter(balances.iter().map(|(&key, &it)| (key, it))),
            "save_balances(",
            Args::balances,
        );
        let filed =
            delivered.iter().flat_map(|(event, topics)| topics.iter().map(move |&topic| (event, topic)));
        self.over(&Vec::from_iter(filed), "file_events(", |args, filed| {
            args.column(filed, |(event, _)| event.organization_id.0)
                .column(filed, |(event, _)| event.id.as_str())
                .column(filed, |&(_, topic)| String::from(topic))
        });
        self.over(rulings, "save_rulings(", |args, rulings| {
            args.column(rulings, |it| it.organization_id.0)
                .column(rulings, |it| it.id)
                .column(rulings, |it| Some(it.run_id?.0))
                .column(rulings, text)
        });
        self.over(spends, "add_usage(", |args, spends| {
            args.keys(spends.iter().map(|it| it.0))
                .column(spends, |(_, it)| it.day)
                .column(spends, |(_, it)| it.model.as_str())
                .column(spends, |(_, it)| it.definition.as_str())
                .column(spends, |(_, it)| it.spent.cost_cents.as_microcents().cast_signed())
                .column(spends, |(_, it)| it.spent.input_tokens.cast_signed())
                .column(spends, |(_, it)| it.spent.output_tokens.cast_signed())
        });
        self.over(chores, "save_chores(", |args, chores| {
            args.column(chores, |it| it.id).column(chores, |it| time(it.due_at)).column(chores, text)
        });
        self.over(done, "delete_chores(", |args, done| args.one(done));
        self.over(erased, "erase_runs(", |args, erased| {
            let endings = &Vec::from_iter(erased.iter().map(|it| LifecycleRow::from(it.1.clone())));
            args.keys(erased.iter().map(|it| it.0))
                .sparse(endings, |it| json(&it.result))
                .sparse(endings, |it| json(&it.error))
                .sparse(endings, |it| json(&it.cancellation))
                .sparse(endings, |it| it.error_code.as_deref())
        });
    }
}
