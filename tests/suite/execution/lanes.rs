use agentic_runtime::Actor;

use super::*;

async fn start_in_batch(w: &Process, name: &str) -> RunId {
    let script = Actor::machine(w.admin.organization, "script").with_scopes(["*"]);
    w.runtime.start(&script, name, json!({}), uuid::Uuid::now_v7()).await.unwrap().unwrap().run.id
}

on_each_store! {
    async fn e110_e111_a_tree_three_deep_runs_in_one_slot(w) {
        w.apply([workflow("c", step("a", "read")), workflow("b", par("p", [child("one", "c"), child("two", "c")])), main([child("b", "b")])]).await;
        w.set_policy(json!({"lane_limits": {"interactive": 1, "batch": 1}})).await;
        w.process_with(|it| it.slots(1)).run("main", json!({})).await.output();
    }

    async fn e126_e133_a_full_batch_lane_holds_up_no_person_and_fails_nothing(w) {
        w.apply([workflow("bulk", held("a", "put")).budget("max_run_duration_s", 60), main([])]).await;
        w.set_policy(json!({"lane_limits": {"batch": 1}})).await;
        let process = w.process_with(|it| it.lease(Duration::from_secs(HOUR)));
        process.runtime.spawn_worker();
        let (_, queued) = (start_in_batch(&process, "bulk").await, start_in_batch(&process, "bulk").await);
        w.probe.reach(1).await;
        w.clock.advance(Duration::from_secs(600));
        w.ended(process.start("main", json!({})).await.id).await.output();
        assert_eq!(w.read(queued).await.status(), Status::Queued);
        w.probe.release("a");
        w.ended(queued).await.output();
    }

    async fn f15_a_limit_holds_across_workers_and_a_dead_one_leaks_no_slot(w) {
        w.apply([main([held("a", "put")])]).await;
        w.set_policy(json!({"lane_limits": {"batch": 3}})).await;
        for _ in 0..12 {
            start_in_batch(&w, "main").await;
        }
        for round in 1..=2 {
            let processes: Vec<_> = (0..4).map(|_| w.process_with(|it| it.slots(2))).collect();
            let _workers: Vec<_> = processes.iter().map(|it| it.runtime.spawn_worker()).collect();
            w.probe.reach(3 * round).await;
            w.settle().await;
            assert_eq!(w.runs().await.iter().filter(|run| run.status == Status::Running).count(), 3);
            processes.iter().for_each(Process::kill);
            w.clock.advance(LEASE);
        }
        w.probe.release("a");
        w.settle().await;
        assert!(w.runs().await.iter().all(|run| run.status == Status::Succeeded));
        assert_eq!(w.probe.calls().len(), 12 + 6);
    }

    async fn a_backlog_that_holds_every_slot_shuts_nobody_out(w) {
        w.apply([main([held("ours", "read")])]).await;
        w.definitions().apply(&w.stranger(), [main([step("theirs", "read")])]).await.unwrap().unwrap();
        futures_util::future::join_all((0..20).map(|_| w.start("main", json!({})))).await;
        let _worker = w.process_with(|it| it.slots(8)).spawn_worker();
        w.probe.reach(8).await;
        let theirs = w.runtime.start(&w.stranger(), "main", json!({}), "key").await.unwrap().unwrap().run.id;
        w.runtime.wait(&w.stranger(), theirs).await.unwrap().unwrap().output();
        assert_eq!(w.probe.calls().len(), 8 + 1);
    }

    async fn one_organizations_backlog_delays_no_other(w) {
        w.apply([main([step("ours", "read")])]).await;
        w.definitions().apply(&w.stranger(), [main([step("theirs", "read")])]).await.unwrap().unwrap();
        futures_util::future::join_all((0..50).map(|_| w.start("main", json!({})))).await;
        w.clock.advance(Duration::from_secs(1));
        w.runtime.start(&w.stranger(), "main", json!({}), "key").await.unwrap().unwrap();
        w.process_with(|it| it.slots(1)).settle().await;
        assert!(w.probe.names()[..2].contains(&"theirs".into()));
    }
}
