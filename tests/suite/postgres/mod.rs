//! What only Postgres can get wrong.

mod constraints;
mod hosts;
mod operations;
mod pgbouncer;
mod races;

use agentic_store_pg::PgStore;
use agentic_testkit::conformance::Fixture;
use agentic_tests::{Backend, Database};
use serde_json::json;
use sqlx::{AssertSqlSafe, PgPool};

use crate::build::*;
use crate::world::{Ending, World, in_time, until};

async fn fixture() -> (Database, Fixture) {
    let database = Database::new(Backend::Postgres).await;
    let fixture = Fixture::new(database.store.clone(), database.clock.clone()).await;
    (database, fixture)
}

fn parts(database: &Database) -> (&PgStore, &PgPool, &str) {
    let (store, pool, schema) = database.postgres.as_ref().unwrap();
    (store, pool, &schema.0)
}

/// Runs SQL in which `$.` stands for the store's schema.
async fn sql(database: &Database, statement: &str) -> Result<u64, sqlx::Error> {
    let (_, pool, schema) = parts(database);
    Ok(sqlx::raw_sql(AssertSqlSafe(statement.replace("$.", &format!("{schema}."))))
        .execute(pool)
        .await?
        .rows_affected())
}
