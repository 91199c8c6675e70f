//! Serves the shop on 127.0.0.1:3000, with the Postgres at `DATABASE_URL` and one new merchant.

use agentic_runtime::Runtime;
use agentic_store_pg::PgStore;
use example_shop::{SCHEMA, Shop, carrier};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = sqlx::PgPool::connect(&std::env::var("DATABASE_URL").map_err(|_| "set DATABASE_URL")?).await?;
    sqlx::raw_sql(SCHEMA).execute(&pool).await?;
    let store = PgStore::open(pool.clone(), "agentic").await?;
    let runtime = Runtime::builder(store.clone()).tool(carrier::ship(pool.clone())).build()?;
    let (worker, shop) = (runtime.spawn_worker(), Shop { pool, store, runtime });

    let [clerk, manager] = shop.add_merchant("a-carrier-key").await?;
    println!("clerk: {clerk}\nmanager: {manager}");
    let listener = tokio::net::TcpListener::bind("127.0.0.1:3000").await?;
    tokio::select! {
        served = axum::serve(listener, shop.router()) => served?,
        interrupted = tokio::signal::ctrl_c() => interrupted?,
    }
    worker.shutdown().await;
    Ok(())
}
