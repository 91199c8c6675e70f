use agentic_runtime::conversation::Price;
use agentic_runtime::{Cause, ModelSpec, Tool};
use agentic_testkit::{ScriptedModel, say};

use super::*;

/// A process that also has the tool `scarce`.
fn limited(w: &World, limit: impl FnOnce(Tool) -> Tool) -> Process {
    let scarce = w.probe.tool("scarce").read().timeout(Duration::from_secs(5)).max_output_bytes(256);
    w.process_with(|it| it.tool(limit(scarce)))
}

async fn start_many(process: &Process, count: usize) -> Vec<RunId> {
    let mut ids = Vec::new();
    for _ in 0..count {
        ids.push(process.start("main", json!({})).await.id);
    }
    ids
}

async fn count_held(process: &Process, ids: &[RunId]) -> usize {
    let mut held = 0;
    for &id in ids {
        let why = process.runtime.explain(&process.admin, id).await.unwrap().unwrap();
        let causes = Vec::from_iter(why.reasons.into_iter().map(|it| it.cause));
        held += usize::from(causes == [Cause::RateLimit { callee: "scarce".into() }]);
    }
    held
}

on_each_store! {
    async fn calls_in_flight_are_limited_across_workers_and_a_held_one_spends_no_attempt(w) {
        let processes = [(); 3].map(|()| limited(&w, |it| it.max_concurrency(2)));
        processes[0].apply([main([held("a", "scarce")])]).await;
        let _workers = processes.each_ref().map(|it| it.runtime.spawn_worker());
        let mut ids = Vec::new();
        for process in &processes {
            ids.extend(start_many(process, 4).await);
        }
        until(async || count_held(&w, &ids).await == 10).await;
        w.probe.reach(2).await;
        assert_eq!(w.probe.calls().len(), 2);

        // The clock stands still, so only the calls that settle can wake the rest.
        w.probe.release("a");
        for id in ids {
            w.ended(id).await.output();
        }
        assert_eq!(Vec::from_iter(w.probe.calls().iter().map(|(call, _)| call.attempt)), [1; 12]);
    }

    async fn no_sixty_seconds_hold_more_starts_than_the_limit(w) {
        let process = limited(&w, |it| it.max_per_minute(3));
        process.apply([main([step("a", "scarce")]).budget("max_run_duration_s", HOUR)]).await;
        start_many(&process, 1).await;
        process.pass(30).await;
        start_many(&process, 7).await;
        let mut made = Vec::new();
        for seconds in [0, 30, 2, 28, 2, 30, 2, 30] {
            process.pass(seconds).await;
            made.push(w.probe.calls().len());
        }
        assert_eq!(made, [3, 3, 4, 4, 6, 7, 7, 8]);
    }

    async fn a_worker_wakes_held_runs_when_the_minute_is_over(w) {
        let process = limited(&w, |it| it.max_per_minute(1));
        process.apply([main([step("a", "scarce")]).budget("max_run_duration_s", HOUR)]).await;
        let _worker = process.runtime.spawn_worker();
        w.ended(start_many(&process, 1).await[0]).await.output();
        let ids = start_many(&process, 1).await;
        until(async || count_held(&w, &ids).await == 1 && w.read(ids[0]).await.due_at.is_some()).await;
        assert_eq!(w.read(ids[0]).await.due_at, Some(w.now() + Duration::from_secs(HOUR)), "it does not poll");
        w.clock.advance(Duration::from_secs(62));
        w.ended(ids[0]).await.output();
    }

    async fn organizations_take_turns_under_one_limit(w) {
        let process = limited(&w, |it| it.max_per_minute(1));
        let flow = |name| main([step(name, "scarce")]).budget("max_run_duration_s", HOUR);
        process.apply([flow("ours")]).await;
        process.definitions().apply(&w.stranger(), [flow("theirs")]).await.unwrap().unwrap();
        start_many(&process, 10).await;
        process.settle().await;
        process.runtime.start(&w.stranger(), "main", json!({}), "key").await.unwrap().unwrap();
        process.pass(2 * 62).await;
        assert_eq!(w.probe.calls().len(), 3);
        assert!(w.probe.names().contains(&"theirs".into()));
    }

    async fn a_wide_tool_and_its_retries_keep_to_the_limit(w) {
        let process = limited(&w, |it| it.max_per_minute(4));
        let items = json!([{"transient": 1}, {}, {}, {}, {}, {}]);
        let wide = call("all-of-them", "scarce", at("input.items")).wide(6, 6);
        process.apply([main([wide]).budget("max_run_duration_s", HOUR)]).await;
        let id = process.run("main", json!({ "items": items })).await.id;
        process.pass(59).await;
        assert_eq!(w.probe.calls().len(), 4);
        process.pass(3).await;
        w.read(id).await.output();
        assert_eq!(w.probe.calls().len(), 7);
    }

    async fn a_dead_workers_room_lapses_with_its_lease(w) {
        let [doomed, next] = [(); 2].map(|()| limited(&w, |it| it.max_concurrency(1)));
        doomed.apply([main([held("a", "scarce")]), workflow("other", step("b", "scarce"))]).await;
        let _worker = doomed.runtime.spawn_worker();
        let first = start_many(&doomed, 1).await[0];
        w.probe.reach(1).await;
        doomed.kill();
        let second = next.run("other", json!({})).await.id;
        assert_eq!(count_held(&w, &[second]).await, 1);
        w.probe.release("a");
        next.advance(LEASE).await;
        w.read(first).await.output();
        w.read(second).await.output();
    }

    async fn runs_that_ended_in_the_line_hold_nobody_up(w) {
        let process = limited(&w, |it| it.max_per_minute(1));
        process.apply([main([step("a", "scarce")]).budget("max_run_duration_s", HOUR)]).await;
        let ids = start_many(&process, 70).await;
        process.settle().await;
        let last = process.run("main", json!({})).await.id;
        for id in ids {
            w.cancel(id).await;
        }
        process.pass(62).await;
        w.read(last).await.output();
    }

    async fn a_held_call_reserves_nothing_and_ends_at_its_deadline(w) {
        let process = limited(&w, |it| it.max_per_minute(1).cost(Money::cents(10)));
        process.apply([main([step("a", "scarce"), step("b", "scarce")]).budget("max_run_duration_s", 20)]).await;
        let id = process.run("main", json!({})).await.id;
        assert_eq!(w.spent_today().await, (Money::cents(10), Money::ZERO));
        process.pass(20).await;
        assert_eq!(w.read(id).await.partial().0, LimitReached);
    }

    async fn a_limit_that_is_lifted_frees_the_line(w) {
        let before = limited(&w, |it| it.max_per_minute(1));
        before.apply([main([step("a", "scarce")]).budget("max_run_duration_s", HOUR)]).await;
        let worker = before.runtime.spawn_worker();
        let ids = start_many(&before, 5).await;
        until(async || count_held(&w, &ids).await == 4).await;
        worker.shutdown().await;
        limited(&w, |it| it).pass(62).await;
        assert_eq!(w.probe.calls().len(), 5);
    }

    async fn a_models_turns_are_limited_too(w) {
        let mut spec = ModelSpec::new("local", "scarce", Price::default());
        spec.rate_limit.max_per_minute = Some(1);
        let model = ScriptedModel::new([say("Done.")]);
        let process = w.process_with(|it| it.model(spec, model.clone()));
        process.apply([agent("main", &[]).with("model", json!({"provider": "local", "model": "scarce"}))]).await;
        process.run("main", json!({})).await.output();
        let second = process.run("main", json!({})).await.id;
        assert_eq!(model.prompts().len(), 1);
        process.pass(62).await;
        w.read(second).await.output();
    }
}

#[test]
fn a_limit_of_nothing_is_refused() {
    let tool = crate::probe::Probe::default().tool("scarce").max_concurrency(0);
    let built =
        agentic_runtime::Runtime::builder(agentic_store_memory::MemoryStore::new()).tool(tool).build();
    assert!(built.err().unwrap().to_string().contains("`max_concurrency` is 1 to 1000"));
}
