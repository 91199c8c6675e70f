//! A schema on Postgres, and what the server says of it.

use std::time::Duration;

use agentic_store_pg::PgStore;
use parking_lot::Mutex;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool};

use crate::delay::proxy;
use crate::method::{Result, rank, timed};

pub struct Postgres {
    pub schema: String,
    /// The median, as measured on the stores' route before the workload.
    pub round_trip_ms: f64,
    url: String,
    direct: PgConnectOptions,
    /// How the stores connect, which may be through a proxy.
    route: PgConnectOptions,
    pools: Mutex<Vec<PgPool>>,
}

impl Postgres {
    pub async fn open(url: &str, schema: String, delay: Option<Duration>) -> Result<Self> {
        let direct = (*PgStore::pool_for(url)?.connect_options()).clone();
        let route = match delay {
            Some(delay) => delayed(&direct, delay).await?,
            None => direct.clone(),
        };
        let (round_trip_ms, route) = (round_trip_ms(&route).await?, route.application_name(&schema));
        Ok(Self { schema, round_trip_ms, url: url.into(), direct, route, pools: Mutex::default() })
    }

    pub async fn store(&self) -> Result<PgStore> {
        let pool = PgStore::pool_for(&self.url)?;
        pool.set_connect_options(self.route.clone());
        self.pools.lock().push(pool.clone());
        Ok(PgStore::open(pool, &self.schema).await?)
    }

    pub async fn disconnect(&self) {
        let pools = std::mem::take(&mut *self.pools.lock());
        for pool in pools {
            pool.close().await;
        }
    }

    pub async fn drop_schema(&self) -> Result<()> {
        let statement = AssertSqlSafe(format!("DROP SCHEMA IF EXISTS {} CASCADE", self.schema));
        sqlx::raw_sql(statement).execute(&mut self.connect().await?).await?;
        Ok(())
    }

    pub async fn stored_bytes(&self) -> Result<i64> {
        let size = "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
            WHERE relkind = 'r' AND relnamespace = $1::regnamespace";
        Ok(sqlx::query_scalar(size).bind(&self.schema).fetch_one(&mut self.connect().await?).await?)
    }

    /// These count the work of every client of the server, so it must be otherwise idle.
    pub async fn counters(&self) -> Result<[(&'static str, i64); 3]> {
        // Backends report their statistics as they exit.
        tokio::time::sleep(Duration::from_millis(500)).await;
        let totals = "SELECT xact_commit, pg_snapshot_xmax(pg_current_snapshot())::text::bigint,
            (pg_current_wal_insert_lsn() - '0/0')::bigint FROM pg_stat_database WHERE datname = current_database()";
        let (commits, writes, wal) = sqlx::query_as(totals).fetch_one(&mut self.connect().await?).await?;
        Ok([("commits", commits), ("write_xacts", writes), ("wal_bytes", wal)])
    }

    /// The server processes of the stores' connections.
    pub async fn backends(&self) -> Result<Vec<i32>> {
        let pids = "SELECT pid FROM pg_stat_activity WHERE application_name = $1";
        Ok(sqlx::query_scalar(pids).bind(&self.schema).fetch_all(&mut self.connect().await?).await?)
    }

    async fn connect(&self) -> Result<PgConnection> {
        Ok(self.direct.connect().await?)
    }
}

/// A route whose round trips take `delay` longer.
async fn delayed(direct: &PgConnectOptions, delay: Duration) -> Result<PgConnectOptions> {
    if direct.get_socket().is_some() || direct.get_host().starts_with('/') {
        return Err("--delay-ms needs a DATABASE_URL that uses TCP".into());
    }
    let through = |delay: Duration| {
        let port = proxy((direct.get_host().into(), direct.get_port()), delay / 2);
        port.map(|port| direct.clone().host("127.0.0.1").port(port))
    };
    // A proxy adds its own hops and oversleeps, so a first one shows how much less the second must hold.
    let added_ms = round_trip_ms(&through(delay)?).await? - round_trip_ms(direct).await?;
    let excess = Duration::from_secs_f64(added_ms.max(0.0) / 1000.0).saturating_sub(delay);
    Ok(through(delay.saturating_sub(excess))?)
}

async fn round_trip_ms(route: &PgConnectOptions) -> Result<f64> {
    let (mut connection, mut ms) = (route.connect().await?, Vec::new());
    for _ in 0..100 {
        ms.push(timed(async { Ok(connection.ping().await?) }).await?);
    }
    connection.close().await?;
    Ok(rank(&ms, 0.5))
}
