//! Live events between processes. These never read the store unprompted, so the relay alone moves them.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use agentic_core::store::{Listener, Relay, StoreError};
use agentic_redis::RedisRelay;
use agentic_runtime::{Builder, LocalRelay};
use agentic_tests::Backend;
use sqlx::postgres::PgListener;
use tokio::process::{Child, Command};

use super::*;
use crate::world::{in_time, until};

const SECRET: &str = "the launch code is \0\"🦀";

fn host(w: &World, relay: impl FnOnce(Builder) -> Builder) -> TestHost {
    let register = |it: Builder| relay(w.probe.register(it).poll_interval(Duration::from_secs(HOUR)));
    TestHost::on(w.database.store.clone(), w.clock.clone(), register)
}

/// One process works, and the other hears it all: far more text than one message holds, and the ending.
async fn one_hears_the_other(w: &World, worker: &TestHost, hearer: &TestHost, key: &str) {
    let speech = format!("hold {key}{}", SECRET.repeat(500));
    w.probe.script(ScriptedModel::new([say(&speech)]));
    let steps = [gate("first", HOUR), gate("second", HOUR), agent_node("ask", "helper")];
    worker.apply([agent("helper", &[]), main(steps)]).await;
    let id = worker.run("main", json!({})).await.id;
    let mut ear = Ear::on(hearer, id).await;
    ear.until("run.updated").await;

    // Text is lost until the worker has heard of the subscriber, so that is given time.
    worker.decide(worker.inbox().await[0].id, Verdict::Approved).await;
    ear.until("approval.requested").await;
    tokio::time::sleep(Duration::from_millis(200)).await;
    let hears = async {
        while text(&ear.1) != speech {
            ear.until("text.delta").await;
        }
        w.probe.release(&speech["hold ".len()..]);
    };
    tokio::join!(worker.decide(worker.inbox().await[0].id, Verdict::Approved), hears);
    assert_eq!(ear.rest().await.last().unwrap()["run"], json!(worker.read(id).await));
}

#[tokio::test]
async fn runtimes_of_one_process_share_a_local_relay() {
    let (w, relay) = (World::new(Backend::Memory).await, LocalRelay::default());
    let [worker, hearer] = [(); 2].map(|()| host(&w, |it| it.relay(relay.clone())));
    in_time(one_hears_the_other(&w, &worker, &hearer, "a")).await;
}

#[tokio::test]
async fn postgres_relays_by_itself_shows_other_listeners_nothing_and_comes_back() {
    let w = World::new(Backend::Postgres).await;
    let (_, pool, schema) = w.database.postgres.as_ref().unwrap();
    let (worker, hearer) = (host(&w, |it| it), host(&w, |it| it));
    let listeners = async |select: &'static str| {
        let sql = format!(
            "SELECT {select} FROM pg_stat_activity WHERE application_name = $1 AND query LIKE 'LISTEN \"agentic_live%'"
        );
        let rows = sqlx::query_scalar::<_, String>(sqlx::AssertSqlSafe(sql)).bind(&schema.0);
        rows.fetch_all(pool).await.unwrap()
    };
    in_time(async {
        one_hears_the_other(&w, &worker, &hearer, "a").await;
        let channel = listeners("split_part(query, '\"', 2)").await.remove(0);
        assert_eq!(listeners("pg_terminate_backend(pid, 5000)::text").await.len(), 2);
        until(async || listeners("query").await.len() == 2).await;

        let mut other = PgListener::connect_with(pool).await.unwrap();
        other.listen(&channel).await.unwrap();
        one_hears_the_other(&w, &worker, &hearer, "b").await;
        sqlx::query("SELECT pg_notify($1, 'the end')").bind(&channel).execute(pool).await.unwrap();
        let mut overheard = String::new();
        while !overheard.ends_with("the end") {
            overheard += other.recv().await.unwrap().payload();
        }
        // The word `launch`, as it is and in hex.
        assert!(
            overheard.len() > 8000 && !overheard.contains("launch") && !overheard.contains("6c61756e6368")
        );
    })
    .await;
}

