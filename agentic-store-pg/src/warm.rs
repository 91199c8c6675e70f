//! Connections kept between one write and the next. The pool pings each connection that comes back,
//! which is a second round trip for every write, and then hands out a colder one.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sqlx::pool::PoolConnection;
use sqlx::{PgPool, Postgres};
use tokio::time::Instant;

/// How long a connection may stay out of the pool, which the host shares.
const TENURE: Duration = Duration::from_millis(50);

pub(crate) struct Kept {
    pub connection: PoolConnection<Postgres>,
    until: Instant,
}

#[derive(Default)]
pub(crate) struct Warm(Mutex<Vec<Kept>>);

impl Warm {
    pub async fn take(self: &Arc<Self>, pool: &PgPool) -> Result<Kept, sqlx::Error> {
        if let Some(kept) = self.0.lock().pop() {
            return Ok(kept);
        }
        let (connection, warm) = (pool.acquire().await?, self.clone());
        let until = Instant::now() + TENURE;
        tokio::spawn(async move {
            tokio::time::sleep_until(until).await;
            warm.0.lock().retain(|kept| kept.until > until);
        });
        Ok(Kept { connection, until })
    }

    /// Keeps a connection whose statement has finished, unless somebody else may be waiting for one.
    pub fn keep(&self, kept: Kept, pool: &PgPool) {
        let mut idle = self.0.lock();
        if Instant::now() < kept.until
            && (pool.num_idle() > 0 || pool.size() < pool.options().get_max_connections())
        {
            idle.push(kept);
        }
    }
}
