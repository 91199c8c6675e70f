//! One child for each item of a list, and what feeds any wide node.

use std::collections::HashSet;

use agentic_core::run::Source;

use super::*;

fn kids(width: u32) -> Value {
    child("kids", "inner").with("input", at("input.items")).with("max_fanout", width)
}

/// A child that hands its input to a tool, and gives what that answers.
fn inner(tool: &str) -> Value {
    workflow("inner", call("a", tool, at("input"))).with("result", at("steps.a.output"))
}

fn codes(output: &Value) -> Vec<&str> {
    output["kids"].as_array().unwrap().iter().map(|it| it["error"]["code"].as_str().unwrap_or("ok")).collect()
}

on_each_store! {
    async fn d047_e122_each_item_starts_one_child_under_its_own_key(w) {
        w.apply([inner("send"), main([kids(3)])]).await;
        w.line.lossy.store(true, SeqCst);
        let run = w.run("main", json!({"items": [{"name": "a"}, {"name": "b", "fail": "bounced"}, {"name": "c"}]})).await;
        let ids = Vec::from_iter(w.runs().await.iter().skip(1).map(|it| it.id));
        assert_eq!((ids.len(), w.probe.calls().len()), (3, 3));
        assert_eq!(run.output()["kids"], json!([
            {"ok": true, "data": {"name": "a"}, "run_id": ids[0]},
            {"ok": false, "error": {"code": "bounced", "message": "no"}, "run_id": ids[1]},
            {"ok": true, "data": {"name": "c"}, "run_id": ids[2]},
        ]));
        assert_eq!(w.read(ids[2]).await.idempotency_key, Source::WorkflowStep.start_key(&format!("{}/2:kids", run.id)));
        assert_eq!(w.outline(run.id).await[1..5], ["run kids/0 ok", "tool a ok", "run kids/1 error", "tool a error"]);
    }

    async fn d047_agents_fan_out_too(w) {
        let model = w.probe.script(agentic_testkit::ScriptedModel::new([agentic_testkit::say("Hello.")]));
        let each = agent_node("each", "writer").with("input", at("input.names")).with("max_fanout", 5).with("as", "text");
        w.apply([agent("writer", &[]), main([each]).with("result", json!({"drafts": at("steps.each.data")}))]).await;
        let output = w.run("main", json!({"names": ["a", "b"]})).await.output();
        assert_eq!((&output["drafts"], model.prompts().len()), (&json!([{"text": "Hello."}, {"text": "Hello."}]), 2));
    }

    async fn the_concurrency_bounds_live_children_and_defaults_to_the_width(w) {
        for (node, live) in [(kids(30), 25), (kids(30).with("fanout_concurrency", 2), 2)] {
            w.apply([workflow("inner", gate("g", DAY)), main([node])]).await;
            let id = w.run("main", json!({"items": vec![json!({}); 25]})).await.id;
            let items = w.inbox().await;
            w.process().decide(items[0].id, Verdict::Rejected).await;
            assert_eq!((items.len(), w.inbox().await.len()), (live, live.min(24)));
            w.cancel(id).await;
            assert_eq!(w.inbox().await, []);
        }
    }

    async fn however_a_child_ends_its_siblings_go_on_and_then_a_platform_error_fails_the_node(w) {
        let inner = workflow("inner", branch("b", test("input.name", "eq", "broken"), broken("x"), call("a", "read", at("input"))));
        w.apply([inner, main([kids(9).with("fanout_concurrency", 1).tolerant(), step("after", "read")])]).await;
        let run = w.run("main", json!({"items": [{"name": "broken"}, {"name": "last"}]})).await;
        assert_eq!((run.failure(), w.probe.names()), (("reference_truncated", Platform), vec!["?".into(), "last".into()]));
    }

    async fn a_child_that_is_refused_or_cancelled_is_one_failed_item(w) {
        let strict = workflow("inner", gate("g", DAY)).with("input_schema", json!({"type": "object", "required": ["to"]}));
        w.apply([strict, main([kids(3)])]).await;
        let id = w.run("main", json!({"items": [{}, {"to": 1}, {"to": 2}]})).await.id;
        w.cancel(w.inbox().await[0].run_id).await;
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        let output = w.read(id).await.output();
        assert_eq!((codes(&output), &output["kids"][0]["run_id"]), (vec!["start_refused", "child_cancelled", "ok"], &Value::Null));
    }

    async fn a_partial_child_is_a_failed_item_that_stops_the_walk_unless_tolerated(w) {
        let second = branch("b", test("input.more", "eq", true), step("second", "read"), seq("no", []));
        w.apply([workflow("inner", seq("s", [step("first", "read"), second])).budget("max_tool_calls", 1)]).await;
        for (node, ran) in [(kids(3), vec!["kids"]), (kids(3).tolerant(), vec!["after", "kids"])] {
            w.apply([main([node.with("fanout_concurrency", 1), step("after", "read")])]).await;
            let (reason, output) = w.run("main", json!({"items": [{"more": true}, {}]})).await.partial();
            assert_eq!((reason, keys(&output), codes(&output)), (LimitReached, ran, vec!["limit_reached", "ok"]));
        }
    }

    async fn a_spent_budget_keeps_what_the_children_did_and_is_never_tolerated(w) {
        let parent = |cents| main([kids(9).with("fanout_concurrency", 1).tolerant(), step("after", "read")]).budget("max_cost_cents", cents);
        w.apply([inner("paid"), parent(25)]).await;
        let (reason, output) = w.run("main", json!({"items": vec![json!({}); 4]})).await.partial();
        assert_eq!((reason, keys(&output), codes(&output)), (BudgetExhausted, vec!["kids"], vec!["ok", "ok", "budget_exhausted", "budget_exhausted"]));
        w.apply([parent(5)]).await;
        assert_eq!(w.run("main", json!({"items": [{}, {}]})).await.failure(), ("budget_exhausted", Ceiling));
    }

    async fn the_parents_deadline_ends_the_children_that_are_live_and_starts_no_more(w) {
        let inner = workflow("inner", branch("b", test("input.slow", "eq", true), gate("g", DAY), seq("no", [])));
        w.apply([inner, main([kids(9).with("fanout_concurrency", 1)]).budget("max_run_duration_s", HOUR)]).await;
        let id = w.run("main", json!({"items": [{}, {"slow": true}, {}]})).await.id;
        w.pass(HOUR).await;
        assert_eq!(codes(&w.read(id).await.partial().1), ["ok", "max_run_duration", "max_run_duration"]);
        assert_eq!(Vec::from_iter(w.runs().await.iter().map(|it| it.status)), [Status::Succeeded, Status::Succeeded, Status::Cancelled]);
    }

    async fn d040_the_widest_fan_out_runs_each_child_once(w) {
        let parent = main([kids(768).with("as", "n")]).with("result", json!({"last": at("steps.kids.data.767"), "failed": at("steps.kids.failed")}));
        w.apply([inner("write"), parent]).await;
        assert_eq!(w.run("main", json!({"items": Vec::from_iter(0..768)})).await.output(), json!({"last": {"n": 767}, "failed": 0}));
        let calls = w.probe.calls();
        assert_eq!((calls.len(), HashSet::<_>::from_iter(calls.iter().map(|(_, it)| it["n"].as_u64())).len()), (768, 768));
    }

    async fn one_wide_nodes_data_feeds_the_next(w) {
        let look = call("look", "read", at("input.items")).wide(9, 2).with("with", json!({"output": at("input.found")}));
        let next = kids(9).with("input", at("steps.look.data")).with("as", "item").with("with", json!({"missed": at("steps.look.failed")}));
        w.apply([inner("write"), main([look, next]).with("result", json!({"all": at("steps.kids.data")}))]).await;
        let output = w.run("main", json!({"items": [{}, {"fail": "gone"}, {}], "found": 7})).await.output();
        assert_eq!(output["all"], json!([{"item": 7, "missed": 1}, {"item": 7, "missed": 1}]));
    }

    async fn a_key_clash_fails_before_any_call(w) {
        let wide = [call("each", "read", at("input.items")).wide(9, 1), kids(9)].map(|it| it.with("with", at("input.shared")));
        for node in wide.iter().flat_map(|it| [it.clone(), it.clone().with("as", "k")]) {
            w.apply([inner("read"), main([node])]).await;
            for shared in [json!({"k": 2}), json!([])] {
                assert_eq!(w.run("main", json!({"items": [{}, {"k": 1}], "shared": shared})).await.failure(), ("invalid_input", Business));
            }
        }
        assert_eq!((w.probe.calls().len(), w.runs().await.len()), (0, 8));
    }

    async fn an_item_that_was_cut_never_flows_on_through_data(w) {
        let each = call("each", "read", at("input.items")).wide(2, 2);
        let flow = |path| main([each.clone()]).with("result", json!({"x": at(path), "failed": at("steps.each.failed")}));
        let items = json!({"items": [{"output": 1}, {"bytes": 5000}]});
        w.apply([flow("steps.each.data.0")]).await;
        assert_eq!(w.run("main", items.clone()).await.output(), json!({"x": 1, "failed": 0}));
        w.apply([flow("steps.each.data")]).await;
        assert_eq!(w.run("main", items).await.failure(), ("reference_truncated", Platform));
    }
}
