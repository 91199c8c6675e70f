//! Running statements in the store's schema.

use agentic_core::Timestamp;
use agentic_core::store::{StoreError, decode};
use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, PgTransaction};

use crate::PgStore;
use crate::chain::Chain;
use crate::columns::Args;
use crate::memo::{Version, Written};

/// Every planner relies on `READ COMMITTED`: after a lock, the next statement sees what it waited for.
/// And a process that freezes in mid-transaction must not keep its locks.
const BEGIN: &str =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'";

/// The store's time, the version of the rows that a chain wrote, and its last call's answer if every step passed.
type Chained = (Timestamp, Version, Option<Vec<i32>>);

enum Link<'a> {
    Own(PgTransaction<'static>),
    /// A host's transaction, or a bare connection.
    Borrowed(&'a mut PgConnection),
    Finished,
}

pub(crate) struct Connection<'a> {
    pub store: &'a PgStore,
    link: Link<'a>,
    /// What its transaction has written, for the memo.
    pub written: Written,
    version: Version,
}

impl PgStore {
    /// Statements are written for the schema `agentic`.
    pub(crate) fn qualify(&self, sql: &str) -> String {
        sql.replace("agentic.", &self.prefix)
    }

    /// Runs a chain as a transaction of its own, in one round trip where no pooler forbids it.
    pub(crate) async fn run_alone(&self, chain: Chain, last: &str) -> Result<Chained, sqlx::Error> {
        if self.behind_pooler {
            let mut transaction = self.pool.begin_with(BEGIN).await?;
            let answer = Connection::joined(self, &mut transaction).run_chain(chain, last).await?;
            return transaction.commit().await.map(|()| answer);
        }
        let mut kept = self.warm.take(&self.pool).await?;
        let answer = Connection::joined(self, &mut kept.connection).run_chain(chain, last).await?;
        self.warm.keep(kept, &self.pool);
        Ok(answer)
    }
}

impl<'a> Connection<'a> {
    pub async fn begin(store: &'a PgStore) -> Result<Self, StoreError> {
        let begin = format!("{BEGIN}; SELECT {}tune()", store.prefix);
        Ok(Self::new(store, Link::Own(store.pool.begin_with(AssertSqlSafe(begin)).await.map_err(fault)?)))
    }

    pub fn joined(store: &'a PgStore, connection: &'a mut PgConnection) -> Self {
        Self::new(store, Link::Borrowed(connection))
    }

    fn new(store: &'a PgStore, link: Link<'a>) -> Self {
        Self { store, link, written: Written::default(), version: 0 }
    }

    pub fn is_joined(&self) -> bool {
        matches!(self.link, Link::Borrowed(_))
    }

    pub async fn finish(&mut self) -> Result<(), StoreError> {
        if let Link::Own(transaction) = std::mem::replace(&mut self.link, Link::Finished) {
            transaction.commit().await.map_err(fault)?;
            self.store.memo.lock().note(std::mem::take(&mut self.written), self.version);
        }
        Ok(())
    }

    pub async fn run_chain(&mut self, chain: Chain, last: &str) -> Result<Chained, sqlx::Error> {
        let (sql, args) = chain.finish(last);
        let row = self.try_rows::<(DateTime<Utc>, i64, _)>(&sql, args).await?.pop();
        let (now, transaction, answer) = row.ok_or(sqlx::Error::RowNotFound)?;
        self.version = transaction as Version;
        Ok((now.into(), self.version, answer))
    }

    async fn try_rows<T>(&mut self, sql: &str, args: Args) -> Result<Vec<T>, sqlx::Error>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let connection = match &mut self.link {
            Link::Own(transaction) => &mut **transaction,
            Link::Borrowed(connection) => &mut **connection,
            Link::Finished => return Err(sqlx::Error::InvalidArgument("the transaction is over".into())),
        };
        let query = sqlx::query_as_with(AssertSqlSafe(self.store.qualify(sql)), args.finish()?);
        query.persistent(!self.store.behind_pooler).fetch_all(connection).await
    }

    pub async fn rows<T>(&mut self, sql: &str, args: Args) -> Result<Vec<T>, StoreError>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        self.try_rows(sql, args).await.map_err(fault)
    }

    /// Answers how many rows the statement returned.
    pub async fn execute(&mut self, sql: &str, args: Args) -> Result<usize, StoreError> {
        Ok(self.rows::<()>(sql, args).await?.len())
    }

    /// Reads one JSON document, as text, from each row.
    pub async fn documents<T: DeserializeOwned>(
        &mut self,
        sql: &str,
        args: Args,
    ) -> Result<Vec<T>, StoreError> {
        self.rows::<(String,)>(sql, args).await?.iter().map(|(text,)| decode(text)).collect()
    }
}

/// Only the server's main message is kept, since its detail can quote a row.
pub(crate) fn fault(error: sqlx::Error) -> StoreError {
    match &error {
        sqlx::Error::Database(refusal) => match refusal.code().as_deref().and_then(|code| code.get(..2)) {
            // Lost connections, a read-only or timed-out transaction, deadlocks, spent resources, locks, shutdowns and I/O.
            Some("08" | "25" | "40" | "53" | "55" | "57" | "58") => {
                StoreError::Unavailable(refusal.message().to_owned())
            }
            _ => StoreError::Rejected(refusal.message().to_owned()),
        },
        sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => {
            StoreError::Unreadable(error.to_string())
        }
        sqlx::Error::Encode(_) | sqlx::Error::InvalidArgument(_) => StoreError::Rejected(error.to_string()),
        _ => StoreError::Unavailable(error.to_string()),
    }
}
