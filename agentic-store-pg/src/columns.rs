//! The arguments of statements. Many rows travel as one array for each column.

use std::time::Duration;

use agentic_core::json::text;
use agentic_core::run::{Lifecycle, LifecycleRow, RunKey};
use agentic_core::store::Start;
use agentic_core::{Timestamp, Word};
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgHasArrayType};
use sqlx::{Arguments, Encode, Postgres, Type};

/// The columns that [`Args::lifecycles`] binds, in order.
pub(crate) const LIFECYCLE: [(&str, &str); 13] = [
    ("status", "agentic.status"),
    ("waiting_on", "text"),
    ("waiting_ref_id", "uuid"),
    ("waiting_expires_at", "timestamptz"),
    ("result", "json"),
    ("error", "json"),
    ("cancellation", "json"),
    ("error_code", "text"),
    ("partial_reason", "text"),
    ("segment_index", "integer"),
    ("resumed_from_wait", "boolean"),
    ("started_at", "timestamptz"),
    ("ended_at", "timestamptz"),
];

/// How many arguments [`Args::starts`] binds.
pub(crate) const START_ARGUMENTS: usize = 23 + LIFECYCLE.len();

pub(crate) fn time(at: Timestamp) -> DateTime<Utc> {
    at.into()
}

pub(crate) fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

pub(crate) fn json(value: &Option<impl Serialize>) -> Option<String> {
    value.as_ref().map(text)
}

/// `$first, …` for `count` arguments.
pub(crate) fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

pub(crate) struct Args(Result<PgArguments, BoxDynError>);

impl Args {
    pub fn new() -> Self {
        Self(Ok(PgArguments::default()))
    }

    pub fn finish(self) -> Result<PgArguments, sqlx::Error> {
        self.0.map_err(sqlx::Error::Encode)
    }

    pub fn one<'q>(self, value: impl Encode<'q, Postgres> + Type<Postgres>) -> Self {
        Self(self.0.and_then(|mut arguments| arguments.add(value).map(|()| arguments)))
    }

    /// One value from each row, as an array.
    pub fn column<'q, R, T>(self, rows: impl IntoIterator<Item = R>, value: impl FnMut(R) -> T) -> Self
    where
        T: Encode<'q, Postgres> + Type<Postgres> + PgHasArrayType,
    {
        self.one(rows.into_iter().map(value).collect::<Vec<_>>())
    }

    /// Two columns: the organization and the id of a run.
    pub fn keys(self, keys: impl IntoIterator<Item = RunKey> + Clone) -> Self {
        self.column(keys.clone(), |key| key.organization.0).column(keys, |key| key.id.0)
    }

    /// The [`LIFECYCLE`] columns, all null for a row with none.
    pub fn lifecycles<'l>(self, lifecycles: impl IntoIterator<Item = Option<&'l Lifecycle>>) -> Self {
        let rows: Vec<_> = lifecycles.into_iter().map(|it| it.cloned().map(LifecycleRow::from)).collect();
        let rows = || rows.iter().map(Option::as_ref);
        self.column(rows(), |it| Some(it?.status.as_str()))
            .column(rows(), |it| it?.waiting_on.map(Word::as_str))
            .column(rows(), |it| Some(it?.waiting_ref_id?.0))
            .column(rows(), |it| it?.waiting_expires_at.map(time))
            .column(rows(), |it| json(&it?.result))
            .column(rows(), |it| json(&it?.error))
            .column(rows(), |it| json(&it?.cancellation))
            .column(rows(), |it| it?.error_code.as_deref())
            .column(rows(), |it| it?.partial_reason.map(Word::as_str))
            .column(rows(), |it| Some(it?.segment_index.cast_signed()))
            .column(rows(), |it| Some(it?.resumed_from_wait))
            .column(rows(), |it| it?.started_at.map(time))
            .column(rows(), |it| it?.ended_at.map(time))
    }

    /// The arguments of the function `insert_runs`, after the time.
    pub fn starts(self, starts: &[&Start]) -> Self {
        let runs = || starts.iter().map(|start| &start.run);
        self.keys(runs().map(|run| run.key()))
            .column(runs(), |run| run.root_run_id().0)
            .column(runs(), |run| Some(run.parent_run_id()?.0))
            .column(runs(), |run| run.lane.as_str())
            .column(runs(), |run| run.definition_id.0)
            .column(runs(), |run| run.definition_name.as_str())
            .column(runs(), |run| run.kind.as_str())
            .column(runs(), |run| String::from(run.snapshot))
            .column(runs(), |run| String::from(run.idempotency_key))
            .column(runs(), |run| run.source.as_str())
            .column(runs(), |run| run.conversation_id)
            .column(runs(), |run| json(&run.capability))
            .column(runs(), |run| json(&run.lineage))
            .column(runs(), |run| text(&run.admission))
            .column(runs(), |run| text(&run.principal))
            .column(runs(), |run| text(&run.input))
            .column(runs(), |run| run.due_at.map(time))
            .column(starts, |start| Some(start.lease?.token.0))
            .column(starts, |start| Some(micros(start.lease?.duration)))
            .column(starts, |start| Some(start.epochs?.definitions))
            .column(starts, |start| Some(start.epochs?.policy))
            .column(starts, |start| start.decision.as_ref().map(|facts| facts.0.as_str()))
            .lifecycles(runs().map(|run| Some(&run.lifecycle)))
    }
}
