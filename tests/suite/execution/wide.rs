use super::*;

fn each(tool: &str, width: u32, concurrency: u32) -> Value {
    call("each", tool, at("input.items")).wide(width, concurrency)
}

fn named(names: &[&str]) -> Value {
    json!({"items": names.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>()})
}

fn oks(output: &Value) -> Vec<bool> {
    output["each"].as_array().unwrap().iter().map(|item| item["ok"] == true).collect()
}

on_each_store! {
    async fn d045_e058_results_keep_the_lists_order_within_the_concurrency(w) {
        w.apply([main([each("read", 5, 2)])]).await;
        w.spawn_worker();
        let id = w.start("main", json!({"items": [{"hold": "0", "output": 0}, {"hold": "1", "output": 1}, {"output": 2}]})).await.id;
        w.probe.reach(2).await;
        assert_eq!(w.spans(id).await.len(), 3);
        w.probe.release("1");
        w.probe.reach(3).await;
        w.probe.release("0");
        assert_eq!(w.ended(id).await.output()["each"], json!([{"ok": true, "data": 0}, {"ok": true, "data": 1}, {"ok": true, "data": 2}]));
    }

    async fn d079_e059_the_whole_list_is_checked_before_any_call(w) {
        w.apply([main([each("read", 2, 2)])]).await;
        assert_eq!(w.run("main", named(&[])).await.output(), json!({"each": []}));
        for (items, code) in [(json!([{}, {}, {}]), "fanout_exceeded"), (json!([{}, 1]), "invalid_input"), (json!({}), "invalid_input")] {
            assert_eq!(w.run("main", json!({ "items": items })).await.failure(), (code, Business));
        }
        assert!(w.probe.calls().is_empty());
    }

    async fn e060_a_business_error_settles_one_item(w) {
        w.apply([main([each("read", 3, 1)])]).await;
        let output = w.run("main", json!({"items": [{}, {"fail": "not_found"}, {}]})).await.output();
        assert_eq!((oks(&output), &output["each"][1]["error"]), (vec![true, false, true], &json!({"code": "not_found", "message": "no"})));
    }

    async fn e061_e069_a_ceiling_keeps_the_prefix_and_makes_no_call_past_it(w) {
        for (ceiling, most, reason) in [("max_tool_calls", 2, LimitReached), ("max_cost_cents", 25, BudgetExhausted)] {
            w.apply([main([each("paid", 9, 4).tolerant(), step("after", "read")]).budget(ceiling, most)]).await;
            let run = w.run("main", named(&["a", "b", "c", "d", "e"])).await;
            assert_eq!((run.partial().0, oks(&run.partial().1)), (reason, vec![true, true, false]));
            assert_eq!(w.outline(run.id).await[1..], ["tool each/0 ok", "tool each/1 ok"]);
        }
    }

    async fn e062_a_later_result_leaves_no_hole_behind_an_earlier_ceiling(w) {
        w.apply([main([each("paid", 9, 3)]).budget("max_cost_cents", 30)]).await;
        let id = w.run("main", json!({"items": [{}, {"transient": 1}, {}, {}]})).await.id;
        w.pass(1).await;
        assert_eq!((oks(&w.read(id).await.partial().1), w.probe.calls().len()), (vec![true, false], 4));
    }

    async fn e063_e064_e065_the_earliest_platform_error_outweighs_a_ceiling(w) {
        w.apply([main([each("read", 9, 4).tolerant()]).budget("max_tool_calls", 3)]).await;
        w.set_policy(json!({"rules": [{"action": "read", "effect": "require_approval", "when": {"op": "exists", "path": "arguments.ask"}}]})).await;
        let id = w.run("main", json!({"items": [{}, {"unknown": 99}, {}, {}]})).await.id;
        w.pass(60).await;
        assert_eq!(w.read(id).await.failure(), ("tool_interrupted", Platform));
        let run = w.run("main", json!({"items": [{}, {"ask": 1}, {"ask": 1}]})).await;
        assert_eq!((run.failure().1, run.error().unwrap().message.contains("wide")), (Platform, true));
        assert_eq!(w.outline(run.id).await[1..], ["tool each/0 ok", "tool each/1 error"]);
    }

    async fn e066_a_fault_retries_its_own_item_alone(w) {
        w.apply([main([each("read", 3, 3)])]).await;
        let id = w.run("main", json!({"items": [{"name": "a"}, {"name": "b", "transient": 1}, {"name": "c"}]})).await.id;
        w.process().pass(1).await;
        assert_eq!((oks(&w.read(id).await.output()), w.probe.names().concat()), (vec![true; 3], "abcb".into()));
    }

    async fn e067_a_wide_tool_cannot_wait_for_a_person(w) {
        w.apply([main([each("read", 3, 3).tolerant()])]).await;
        w.set_policy(rule("read", "require_approval")).await;
        assert_eq!(w.run("main", named(&["a", "b"])).await.failure(), ("read_tool_needs_approval", Platform));
        assert_eq!((w.inbox().await, w.probe.calls().len()), (vec![], 0));
    }

    async fn e068_an_envelope_past_its_limit_fails_and_is_never_cut(w) {
        // The tool's limit grew after the workflow was published.
        w.apply([main([each("tiny", 200, 20)])]).await;
        let grown = w.bare_process(|it| it.tool(w.probe.tool("tiny").read().max_output_bytes(30_000)));
        assert_eq!(grown.run("main", json!({"items": vec![json!({"bytes": 25_000}); 200]})).await.failure(), ("fanout_output_too_large", Business));
    }
}
