use futures_util::future::join_all;

use super::*;

on_each_store! {
    async fn e044_e113_e114_a_budget_stop_keeps_what_was_done_and_fails_if_nothing_was(w) {
        let flow = |cents| main([step("a", "paid"), step("b", "paid").tolerant(), step("c", "read")]).budget("max_cost_cents", cents);
        let run = w.play([flow(19)]).await;
        assert_eq!((run.partial(), run.cost), ((BudgetExhausted, json!({"a": {"name": "a"}})), Money::cents(10)));
        let run = w.play([flow(9)]).await;
        assert_eq!((run.failure(), run.error().unwrap().partial_reason), (("budget_exhausted", Ceiling), Some(BudgetExhausted)));
        assert_eq!(w.play([flow(20)]).await.cost, Money::cents(20));
    }

    async fn the_count_of_calls_is_exact_in_parallel_and_policy_caps_it(w) {
        w.apply([main([par("p", (0..10).map(|n| step(&format!("s{n}"), "read")))]).budget("max_tool_calls", 4)]).await;
        for (cap, made) in [(7, 4), (3, 3)] {
            w.set_policy(json!({"ceilings": {"max_tool_calls": cap}})).await;
            let (reason, output) = w.run("main", json!({})).await.partial();
            assert_eq!((reason, keys(&output).len()), (LimitReached, made));
        }
    }

    async fn e084_ten_children_on_three_workers_share_their_roots_budget(w) {
        let inner = workflow("inner", seq("s", [step("a", "paid"), step("b", "paid")])).budget("max_cost_cents", 5);
        w.apply([inner, main([par("p", (0..10).map(|n| child(&format!("c{n}"), "inner")))]).budget("max_cost_cents", 75)]).await;
        let _workers: Vec<_> = (0..3).map(|_| w.process_with(|it| it.slots(4)).spawn_worker()).collect();
        let run = w.ended(w.start("main", json!({})).await.id).await;
        assert_eq!((run.partial().0, run.cost, w.probe.calls().len()), (BudgetExhausted, Money::cents(70), 7));
        assert_eq!(w.spent_today().await, (Money::cents(70), Money::ZERO));
    }

    async fn the_day_cap_is_exact_across_runs_and_processes_and_ends_at_midnight(w) {
        w.apply([main([step("a", "paid")])]).await;
        w.set_policy(json!({"day_cap_cents": 55})).await;
        let runs = join_all((0..20).map(|_| w.start("main", json!({})))).await;
        let workers: Vec<_> = (0..3).map(|_| w.process_with(|it| it.slots(4)).runtime.spawn_worker()).collect();
        let ended = join_all(runs.iter().map(|run| w.ended(run.id))).await;
        assert_eq!(ended.iter().filter(|run| run.status() == Status::Succeeded).count(), 5);
        assert_eq!(w.spent_today().await, (Money::cents(50), Money::ZERO));
        join_all(workers.iter().map(|worker| worker.shutdown())).await;
        w.pass(12 * HOUR).await;
        w.run("main", json!({})).await.output();
    }

    async fn a_call_that_only_a_reservation_blocks_waits_for_it(w) {
        w.apply([workflow("second", step("b", "paid"))]).await;
        w.set_policy(json!({"day_cap_cents": 15})).await;
        let (_, _, first) = w.in_flight([main([call("a", "paid", json!({"hold": "a", "transient": 1}))])], 1).await;
        let second = w.start("second", json!({})).await.id;
        until(async || w.read(second).await.due_at > Some(w.now())).await;
        assert_eq!((w.read(second).await.status(), w.spent_today().await), (Status::Running, (Money::ZERO, Money::cents(10))));

        w.probe.release("a");
        w.ended(second).await.output();
        w.clock.advance(Duration::from_secs(1));
        assert_eq!(w.ended(first).await.failure(), ("budget_exhausted", Ceiling));
    }

    async fn a_call_whose_cost_is_unknown_is_charged_its_reservation(w) {
        let (dead, _, id) = w.in_flight([main([held("a", "paid")])], 1).await;
        dead.kill();
        w.cancel(id).await;
        w.advance(LEASE).await;
        assert_eq!((w.read(id).await.cost, w.spent_today().await), (Money::cents(10), (Money::cents(10), Money::ZERO)));
    }

    async fn e032_e033_starts_over_the_day_cap_are_logged_and_create_nothing(w) {
        w.set_policy(json!({"day_cap_cents": 0})).await;
        // The definition does not even exist, so the cap is checked before any freeze.
        let starts = (0..500).map(|n| w.runtime.start_with(&w.admin, StartRequest::new("main", json!({}), n.to_string()).triggered()));
        assert!(join_all(starts).await.into_iter().all(|it| it.unwrap() == Err(StartRefusal::OrganizationBudgetExhausted)));
        let log = w.runtime.decisions(&w.admin, None, 1000).await.unwrap().unwrap().items;
        assert_eq!((log.len(), w.runs().await.len()), (500, 0));
        assert!(log.iter().all(|it| it.run_id.is_none() && it.judgement.rule == "day_cap_cents"));
    }
}