/// Counts what is sent, and never answers.
#[derive(Clone, Default)]
struct Stuck(LocalRelay, Arc<AtomicUsize>);

#[async_trait::async_trait]
impl Relay for Stuck {
    async fn send(&self, _: &[Vec<u8>]) -> Result<(), StoreError> {
        self.1.fetch_add(1, SeqCst);
        std::future::pending().await
    }

    async fn listen(&self) -> Result<Box<dyn Listener>, StoreError> {
        self.0.listen().await
    }
}

#[tokio::test]
async fn e129_a_relay_that_hangs_holds_up_no_run_and_no_ending() {
    let (w, stuck) = (World::new(Backend::Memory).await, Stuck::default());
    let worker = host(&w, |it| it.relay(stuck.clone()));
    let hearer = w.process_with(|it| it.relay(stuck.0.clone()));
    let id = w.play([main([gate("g", HOUR), step("a", "write")])]).await.id;
    in_time(async {
        worker.settle().await;
        until(async || stuck.1.load(SeqCst) > 0).await;
        let mut ear = Ear::on(&hearer, id).await;
        ear.until("run.updated").await;
        worker.decide(w.inbox().await[0].id, Verdict::Approved).await;
        w.read(id).await.output();
        ear.until("run.completed").await;
    })
    .await;
}

#[tokio::test]
async fn with_no_subscriber_nothing_is_relayed_but_a_greeting() {
    let (w, relay) = (World::new(Backend::Memory).await, LocalRelay::default());
    let (mut listener, worker) = (relay.listen().await.unwrap(), host(&w, |it| it.relay(relay.clone())));
    w.probe.script(ScriptedModel::new([say("hello there")]));
    w.apply([agent("helper", &[]), main([step("a", "write"), agent_node("ask", "helper")])]).await;
    worker.settle().await;
    assert!(String::from_utf8(in_time(listener.next()).await.unwrap()).unwrap().contains(r#"["hello"]"#));
    worker.run("main", json!({})).await.output();
    assert!(tokio::time::timeout(Duration::from_millis(200), listener.next()).await.is_err());
}

async fn start_redis(socket: &std::path::Path, relay: &RedisRelay) -> Child {
    let program = std::env::var("REDIS_SERVER").expect("REDIS_SERVER is not set: run scripts/test --all");
    let mut command = Command::new(program);
    command.args(["--port", "0", "--save", "", "--unixsocket"]).arg(socket);
    let server = command.stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    until(async || relay.listen().await.is_ok()).await;
    server
}

#[tokio::test]
async fn redis_relays_and_comes_back_after_a_restart_that_stops_no_run() {
    let (w, folder) = (World::new(Backend::Sqlite).await, tempfile::tempdir().unwrap());
    let socket = folder.path().join("redis");
    let relay = || RedisRelay::new(format!("redis+unix://{}", socket.display()), "live").unwrap();
    let [worker, hearer] = [(); 2].map(|()| host(&w, |it| it.relay(relay())));
    in_time(async {
        let mut server = start_redis(&socket, &relay()).await;
        one_hears_the_other(&w, &worker, &hearer, "a").await;

        worker.apply([main([gate("g", HOUR)])]).await;
        let id = worker.run("main", json!({})).await.id;
        let mut ear = Ear::on(&hearer, id).await;
        ear.until("run.updated").await;
        server.kill().await.unwrap();
        worker.decide(w.inbox().await[0].id, Verdict::Approved).await;
        worker.read(id).await.output();

        let _server = start_redis(&socket, &relay()).await;
        ear.until("run.completed").await;
        // The longest pause between two tries at listening.
        tokio::time::sleep(Duration::from_millis(1300)).await;
        one_hears_the_other(&w, &worker, &hearer, "b").await;
    })
    .await;
}

#[test]
fn a_bad_url_for_a_relay_is_refused_without_its_password() {
    let refusal = RedisRelay::new("http://user:hunter2@localhost", "live").err().unwrap().to_string();
    assert!(refusal.contains("redis://") && !refusal.contains("hunter2"), "{refusal}");
}
