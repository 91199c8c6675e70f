//! Reading how earlier nodes went: `$first`, statuses, and conditions on two facts.

use super::*;

fn either(when: Value) -> Value {
    branch("b", when, step("yes", "read"), step("no", "read"))
}

on_each_store! {
    async fn first_gives_the_first_item_that_resolves(w) {
        let taken = first([at("steps.yes.output"), at("steps.no.output")]);
        let result = json!({"taken": at("steps.after.output.name"), "note": first([at("input.note"), json!({"none": true})])});
        w.apply([main([either(test("input.x", "eq", 1)), call("after", "read", taken)]).with("result", result)]).await;
        assert_eq!(w.run("main", json!({"x": 1, "note": null})).await.output(), json!({"taken": "yes", "note": null}));
        assert_eq!(w.run("main", json!({"x": 2})).await.output(), json!({"taken": "no", "note": {"none": true}}));
    }

    async fn first_stands_in_a_list_a_match_and_a_condition(w) {
        let thread = || first([at("input.thread"), at("input.id")]);
        let each = call("each", "read", first([at("input.items"), json!([{"name": "fallback"}])])).wide(2, 2);
        let choice = either(test("", "eq", first([at("input.wanted"), json!(7)])).with("path", thread()));
        w.apply([main([each, await_reply("reply", thread(), HOUR), choice])]).await;
        w.run("main", json!({"id": 7})).await;
        w.emit("reply", json!({"thread": 7})).await;
        assert_eq!(w.probe.names(), ["fallback", "yes"]);
    }

    async fn first_never_passes_over_cut_data_and_fails_if_nothing_resolves(w) {
        let flow = |options: [Value; 2]| main([call("a", "read", json!({"bytes": 5000})), call("b", "read", json!({"x": first(options)}))]);
        assert_eq!(w.play([flow([at("steps.a.output.big"), json!("")])]).await.failure(), ("reference_truncated", Platform));
        assert_eq!(w.play([flow([at("input.a"), at("input.b")])]).await.failure(), ("unresolved_reference", Business));
    }

    async fn every_settled_leaf_has_a_status(w) {
        let skipped = branch("b", test("input.x", "eq", 1), step("skipped", "read"), seq("no", []));
        let leaves = [step("fine", "read"), failing("soft", "gone").tolerant(), child("kid", "inner").tolerant(), skipped,
            delay("rest", 1), await_reply("heard", json!(1), HOUR), await_reply("silent", json!(2), 1), gate("g", HOUR)];
        let ids = ["fine", "soft", "kid", "skipped", "rest", "heard", "silent", "g"];
        let statuses = Value::from_iter(ids.map(|id| first([at(&format!("steps.{id}.status")), json!("none")])));
        let flow = main(leaves).with("result", json!({"statuses": statuses, "soft": at("steps.soft.error"), "kid": at("steps.kid.error.code")}));
        let id = w.play([workflow("inner", failing("a", "refused")), flow]).await.id;
        w.emit("reply", json!({"thread": 1})).await;
        w.pass(2).await;
        w.process().decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!(w.read(id).await.output(), json!({
            "statuses": ["succeeded", "failed", "failed", "none", "succeeded", "succeeded", "timed_out", "succeeded"],
            "soft": {"code": "gone", "message": "no"},
            "kid": "refused",
        }));
    }

    async fn a_tolerated_partial_child_reads_failed(w) {
        let inner = workflow("inner", seq("s", [step("a", "read"), step("b", "read")])).budget("max_tool_calls", 1);
        let reader = call("after", "read", json!({"status": at("steps.c.status"), "code": at("steps.c.error.code"), "kept": at("steps.c.output.a.name")}));
        let run = w.play([inner, main([child("c", "inner").tolerant(), reader])]).await;
        assert_eq!(run.partial().1["after"], json!({"status": "failed", "code": "limit_reached", "kept": "a"}));
    }

    async fn a_condition_compares_two_facts(w) {
        for (op, b, taken) in [("gt", json!(1), "yes"), ("gt", json!(2), "no"), ("eq", json!(2.0), "yes"), ("in", json!([1, 2]), "yes"), ("not_in", json!([2]), "no")] {
            w.apply([main([either(test("input.a", op, at("input.b")))])]).await;
            assert_eq!(keys(&w.run("main", json!({"a": 2, "b": b})).await.output()), [taken], "{op}");
            assert_eq!(keys(&w.run("main", json!({"a": 2})).await.output()), ["no"], "{op}");
            if op != "eq" {
                let run = w.run("main", json!({"a": 2, "b": "2"})).await;
                assert_eq!((run.failure().0, run.error().unwrap().message.contains("`input.b`")), ("condition_mismatch", true));
            }
        }
    }

    async fn a_rule_compares_two_facts_and_applies_if_one_is_missing(w) {
        w.apply([main([call("a", "write", at("input"))])]).await;
        w.set_policy(json!({"rules": [{"action": "write", "effect": "deny", "when": test("principal.id", "ne", at("arguments.owner"))}]})).await;
        w.run("main", json!({"owner": "admin"})).await.output();
        for input in [json!({"owner": "another"}), json!({})] {
            assert_eq!(w.run("main", input).await.failure(), ("denied", Business));
        }
    }
}
