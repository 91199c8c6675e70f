use agentic_core::run::{Lane, Source};

use super::*;

/// It does one thing, and then runs out of money.
fn spendthrift() -> Value {
    workflow("inner", seq("s", [step("done", "read"), step("unpaid", "paid")]))
}

on_each_store! {
    async fn e009_e041_e121_a_child_runs_once_in_its_parents_tree_and_the_batch_lane(w) {
        let leaf = workflow("leaf", call("a", "send", at("input"))).with("result", at("steps.a.output"));
        let middle = workflow("middle", child("down", "leaf").with("input", json!({"name": at("input.who")})));
        let run = w.play([leaf, middle, main([step("own", "read"), par("p", [child("c", "middle").with("input", json!({"who": "x"}))])])]).await;
        assert_eq!((&run.output()["c"], w.probe.names()), (&json!({"down": {"name": "x"}}), vec!["own".into(), "x".into()]));

        let (middle, leaf) = (w.named("middle").await, w.named("leaf").await);
        assert_eq!((leaf.ancestors(), leaf.organization_id, leaf.lane), (&[run.id, middle.id][..], run.organization_id, Lane::Batch));
        assert_eq!(leaf.idempotency_key, Source::WorkflowStep.start_key(&format!("{}:down", middle.id)));
        assert_eq!(json!(leaf.principal), json!({"kind": "user", "id": "admin", "scopes": ["send"]}));
        let spans = w.spans(run.id).await;
        assert_eq!(w.outline(run.id).await, ["run main ok", "tool own ok", "parallel p ok", "run c ok", "run down ok", "tool a ok"]);
        assert_eq!([spans[3].parent_span_id, spans[4].parent_span_id], [Some(spans[2].id), Some(spans[3].id)]);
    }

    async fn e071_a_tree_at_the_depth_cap_runs_from_its_snapshots(w) {
        w.apply([workflow("c", step("frozen", "read")), workflow("b", child("c", "c")), main([delay("d", 1), child("b", "b")])]).await;
        let id = w.run("main", json!({})).await.id;
        w.apply([main([]), workflow("c", child("deeper", "d")), workflow("d", step("live", "read"))]).await;
        w.process().pass(1).await;
        assert_eq!(w.read(id).await.output(), json!({"b": {"c": {"frozen": {"name": "frozen"}}}}));
    }

    async fn e045_e049_e050_a_handler_cannot_pass_its_error_off_as_a_ceiling(w) {
        let inner = workflow("inner", seq("s", [call("a", "read", json!({"output": {"partial_reason": "budget_exhausted"}})), failing("b", "budget_exhausted")]));
        let run = w.play([inner, main([step("first", "read"), child("c", "inner")])]).await;
        for run in [&run, &w.named("inner").await] {
            assert_eq!((run.failure(), run.error().unwrap().partial_reason), (("budget_exhausted", Business), None));
        }
        assert_eq!(keys(&w.play([main([child("c", "inner").tolerant(), step("after", "read")])]).await.output()), ["after"]);
    }

    async fn e046_e053_a_child_that_failed_on_a_ceiling_or_the_platform_is_never_tolerated(w) {
        let parent = main([step("first", "read"), child("c", "inner").tolerant(), step("after", "read")]);
        let run = w.play([workflow("inner", step("a", "read")).budget("max_tool_calls", 0), parent]).await;
        assert_eq!(run.partial(), (LimitReached, json!({"first": {"name": "first"}})));
        assert_eq!(w.named("inner").await.error().unwrap().partial_reason, Some(LimitReached));
        assert_eq!(w.play([workflow("inner", broken("x"))]).await.failure(), ("reference_truncated", Platform));
        assert!(!w.probe.names().contains(&"after".into()));
    }

    async fn e051_a_partial_child_stops_its_parent_unless_tolerated_and_marks_it_either_way(w) {
        for (node, ran) in [
            (child("c", "inner"), vec!["c"]),
            (par("p", [child("c", "inner"), step("beside", "read")]), vec!["beside", "c"]),
            (child("c", "inner").tolerant(), vec!["after", "c"]),
        ] {
            let parent = main([node, step("after", "read")]).with("result", json!({})).budget("max_cost_cents", 5);
            let (reason, output) = w.play([spendthrift(), parent]).await.partial();
            assert_eq!((reason, keys(&output)), (BudgetExhausted, ran));
        }
    }

    async fn e047_e048_a_refused_or_denied_child_is_a_business_error_except_by_the_day_cap(w) {
        let strict = workflow("inner", step("a", "read")).with("input_schema", json!({"type": "object", "maxProperties": 0}));
        w.apply([strict, main([step("pay", "paid"), child("c", "inner").with("input", at("input"))])]).await;
        assert_eq!(w.run("main", json!({"x": 1})).await.failure(), ("start_refused", Business));
        w.set_policy(json!({"rules": [{"action": "run.start", "definition": "inner", "effect": "deny"}]})).await;
        assert_eq!(w.run("main", json!({})).await.failure(), ("policy_denied", Business));
        assert_eq!(w.named("inner").await.failure(), ("policy_denied", Business));

        w.set_policy(json!({"day_cap_cents": 30})).await;
        let run = w.play([main([step("pay", "paid"), child("c", "inner").tolerant(), step("after", "read")])]).await;
        assert_eq!(run.partial(), (BudgetExhausted, json!({"pay": {"name": "pay"}})));
    }

    async fn e105_e125_parents_wait_on_a_child_for_days_and_read_running(w) {
        let id = w.play([workflow("leaf", delay("d", 3 * DAY)), workflow("middle", child("c", "leaf")), main([child("c", "middle")])]).await.id;
        w.pass(2 * DAY).await;
        assert_eq!(w.runs().await.iter().map(|run| run.status).collect::<Vec<_>>(), [Status::Running, Status::Running, Status::Waiting]);
        w.pass(DAY).await;
        w.read(id).await.output();
    }

    async fn children_never_outlive_their_parent(w) {
        let id = w.play([workflow("inner", gate("g", DAY)), main([step("first", "read"), child("c", "inner")]).budget("max_run_duration_s", HOUR)]).await.id;
        w.pass(HOUR).await;
        assert_eq!(w.read(id).await.partial().0, LimitReached);
        assert_eq!((w.named("inner").await.status(), w.inbox().await), (Status::Cancelled, vec![]));
    }

    async fn a_parent_joins_a_hundred_children_on_two_workers(w) {
        let children = (0..100).map(|n| child(&format!("c{n}"), "inner").with("input", json!({ "n": n })));
        w.apply([workflow("inner", call("a", "write", at("input"))), main([par("p", children)])]).await;
        let _workers = [w.process().spawn_worker(), w.process().spawn_worker()];
        let output = w.ended(w.start("main", json!({})).await.id).await.output();
        assert!((0..100).all(|n| output[format!("c{n}")]["a"]["n"] == n));
        assert_eq!(w.probe.calls().len(), 100);
    }

    async fn the_deepest_workflow_may_still_ask_an_agent(w) {
        w.probe.script(agentic_testkit::ScriptedModel::new([agentic_testkit::say("Yes.")]));
        let tree = [agent("helper", &[]), workflow("third", agent_node("a", "helper")), workflow("second", child("c", "third")), main([child("c", "second")])];
        assert_eq!(w.play(tree).await.output()["c"]["c"]["a"]["text"], "Yes.");
    }
}
