//! Runs in flight, while the scheduler changes or is away.

use super::*;

fn held(id: &str) -> Value {
    call(id, "write", json!({"name": id, "hold": id}))
}

async fn approve_all(w: &World, count: usize) {
    eventually(async || w.inbox().await.len() == count).await;
    for item in w.inbox().await {
        w.runtime.decide(&w.admin, item.id, Verdict::Approved, None).await.unwrap().unwrap();
    }
}

#[tokio::test]
async fn runs_in_flight_move_to_temporal_and_back_and_to_temporal_again() {
    in_time(async {
        let w = World::under(shared()).await;
        let calls = ["a", "b", "c", "d"];
        let gates = calls.map(|id| gate(&format!("g{id}"), DAY));
        w.apply([workflow("calls", seq("all", calls.map(held))), workflow("gates", seq("all", gates))]).await;
        let (calling, parked) = (w.start("calls", json!({})).await.id, w.start("gates", json!({})).await.id);
        for (n, call) in calls.into_iter().enumerate() {
            let process = w.process();
            let worker = if n % 2 == 0 { process.runtime.spawn_worker() } else { process.spawn_worker() };
            w.probe.reach(n + 1).await;
            approve_all(&w, 1).await;
            eventually(async || !w.inbox().await.is_empty() || !w.read(parked).await.status().is_live())
                .await;
            tokio::join!(biased; worker.shutdown(), async { w.probe.release(call) });
        }
        w.settle().await;
        for id in [calling, parked] {
            w.read(id).await.output();
        }
        assert_eq!(w.probe.names(), calls);
        assert!(count(&history(&address(), parked).await, EventType::ActivityTaskCompleted) >= 2);
    })
    .await;
}

#[tokio::test]
async fn both_kinds_of_worker_share_one_store_and_one_lane_limit() {
    in_time(async {
        let w = World::under(shared()).await;
        w.apply([main([held("a")])]).await;
        w.set_policy(json!({"lane_limits": {"interactive": 3}})).await;
        for _ in 0..8 {
            w.start("main", json!({})).await;
        }
        let _built_in = w.process_with(|it| it.slots(1)).runtime.spawn_worker();
        w.probe.reach(1).await;
        let _under_temporal = [w.process().spawn_worker(), w.process().spawn_worker()];
        w.probe.reach(3).await;
        // Long enough for a fourth run to have begun, if it could.
        sleep(Duration::from_millis(1500)).await;
        assert_eq!(w.probe.calls().len(), 3);
        w.probe.release("a");
        eventually(async || w.runs().await.iter().all(|run| run.status == Status::Succeeded)).await;
        assert_eq!(w.probe.calls().len(), 8);
    })
    .await;
}

#[tokio::test]
async fn a_run_that_a_dead_built_in_worker_held_is_taken_over() {
    in_time(async {
        let w = World::under(shared()).await;
        w.apply([main([call("a", "put", json!({"hold": "a"}))])]).await;
        let dead = w.process();
        dead.runtime.spawn_worker();
        let id = dead.start("main", json!({})).await.id;
        w.probe.reach(1).await;
        dead.kill();
        w.probe.release("a");
        w.clock.advance(Duration::from_secs(60));
        w.settle().await;
        w.read(id).await.output();
        let [(first, _), (second, _)] = w.probe.calls().try_into().expect("two calls");
        assert_eq!((first.idempotency_key, second.attempt), (second.idempotency_key, 2));
    })
    .await;
}

#[tokio::test]
async fn while_temporal_is_away_starts_and_decisions_are_accepted_and_a_redelivery_doubles_nothing() {
    in_time(async {
        let mut server = DevServer::stopped();
        let w = World::under(Temporal::new(&server.address)).await;
        w.apply([main([gate("g", DAY), step("after", "write")]), workflow("long", held("long"))]).await;
        let worker = w.process_with(|it| it.lease(Duration::from_secs(3))).spawn_worker();
        let (early, long) = (w.start("main", json!({})).await.id, w.start("long", json!({})).await.id);
        server.resume().await;
        w.probe.reach(1).await;
        eventually(async || !w.inbox().await.is_empty()).await;

        server.kill().await;
        approve_all(&w, 1).await;
        let late = w.start("main", json!({})).await.id;
        // Past the heartbeat timeout, so that the call in flight is delivered again.
        sleep(Duration::from_secs(3)).await;
        assert_eq!((w.probe.names(), w.read(late).await.status()), (vec!["long".into()], Status::Queued));

        server.resume().await;
        w.ended(early).await.output();
        approve_all(&w, 1).await;
        w.ended(late).await.output();
        history_with(&server.address, long, EventType::ActivityTaskCompleted).await;
        w.probe.release("long");
        w.ended(long).await.output();
        assert_eq!(w.probe.names(), ["long", "after", "after"]);

        server.kill().await;
        worker.shutdown().await;
    })
    .await;
}
