//! Running statements in the store's schema.

use agentic_core::store::{StoreError, decode};
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, PgTransaction};

use crate::PgStore;
use crate::columns::Args;

enum Link<'a> {
    Own(PgTransaction<'static>),
    /// A host's transaction, or a bare connection.
    Borrowed(&'a mut PgConnection),
    Finished,
}

pub(crate) struct Connection<'a> {
    pub store: &'a PgStore,
    link: Link<'a>,
}

impl PgStore {
    /// Statements are written for the schema `agentic`.
    pub(crate) fn qualify(&self, sql: &str) -> String {
        sql.replace("agentic.", &self.prefix)
    }
}

impl<'a> Connection<'a> {
    /// Every planner relies on `READ COMMITTED`: after a lock, the next statement sees what it waited for.
    pub async fn begin(store: &'a PgStore) -> Result<Self, StoreError> {
        let begin = store.qualify("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT agentic.tune()");
        Ok(Self { store, link: Link::Own(store.pool.begin_with(AssertSqlSafe(begin)).await.map_err(fault)?) })
    }

    pub fn joined(store: &'a PgStore, connection: &'a mut PgConnection) -> Self {
        Self { store, link: Link::Borrowed(connection) }
    }

    pub fn is_joined(&self) -> bool {
        matches!(self.link, Link::Borrowed(_))
    }

    pub async fn finish(&mut self) -> Result<(), StoreError> {
        match std::mem::replace(&mut self.link, Link::Finished) {
            Link::Own(transaction) => transaction.commit().await.map_err(fault),
            _ => Ok(()),
        }
    }

    pub async fn try_rows<T>(&mut self, sql: &str, args: Args) -> Result<Vec<T>, sqlx::Error>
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
