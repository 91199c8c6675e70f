//! The arguments of statements. Many rows travel as one array for each column.

use std::time::Duration;

use agentic_core::funds::{Account, Balance};
use agentic_core::json::text;
use agentic_core::run::{Lifecycle, LifecycleRow, RunKey};
use agentic_core::store::{Insertion, Start};
use agentic_core::{Digest, OrganizationId, Timestamp, Word};
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgBindIterExt, PgHasArrayType};
use sqlx::{Arguments, Encode, Postgres, Type};

pub(crate) fn time(at: Timestamp) -> DateTime<Utc> {
    at.into()
}

pub(crate) fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

pub(crate) fn json(value: &Option<impl Serialize>) -> Option<String> {
    value.as_ref().map(text)
}

/// One text for a list, since a column cannot hold lists of different lengths.
pub(crate) fn words(digests: &[Digest]) -> String {
    Vec::from_iter(digests.iter().map(Digest::to_string)).join(" ")
}

/// Reads the answer of the function `insert_runs`.
pub(crate) fn insertions(codes: Vec<i32>) -> Vec<Insertion> {
    let insertion = |code| match code {
        0 => Insertion::Inserted,
        1 => Insertion::Refused,
        _ => Insertion::Busy,
    };
    codes.into_iter().map(insertion).collect()
}

pub(crate) struct Args(Result<PgArguments, BoxDynError>);

impl Args {
    pub fn new() -> Self {
        Self(Ok(PgArguments::default()))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, Arguments::len)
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
        self.one(rows.into_iter().map(value).bind_iter())
    }

    /// The same, for a column that is mostly null. Any subscript of a null array is null, and costs less.
    pub fn sparse<'q, R, T>(
        self,
        rows: impl IntoIterator<Item = R>,
        value: impl FnMut(R) -> Option<T>,
    ) -> Self
    where
        T: Encode<'q, Postgres> + Type<Postgres> + PgHasArrayType + 'q,
    {
        let values = Vec::from_iter(rows.into_iter().map(value));
        self.one(values.iter().any(Option::is_some).then_some(values))
    }

    /// Two columns: the organization and the id of a run.
    pub fn keys(self, keys: impl IntoIterator<Item = RunKey> + Clone) -> Self {
        self.column(keys.clone(), |key| key.organization.0).column(keys, |key| key.id.0)
    }

    /// The columns of a [`LifecycleRow`].
    pub fn lifecycles<'l>(self, lifecycles: impl IntoIterator<Item = &'l Lifecycle>) -> Self {
        let rows = &Vec::from_iter(lifecycles.into_iter().cloned().map(LifecycleRow::from));
        self.column(rows, |it| it.status.as_str())
            .sparse(rows, |it| it.waiting_on.map(Word::as_str))
            .sparse(rows, |it| Some(it.waiting_ref_id?.0))
            .sparse(rows, |it| it.waiting_expires_at.map(time))
            .sparse(rows, |it| json(&it.result))
            .sparse(rows, |it| json(&it.error))
            .sparse(rows, |it| json(&it.cancellation))
            .sparse(rows, |it| it.error_code.as_deref())
            .sparse(rows, |it| it.partial_reason.map(Word::as_str))
            .column(rows, |it| it.segment_index.cast_signed())
            .column(rows, |it| it.resumed_from_wait)
            .sparse(rows, |it| it.started_at.map(time))
            .sparse(rows, |it| it.ended_at.map(time))
    }

    pub fn balances(self, balances: &[((OrganizationId, Account), Balance)]) -> Self {
        self.column(balances, |((organization, _), _)| organization.0)
            .column(balances, |((_, account), _)| account.to_string())
            .column(balances, |(_, it)| it.spent.as_microcents().cast_signed())
            .column(balances, |(_, it)| it.reserved.as_microcents().cast_signed())
    }

    /// The arguments of the function `insert_runs`, after the time.
    pub fn starts(self, starts: &[&Start]) -> Self {
        let runs = || starts.iter().map(|start| &start.run);
        self.keys(runs().map(|run| run.key()))
            .column(runs(), |run| run.root_run_id().0)
            .sparse(runs(), |run| Some(run.parent_run_id()?.0))
            .column(runs(), |run| run.lane.as_str())
            .column(runs(), |run| run.definition_id.0)
            .column(runs(), |run| run.definition_name.as_str())
            .column(runs(), |run| run.kind.as_str())
            .column(runs(), |run| String::from(run.snapshot))
            .column(runs(), |run| String::from(run.idempotency_key))
            .column(runs(), |run| run.source.as_str())
            .sparse(runs(), |run| run.conversation_id)
            .sparse(runs(), |run| (!run.labels.is_empty()).then(|| text(&run.labels)))
            .sparse(runs(), |run| json(&run.capability))
            .sparse(runs(), |run| json(&run.lineage))
            .column(runs(), |run| text(&run.admission))
            .column(runs(), |run| text(&run.principal))
            .column(runs(), |run| text(&run.input))
            .sparse(runs(), |run| run.due_at.map(time))
            .sparse(starts, |start| Some(start.lease?.token.0))
            .sparse(starts, |start| Some(micros(start.lease?.duration)))
            .sparse(starts, |start| Some(start.epochs?.definitions))
            .sparse(starts, |start| Some(start.epochs?.policy))
            .sparse(starts, |start| start.decision.as_ref().map(|facts| facts.0.as_str()))
            .lifecycles(runs().map(|run| &run.lifecycle))
    }
}
