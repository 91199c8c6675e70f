//! The database under test: a schema, a file or a memory store that lasts for one workload.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use agentic_runtime::core::store::StoreWithTokens;
use agentic_store_memory::MemoryStore;
use agentic_store_sqlite::SqliteStore;
use clap::{Args, ValueEnum};
use serde::Serialize;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use tempfile::TempDir;

use crate::method::Result;
use crate::postgres::Postgres;

#[derive(Args)]
pub struct Options {
    /// SQLite's file goes in a new folder under TMPDIR.
    #[arg(long, value_enum, default_value_t = Kind::Postgres)]
    pub store: Kind,
    /// A Postgres database in which the benchmark may create and drop a schema.
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    /// Milliseconds to add to each round trip to Postgres.
    #[arg(long, value_parser = crate::positive)]
    delay_ms: Option<f64>,
    /// The schema or file of the `fleet` that this process works for.
    #[arg(long, hide = true)]
    pub work_in: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Postgres,
    Sqlite,
    Memory,
}

pub enum Database {
    Postgres(Box<Postgres>),
    Sqlite { file: PathBuf, _folder: Option<TempDir> },
    Memory(MemoryStore),
}

impl Database {
    pub async fn open(options: &Options) -> Result<Self> {
        let delay = options.delay_ms.map(|ms| Duration::from_secs_f64(ms / 1000.0));
        Ok(match (options.store, options.work_in.clone()) {
            (Kind::Postgres, schema) => {
                let url =
                    options.database_url.as_deref().ok_or("set DATABASE_URL, or choose another --store")?;
                let schema = schema.unwrap_or_else(|| format!("agentic_bench_{}", std::process::id()));
                Self::Postgres(Box::new(Postgres::open(url, schema, delay).await?))
            }
            _ if delay.is_some() => {
                return Err("--delay-ms needs Postgres: no other store has a network".into());
            }
            (Kind::Sqlite, Some(file)) => Self::Sqlite { file: file.into(), _folder: None },
            (Kind::Sqlite, None) => {
                let folder = TempDir::new()?;
                Self::Sqlite { file: folder.path().join("bench.db"), _folder: Some(folder) }
            }
            (Kind::Memory, _) => Self::Memory(MemoryStore::new()),
        })
    }

    /// A store with connections of its own.
    pub async fn store(&self) -> Result<Arc<dyn StoreWithTokens>> {
        Ok(match self {
            Self::Postgres(it) => Arc::new(it.store().await?),
            Self::Sqlite { file, .. } => Arc::new(SqliteStore::open(file).await?),
            Self::Memory(store) => Arc::new(store.clone()),
        })
    }

    pub fn postgres(&self) -> Option<&Postgres> {
        if let Self::Postgres(it) = self { Some(it) } else { None }
    }

    /// What another process gives to `--work-in`.
    pub fn place(&self) -> Result<OsString> {
        match self {
            Self::Postgres(it) => Ok(it.schema.clone().into()),
            Self::Sqlite { file, .. } => Ok(file.into()),
            Self::Memory(_) => Err("processes cannot share the memory store".into()),
        }
    }

    /// Tables and indexes together, with their free space.
    async fn stored_bytes(&self) -> Result<Option<i64>> {
        Ok(match self {
            Self::Postgres(it) => Some(it.stored_bytes().await?),
            Self::Sqlite { file, .. } => {
                let size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()";
                let mut connection = SqliteConnectOptions::new().filename(file).connect().await?;
                Some(sqlx::query_scalar(size).fetch_one(&mut connection).await?)
            }
            Self::Memory(_) => None,
        })
    }

    pub async fn stored_mb(&self) -> Result<Option<f64>> {
        Ok(self.stored_bytes().await?.map(|bytes| bytes as f64 / (1024.0 * 1024.0)))
    }

    /// The running totals that this kind of database keeps, by name.
    pub async fn counters(&self) -> Result<Vec<(&'static str, i64)>> {
        let mut counters = Vec::new();
        if let Some(postgres) = self.postgres() {
            counters.extend(postgres.counters().await?);
        }
        counters.extend(self.stored_bytes().await?.map(|bytes| ("stored_bytes", bytes)));
        Ok(counters)
    }
}
