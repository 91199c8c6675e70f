//! Each format version has a store of each kind in `tests/stored`, with a run parked in every kind of
//! wait. Every later release must open them all, and finish what they hold.
//!
//! `AGENTIC_REWRITE=1` writes those of [`FORMAT`] again, which needs `pg_dump`. Once a version is
//! released its files never change: the next migration raises `FORMAT`, and adds a pair.

use std::path::{Path, PathBuf};
use std::time::Duration;

use agentic_core::store::Token;
use agentic_core::{Clock, Digest};
use agentic_runtime::{Grouping, Money, Purge, Request, RerunRequest, Status, StoreError, Verdict};
use agentic_store_sqlite::SqliteStore;
use agentic_testkit::{ScriptedModel, ask, say};
use agentic_tests::{Backend, Database, Schema, database_url};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

use crate::build::*;
use crate::world::{DAY, Ending, HOUR, Process, World, in_time};

const FORMAT: u32 = 1;
/// Stands for the schema's name in a dump.
const SCHEMA: &str = "stored_schema";

/// Each but the agent writes, waits in its own way, and writes again.
fn definitions() -> Vec<Value> {
    let paid = |id| call(id, "paid", json!({"hold": "for ever"}));
    let waits = [
        ("queued", seq("nothing", [])),
        ("admission", seq("nothing", [])),
        ("approval", gate("gate", DAY)),
        ("ruled", step("mail", "send")),
        ("doubt", call("maybe", "write", json!({"unknown": 1}))),
        ("event", await_reply("reply", json!(7), DAY)),
        ("delay", delay("pause", HOUR)),
        ("retry", call("flaky", "read", json!({"transient": 1}))),
        ("children", child("each", "approval").with("input", at("input.items")).wide(2, 2)),
        ("limited", seq("twice", [step("first", "scarce"), step("second", "scarce")])),
        ("lost", call("slow", "put", json!({"hold": "for ever"}))),
        ("funds", par("both", [paid("one"), paid("two")])),
        ("failed", call("no", "read", json!({"fail": "no"}))),
        ("nightly", seq("nothing", [])),
    ];
    let around = |(name, wait): (&str, _)| {
        let [before, after] =
            ["before", "after"].map(|id| call(id, "write", json!({"name": format!("{id} {name}")})));
        let stop = json!([{"event_type": "stop", "match": {"id": at("input.id")}}]);
        let flow = workflow(name, seq("all", [before, wait, after])).with("cancel_on", stop);
        flow.budget("max_run_duration_s", 2 * DAY).budget("max_cost_cents", 15)
    };
    waits
        .into_iter()
        .map(around)
        .chain([agent("agent", &["write", "send"]).budget("max_run_duration_s", DAY)])
        .collect()
}

fn process(w: &World) -> Process {
    let write = json!({"name": "before agent"});
    w.probe.script(ScriptedModel::new([ask([("write", write)]), ask([("send", json!({}))]), say("Sent.")]));
    w.process_with(|it| it.tool(w.probe.tool("scarce").read().max_per_minute(1)))
}

async fn park_runs(w: &World) {
    let (host, doomed, input) = (process(w), process(w), json!({"id": 0, "items": [{"id": 1}, {"id": 2}]}));
    host.apply(definitions()).await;
    let held = json!({"action": "run.start", "definition": "admission", "effect": "require_approval"});
    host.set_policy(json!({"rules": [{"action": "send", "effect": "require_approval"}, held]})).await;
    host.set_triggers(
        json!([{"name": "nightly", "definition": "nightly", "cron": "0 13 * * *", "input": {"id": 0}}]),
    )
    .await;
    for name in "admission approval ruled doubt event delay retry children limited agent".split(' ') {
        assert!(host.run(name, input.clone()).await.status().is_live(), "{name}");
    }
    let purged = host.run("failed", input.clone()).await.id;
    host.runtime.purge(&host.admin, Purge::Run(purged)).await.unwrap().unwrap();
    host.run("failed", input.clone()).await.failure();

    let (_worker, made) = (doomed.runtime.spawn_worker(), w.probe.calls().len());
    for name in ["lost", "funds"] {
        doomed.start(name, input.clone()).await;
    }
    w.probe.reach(made + 4).await;
    doomed.kill();
    host.start("queued", input).await;
    let admin = host.admin.clone();
    let token = Token {
        id: uuid::Uuid::nil(),
        organization_id: admin.organization,
        identity: admin.identity,
        scopes: admin.scopes,
        created_at: host.now(),
    };
    w.database.tokens.put_token(Digest::of("secret"), &token).await.unwrap();
}

