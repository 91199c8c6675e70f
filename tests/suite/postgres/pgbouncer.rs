//! These need a real PgBouncer, so they run with `scripts/test --all`.

use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use agentic_runtime::{Actor, Builder, NewEvent, OrganizationId, Verdict};
use agentic_testkit::ManualClock;
use agentic_tests::{Schema, database_url};
use futures_util::future::join_all;
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;

use super::*;
use crate::probe::Probe;

/// In transaction mode, with fewer server connections than clients.
struct PgBouncer {
    process: Child,
    url: String,
    _folder: tempfile::TempDir,
}

impl PgBouncer {
    async fn start(settings: &str) -> Self {
        let program = std::env::var("PGBOUNCER")
            .expect("PGBOUNCER is not set: run scripts/test --all, which installs it");
        let server: PgConnectOptions = database_url().parse().unwrap();
        let (host, user, address) = (server.get_host(), server.get_username(), server.to_url_lossy());
        let password = address.password().map(|it| format!("password={it}")).unwrap_or_default();
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let folder = tempfile::tempdir().unwrap();
        let config = format!(
            "[databases]\npooled = host={host} port={} dbname={} user={user} {password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = any\npool_mode = transaction\n{settings}\n",
            server.get_port(),
            server.get_database().unwrap_or(user),
        );
        std::fs::write(folder.path().join("pgbouncer.ini"), config).unwrap();
        let mut command = Command::new(program);
        if rustix::process::geteuid().is_root() {
            command.args(["-u", "nobody"]);
        }
        let process = command.arg(folder.path().join("pgbouncer.ini")).stderr(Stdio::null()).spawn().unwrap();
        in_time(until(async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok())).await;
        Self { process, url: format!("postgresql://{user}@127.0.0.1:{port}/pooled"), _folder: folder }
    }

    async fn store(&self, schema: &Schema) -> PgStore {
        PgStore::open(PgStore::pool_for(&self.url).unwrap(), &schema.0).await.unwrap()
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

async fn with_fixture(case: impl AsyncFnOnce(Fixture)) {
    let (schema, pooler, clock) =
        (Schema::unused(), PgBouncer::start("default_pool_size = 2").await, ManualClock::new());
    case(Fixture::new(Arc::new(pooler.store(&schema).await.with_clock(clock.clone())), clock).await).await;
}

agentic_testkit::store_conformance!(with_fixture);

#[tokio::test(flavor = "multi_thread")]
async fn f17_everything_works_in_transaction_mode() {
    for settings in [
        "default_pool_size = 1",
        "default_pool_size = 3",
        "default_pool_size = 2\nmin_pool_size = 2\nserver_round_robin = 1",
    ] {
        let (schema, pooler, probe) = (Schema::unused(), PgBouncer::start(settings).await, Probe::default());
        let stores = join_all((0..3).map(|_| pooler.store(&schema))).await;
        let runtimes: Vec<_> = stores
            .into_iter()
            .map(|store| probe.register(Builder::new(Arc::new(store))).build().unwrap())
            .collect();
        let workers: Vec<_> = runtimes.iter().map(|runtime| runtime.spawn_worker()).collect();
        let tenant = async |n: usize| {
            let (runtime, admin) = (
                &runtimes[n % 3],
                Actor::user(OrganizationId::from_name(&n.to_string()), "admin").with_scopes(["*"]),
            );
            let flow = main([
                child("c", "inner").with("input", at("input")),
                await_reply("w", at("input.n"), 600),
                gate("g", 600),
            ]);
            runtime
                .definitions()
                .apply(&admin, [workflow("inner", call("a", "paid", at("input"))), flow])
                .await
                .unwrap()
                .unwrap();
            let id = runtime.start(&admin, "main", json!({ "n": n }), "key").await.unwrap().unwrap().run.id;
            runtime.emit(&admin, NewEvent::new("reply", json!({ "thread": n }), "e")).await.unwrap().unwrap();
            let inbox = async || runtime.inbox(&admin, None, None, 9).await.unwrap().unwrap().items;
            until(async || !inbox().await.is_empty()).await;
            runtime.decide(&admin, inbox().await[0].id, Verdict::Approved, None).await.unwrap().unwrap();
            assert_eq!(
                runtime.wait(&admin, id).await.unwrap().unwrap().output(),
                json!({"c": {"a": {"n": n}}})
            );
        };
        in_time(join_all((0..12).map(tenant))).await;
        join_all(workers.iter().map(|worker| worker.shutdown())).await;
        assert_eq!(probe.calls().len(), 12);
    }
}
