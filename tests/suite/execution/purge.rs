use agentic_runtime::core::funds::Account;
use agentic_runtime::{AccessRefusal, Grouping, NewEvent, Purge, Purged};

use super::*;

const SECRET: &str = "zq-private-zq";

fn secret() -> Value {
    json!({"name": SECRET, "fail": SECRET, "message": SECRET})
}

impl World {
    async fn purge(&self, which: Purge) -> (usize, usize) {
        let Purged { runs, pending_trees } = self.runtime.purge(&self.admin, which).await.unwrap().unwrap();
        (runs, pending_trees)
    }

    /// Every row of every table, as text. Memory has no tables to dump, so there it is all that a session can read.
    async fn dump(&self, runs: &[RunId]) -> String {
        let (mut session, mut seen) = (self.store.read().await.unwrap(), String::new());
        let (organization, filter) = (self.admin.organization, agentic_core::store::WaitFilter::Runs(runs));
        for key in runs.iter().map(|&id| agentic_runtime::RunKey { organization, id }) {
            seen += &format!(
                "{:?}",
                (session.run(key).await, session.journal(key, 0).await, session.messages(&[(key, 0)]).await)
            );
        }
        format!("{seen}{:?}{}", session.waits(organization, filter).await, self.database.dump().await)
    }
}