async fn finish_runs(w: &World) {
    let host = process(w);
    w.probe.release("for ever");
    assert_eq!((host.runs().await.len(), host.inbox().await.len()), (16, 7));
    host.emit("reply", json!({"thread": 7})).await;
    for item in host.inbox().await {
        let doubt = matches!(item.request, Request::UnknownEffect { .. });
        host.decide(item.id, if doubt { Verdict::Retry } else { Verdict::Approved }).await;
    }
    host.advance(Duration::from_secs(2 * HOUR)).await;

    let runs = host.runs().await;
    assert_eq!(runs.len(), 17, "the schedule fires");
    for summary in runs {
        let run = host.read(summary.id).await;
        assert!(host.spans(run.id).await.len() > 2);
        match &*run.definition_name {
            "funds" => drop(run.partial()),
            "failed" => drop(
                host.runtime.rerun(&host.admin, RerunRequest::new(run.id, "key")).await.unwrap().unwrap(),
            ),
            _ => drop(run.output()),
        }
    }
    host.settle().await;
    assert!(host.runs().await.iter().all(|run| [Status::Succeeded, Status::Failed].contains(&run.status)));
    let mut begun = Vec::from_iter(w.probe.names().into_iter().filter(|name| name.starts_with("before")));
    begun.sort();
    assert_eq!(
        begun,
        ["before admission", "before nightly", "before queued"],
        "no stored work is done again"
    );

    let today = chrono::DateTime::from(w.database.clock.now()).date_naive();
    let usage = host.runtime.usage_by(&host.admin, &Grouping::Day, today..=today).await.unwrap().unwrap();
    assert_eq!(usage[0].spent.cost_cents, Money::cents(10));
    assert!(w.database.tokens.token(Digest::of("secret")).await.unwrap().is_some());
}

fn file(format: u32, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("stored/format-{format}.{extension}"))
}

/// A store with the runs parked, if the files are to be written again.
async fn rewriting(backend: Backend) -> Option<World> {
    std::env::var_os("AGENTIC_REWRITE")?;
    let w = World::new(backend).await;
    park_runs(&w).await;
    Some(w)
}

async fn on_sqlite(path: &Path, sql: String) {
    let mut connection = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
}

#[tokio::test]
async fn every_stored_sqlite_file_opens_and_its_runs_finish() {
    if let Some(w) = rewriting(Backend::Sqlite).await {
        std::fs::write(file(FORMAT, "sqlite"), []).unwrap();
        on_sqlite(&w.database.file(), format!("VACUUM INTO '{}'", file(FORMAT, "sqlite").display())).await;
    }
    for format in 1..=FORMAT {
        let fill = async |path: &Path, _: &str| _ = std::fs::copy(file(format, "sqlite"), path).unwrap();
        in_time(finish_runs(&World::on(Database::filled(Backend::Sqlite, fill).await))).await;
    }
}

#[tokio::test]
async fn every_stored_postgres_schema_opens_and_its_runs_finish() {
    if let Some(w) = rewriting(Backend::Postgres).await {
        let Schema(schema) = &w.database.postgres.as_ref().unwrap().2;
        let mut pg_dump = std::process::Command::new("pg_dump");
        let dump =
            pg_dump.args(["--inserts", "--no-owner", "--schema", schema, &database_url()]).output().unwrap();
        assert!(dump.status.success(), "{dump:?}");
        let dump = String::from_utf8(dump.stdout).unwrap().replace(schema, SCHEMA);
        // Comments, and what is meant for `psql` or for one version of the server.
        let is_noise =
            |line: &str| line.is_empty() || ["--", "\\", "SET "].iter().any(|it| line.starts_with(it));
        let statements = dump.lines().filter(|line| !is_noise(line)).flat_map(|line| [line, "\n"]);
        std::fs::write(file(FORMAT, "sql"), String::from_iter(statements)).unwrap();
    }
    for format in 1..=FORMAT {
        let fill = async |_: &Path, schema: &str| {
            let dump = std::fs::read_to_string(file(format, "sql")).unwrap().replace(SCHEMA, schema);
            let mut connection = PgConnection::connect(&database_url()).await.unwrap();
            let script = format!("SET check_function_bodies = false; {dump}");
            sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut connection).await.unwrap();
        };
        in_time(finish_runs(&World::on(Database::filled(Backend::Postgres, fill).await))).await;
    }
}

#[tokio::test]
async fn a_sqlite_file_from_a_newer_release_is_refused() {
    let database = Database::new(Backend::Sqlite).await;
    on_sqlite(&database.file(), format!("PRAGMA user_version = {}", FORMAT + 1)).await;
    let why =
        format!("its format is version {}, and this release knows {FORMAT}; upgrade Agentic", FORMAT + 1);
    assert_eq!(SqliteStore::open(database.file()).await.err(), Some(StoreError::Unreadable(why)));
}
