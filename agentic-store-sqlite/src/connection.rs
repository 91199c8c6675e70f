//! Running statements, and turning the store's types into their arguments.

use agentic_core::definition::{DefinitionState, Kind};
use agentic_core::funds::Account;
use agentic_core::journal::Facts;
use agentic_core::run::{Lane, Status};
use agentic_core::store::{StoreError, decode};
use agentic_core::{
    Clock, DefinitionId, Digest, LeaseToken, Money, OrganizationId, RunId, Timestamp, WaitId,
};
use serde::de::DeserializeOwned;
use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, FromRow, Sqlite, SqliteConnection, Transaction};
use tokio::sync::MutexGuard;
use uuid::Uuid;

use crate::SqliteStore;

enum Link<'s> {
    Reader(PoolConnection<Sqlite>),
    Writer { transaction: Transaction<'static, Sqlite>, _turn: MutexGuard<'s, ()> },
    Finished,
}

pub(crate) struct Connection<'s> {
    link: Link<'s>,
    pub clock: &'s dyn Clock,
}

impl<'s> Connection<'s> {
    pub async fn read(store: &'s SqliteStore) -> Result<Self, StoreError> {
        Ok(Self { link: Link::Reader(store.pool.acquire().await.map_err(fault)?), clock: &*store.clock })
    }

    /// It takes the file's write lock at once, so everything that it reads stays true.
    pub async fn write(store: &'s SqliteStore) -> Result<Self, StoreError> {
        let _turn = store.writer.lock().await;
        let transaction = store.pool.begin_with("BEGIN IMMEDIATE").await.map_err(fault)?;
        Ok(Self { link: Link::Writer { transaction, _turn }, clock: &*store.clock })
    }

    pub fn raw(&mut self) -> Result<&mut SqliteConnection, StoreError> {
        match &mut self.link {
            Link::Reader(connection) => Ok(connection),
            Link::Writer { transaction, .. } => Ok(transaction),
            Link::Finished => Err(StoreError::Rejected("the transaction is over".into())),
        }
    }

    pub async fn finish(&mut self) -> Result<(), StoreError> {
        match std::mem::replace(&mut self.link, Link::Finished) {
            Link::Writer { transaction, _turn } => transaction.commit().await.map_err(fault),
            _ => Ok(()),
        }
    }

    /// Answers how many rows the statement changed.
    pub async fn execute(&mut self, sql: &'static str, arguments: Vec<Cell>) -> Result<u64, StoreError> {
        Ok(sqlx::query_with(sql, bind(arguments)?).execute(self.raw()?).await.map_err(fault)?.rows_affected())
    }

    pub async fn rows<T>(&mut self, sql: &'static str, arguments: Vec<Cell>) -> Result<Vec<T>, StoreError>
    where
        T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin,
    {
        sqlx::query_as_with(sql, bind(arguments)?).fetch_all(self.raw()?).await.map_err(fault)
    }

    /// Reads one JSON document from each row.
    pub async fn documents<T: DeserializeOwned>(
        &mut self,
        sql: &'static str,
        arguments: Vec<Cell>,
    ) -> Result<Vec<T>, StoreError> {
        self.rows::<(String,)>(sql, arguments).await?.iter().map(|(text,)| decode(text)).collect()
    }
}

fn bind(cells: Vec<Cell>) -> Result<SqliteArguments, StoreError> {
    let mut arguments = SqliteArguments::default();
    let added = cells.into_iter().try_for_each(|cell| match cell {
        Cell::Null => arguments.add(None::<i64>),
        Cell::Integer(number) => arguments.add(number),
        Cell::Text(text) => arguments.add(text),
    });
    added.map(|()| arguments).map_err(|error| StoreError::Rejected(error.to_string()))
}

fn primary_code(error: &sqlx::Error) -> Option<u32> {
    Some(error.as_database_error()?.code()?.parse::<u32>().ok()? & 0xff)
}

pub(crate) fn is_busy(error: &sqlx::Error) -> bool {
    primary_code(error) == Some(5)
}

pub(crate) fn fault(error: sqlx::Error) -> StoreError {
    let message = error.as_database_error().map_or_else(|| error.to_string(), |it| it.message().to_owned());
    match primary_code(&error) {
        // SQLITE_ERROR, TOOBIG, CONSTRAINT and MISMATCH.
        Some(1 | 18..=20) => StoreError::Rejected(message),
        // SQLITE_CORRUPT and NOTADB.
        Some(11 | 26) => StoreError::Unreadable(message),
        _ if matches!(error, sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_)) => {
            StoreError::Unreadable(message)
        }
        _ => StoreError::Unavailable(message),
    }
}

pub(crate) enum Cell {
    Null,
    Integer(i64),
    Text(String),
}

pub(crate) trait Argument {
    fn argument(&self) -> Cell;
}

macro_rules! arguments {
    ($($($kind:ty),+ => |$it:ident| $cell:expr;)+) => {$($(
        impl Argument for $kind {
            fn argument(&self) -> Cell {
                let $it = self;
                $cell
            }
        }
    )+)+};
}

arguments! {
    OrganizationId, DefinitionId, RunId, WaitId, Uuid, LeaseToken, Digest, Account, Kind, DefinitionState, Status, String, &str
        => |it| Cell::Text(it.to_string());
    i64 => |it| Cell::Integer(*it);
    u32, bool => |it| Cell::Integer(i64::from(*it));
    usize, u64 => |it| Cell::Integer(i64::try_from(*it).unwrap_or(i64::MAX));
    Lane => |it| Cell::Integer(*it as i64);
    Timestamp => |it| Cell::Integer(it.micros());
    Money => |it| Cell::Integer(it.as_microcents().cast_signed());
    Facts => |it| Cell::Text(it.0.clone());
}

impl<T: Argument> Argument for Option<T> {
    fn argument(&self) -> Cell {
        self.as_ref().map_or(Cell::Null, Argument::argument)
    }
}