on_each_store! {
    async fn a_purge_leaves_tombstones_and_none_of_the_payload(w) {
        let inner = workflow("inner", call("a", "read", at("input")));
        let steps = [call("pay", "paid", json!({"to": at("input.name")})), child("c", "inner").with("input", at("input")).tolerant(), await_reply("r", at("input.name"), 60),
            gate("g", 60).with("input", at("input")), gate("h", 60).with("input", at("input"))];
        w.apply([inner, main(steps)]).await;
        let start = || StartRequest::new("main", secret(), "key").label("customer", SECRET);
        let id = w.runtime.start_with(&w.admin, start()).await.unwrap().unwrap().run.id;
        w.emit("reply", json!({"thread": SECRET})).await;
        w.runtime.decide(&w.admin, w.only_item().await.id, Verdict::Approved, Some(SECRET)).await.unwrap().unwrap();
        w.settle().await;
        let (child, before) = (w.named("inner").await.id, w.read(id).await);
        assert!(w.dump(&[id, child]).await.contains(SECRET));

        assert_eq!(w.runtime.purge(&w.user(&["run.cancel"]), Purge::Run(id)).await.unwrap(), Err(AccessRefusal::Forbidden("run.purge")));
        assert_eq!(w.runtime.purge(&w.stranger(), Purge::Run(id)).await.unwrap(), Err(AccessRefusal::NotFound));
        assert_eq!(w.runtime.purge(&w.admin, Purge::Run(child)).await.unwrap(), Err(AccessRefusal::NotARoot(id)));
        assert_eq!((w.purge(Purge::Run(id)).await, w.purge(Purge::Run(id)).await), ((2, 0), (0, 0)));

        assert!(!w.dump(&[id, child]).await.contains(SECRET));
        let after = w.read(id).await;
        assert_eq!((after.is_purged(), after.status(), after.cost, after.created_at), (true, Status::Cancelled, Money::cents(10), before.created_at));
        assert_eq!((w.runs().await, w.inbox().await, w.spans(id).await.len()), (vec![], vec![], 0));
        let again = w.runtime.start_with(&w.admin, start()).await.unwrap().unwrap();
        assert_eq!((again.duplicate, again.run), (true, after));
        let today = Account::date_of(w.now());
        assert_eq!(w.runtime.usage_by(&w.admin, &Grouping::Day, today..=today).await.unwrap().unwrap()[0].spent.cost_cents, Money::cents(10));
    }

    async fn a_purge_by_label_or_organization_spares_everything_else(w) {
        w.apply([workflow("inner", seq("none", [])), main([child("c", "inner")])]).await;
        w.definitions().apply(&w.stranger(), [main([])]).await.unwrap().unwrap();
        let theirs = w.runtime.start_with(&w.stranger(), StartRequest::new("main", json!({}), "key").label("customer", "1")).await.unwrap().unwrap();
        futures_util::future::join_all((0..105).map(|_| w.start_for("1", "main", json!({})))).await;
        w.start_for("2", "main", json!({})).await;
        w.settle().await;
        assert_eq!((w.purge(Purge::Label("customer".into(), "1".into())).await, w.runs().await.len()), ((210, 0), 2));
        assert_eq!((w.purge(Purge::Organization).await, w.runs().await.len()), ((2, 0), 0));
        assert!(!w.runtime.run(&w.stranger(), theirs.run.id).await.unwrap().unwrap().is_purged());
    }

    async fn a_tree_with_a_call_in_flight_is_purged_once_that_has_settled(w) {
        let (process, _worker, id) = w.in_flight([main([call("a", "paid", json!({"hold": "a", "bytes": 64}))])], 1).await;
        assert_eq!(w.purge(Purge::Run(id)).await, (0, 1));
        w.probe.release("a");
        until(async || w.spent_today().await == (Money::cents(10), Money::ZERO)).await;
        process.kill();
        w.pass(30).await;
        assert!(w.read(id).await.is_purged() && !w.dump(&[id]).await.contains("xxxxxxxx"));
    }

    async fn retention_takes_only_what_is_old_and_what_no_live_run_could_use(w) {
        let keeper = w.process_with(|it| it.retention(Duration::from_secs(2 * DAY)));
        let inner = |n: u32| workflow("inner", call("a", "read", json!({"version": n})));
        let slow = main([gate("g", 9 * DAY), await_reply("r", json!(1), 60), child("c", "inner")]).budget("max_run_duration_s", 20 * DAY);
        let emit = async |id: &str| w.runtime.emit(&w.admin, NewEvent::new("reply", json!({"thread": 1}), id)).await.unwrap().unwrap().duplicate;
        w.apply([inner(1), slow, workflow("quick", step("q", "read"))]).await;
        emit("before").await;
        w.pass(1).await;
        let (old, live) = (w.run("quick", json!({})).await, w.run("main", json!({})).await);
        emit("during").await;
        w.apply([inner(2)]).await;
        w.pass(3 * DAY).await;
        let recent = w.run("inner", json!({})).await;
        assert_eq!(w.runtime.sweep().await.unwrap().runs, 0, "by default all is kept");

        assert_eq!(keeper.runtime.sweep().await.unwrap().runs, 1);
        assert_eq!((w.read(old.id).await.is_purged(), w.read(recent.id).await.is_purged()), (true, false));
        assert_eq!(w.store.snapshot(old.organization_id, old.snapshot).await.unwrap(), None);
        assert_eq!((emit("during").await, w.only_item().await.run_id), (true, live.id));
        w.process().decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!((&w.read(live.id).await.output()["c"]["a"]["version"], emit("before").await), (&json!(1), false));
        w.run("quick", json!({})).await.output();
    }

    async fn a_purge_erases_how_each_run_ended(w) {
        w.apply([workflow("fails", call("a", "read", secret())), workflow("waits", gate("g", 60)), main([step(SECRET, "read")])]).await;
        let mut ids = Vec::new();
        for name in ["fails", "main", "waits"] {
            ids.push(w.run(name, json!({})).await.id);
        }
        w.runtime.cancel(&w.admin, ids[2], SECRET).await.unwrap().unwrap();
        w.settle().await;
        let erased = w.read(ids[0]).await.erased();
        assert_eq!(w.purge(Purge::Organization).await, (3, 0));
        assert_eq!(w.read(ids[0]).await, erased);
        for id in ids {
            let run = w.read(id).await;
            assert!(!format!("{run:?}").contains(SECRET), "{run:?}");
        }
    }

    async fn a_purge_of_many_counts_the_trees_that_must_wait(w) {
        let _running = w.in_flight([main([held("a", "read")])], 1).await;
        assert_eq!(w.purge(Purge::Organization).await, (0, 1));
    }
}
