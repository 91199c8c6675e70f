//! The store that the options name.

use std::os::unix::fs::DirBuilderExt;
use std::{fs, path::PathBuf, sync::Arc};

use agentic_runtime::core::store::StoreWithTokens;
use agentic_runtime::{Store, StoreError};
use agentic_store_memory::MemoryStore;
use agentic_store_pg::PgStore;
use agentic_store_sqlite::SqliteStore;

use crate::arguments::Options;
use crate::outcome::{Failure, Outcome};

fn postgres(options: &Options) -> Option<&str> {
    options.database_url.as_deref()
}

fn home(options: &Options) -> PathBuf {
    options.folder.join(".agentic")
}

pub fn store_exists(options: &Options) -> bool {
    postgres(options).is_some() || home(options).join("agentic.db").exists()
}

pub async fn store(options: &Options) -> Outcome<Arc<dyn Store>> {
    Ok(backend(options).await?)
}

/// The store, created if need be.
pub async fn backend(options: &Options) -> Outcome<Arc<dyn StoreWithTokens>> {
    if let Some(url) = postgres(options) {
        let usage = |fault| {
            if let StoreError::Rejected(why) = fault { Failure::refused("usage", why) } else { fault.into() }
        };
        return Ok(Arc::new(
            PgStore::open(PgStore::pool_for(url).map_err(usage)?, &options.database_schema).await?,
        ));
    }
    let home = home(options);
    if !store_exists(options) {
        // It holds every run's data, so it is private, and kept out of version control.
        let created = fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&home)
            .and_then(|()| fs::write(home.join(".gitignore"), "*\n"));
        created.map_err(|error| {
            Failure::failed("store_error", format!("cannot create `{}`: {error}", home.display()))
        })?;
    }
    let file = home.join("agentic.db");
    let opened = SqliteStore::open(&file).await;
    Ok(Arc::new(
        opened.map_err(|fault| Failure::failed("store_error", format!("`{}`: {fault}", file.display())))?,
    ))
}

/// The store, for a command about runs. Where there is none yet it reads as empty, and none is created.
pub async fn existing_store(options: &Options) -> Outcome<Arc<dyn Store>> {
    if store_exists(options) {
        return store(options).await;
    }
    super::Project::host(options)?;
    Ok(Arc::new(MemoryStore::new()))
}
