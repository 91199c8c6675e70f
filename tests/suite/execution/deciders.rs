//! Who may decide an approval, and what they may correct.

use agentic_runtime::{Actor, WaitId};

use super::*;

fn review() -> Value {
    gate("review", HOUR)
        .with("input", at("input"))
        .with("editable", json!({"total": {"type": "number", "minimum": 0}, "note": {"type": "string"}}))
}

async fn decide(w: &Process, actor: &Actor, item: WaitId, verdict: Verdict) -> Result<(), DecisionRefusal> {
    w.runtime.decide(actor, item, verdict, None).await.unwrap().map(drop)
}

on_each_store! {
    async fn d033_an_edit_replaces_its_keys_and_the_journal_keeps_both_versions(w) {
        w.apply([main([review(), call("post", "write", at("steps.review.output.input"))])]).await;
        let shown = json!({"total": 1200, "vendor": "acme"});
        let id = w.run("main", shown.clone()).await.id;
        let item = w.only_item().await;
        assert_eq!(json!(item)["editable"], review()["editable"]);
        let edit = Verdict::Edited(json!({"total": 120}));
        w.runtime.decide(&w.user(&["approval.decide"]), item.id, edit, Some("a slip")).await.unwrap().unwrap();
        w.process().settle().await;

        let corrected = json!({"total": 120, "vendor": "acme"});
        let decision = json!({"input": corrected, "decided_by": {"kind": "user", "id": "somebody"}, "comment": "a slip"});
        assert_eq!(w.read(id).await.output(), json!({"review": decision, "post": corrected}));
        let span = &w.spans(id).await[1];
        assert_eq!((span.input.as_deref(), span.output.as_ref()), (Some(&shown), Some(&decision)));
    }

    async fn an_invalid_edit_is_refused_and_leaves_the_item_open(w) {
        w.apply([main([review()])]).await;
        let id = w.run("main", json!({"total": 1, "vendor": "acme"})).await.id;
        let item = w.only_item().await.id;
        for (edit, why) in [
            (json!({"total": -1}), "`total` is refused"),
            (json!({"total": 2, "vendor": "other"}), "`vendor` is not editable"),
            (json!([1]), "a mapping"),
            (json!({"note": "x".repeat(40_000)}), "the limit is 32768"),
        ] {
            let refusal = decide(&w, &w.admin, item, Verdict::Edited(edit)).await.unwrap_err();
            assert!(refusal.code() == "invalid" && refusal.to_string().contains(why), "{refusal}");
        }
        w.decide(item, Verdict::Approved).await;
        let output = w.read(id).await.output();
        assert_eq!((&output["review"]["input"], &output["review"]["comment"]), (&json!({"total": 1, "vendor": "acme"}), &Value::Null));
    }

    async fn a_policy_approval_and_a_plain_node_are_never_editable(w) {
        w.set_policy(rule("*", "require_approval")).await;
        let id = w.play([main([gate("g", HOUR), step("a", "write")])]).await.id;
        for _start_node_and_call in 0..3 {
            let item = w.only_item().await.id;
            assert_eq!(decide(&w, &w.admin, item, Verdict::Edited(json!({}))).await.unwrap_err().code(), "invalid");
            w.decide(item, Verdict::Approved).await;
        }
        assert_eq!(keys(&w.read(id).await.output()), ["a"]);
    }

    async fn a_node_or_a_rule_narrows_who_may_decide(w) {
        let narrowed = |it: Value| it.with("approver_scope", "finance").with("allow_self", false);
        let rules = ["run.start", "write"].map(|action| narrowed(json!({"action": action, "definition": "inner", "effect": "require_approval"})));
        w.apply([workflow("inner", seq("s", [narrowed(gate("g", HOUR)), step("a", "write")])), main([child("c", "inner")])]).await;
        w.set_policy(json!({ "rules": rules })).await;
        let id = w.run("main", json!({})).await.id;
        for _start_node_and_call in 0..3 {
            let item = w.only_item().await.id;
            for verdict in [Verdict::Approved, Verdict::Rejected] {
                assert_eq!(decide(&w, &w.admin, item, verdict).await, Err(DecisionRefusal::OwnRun));
            }
            for (held, lacking) in [(["approval.decide", "write"], "finance"), (["finance", "write"], "approval.decide")] {
                assert_eq!(decide(&w, &w.user(&held), item, Verdict::Approved).await, Err(DecisionRefusal::Forbidden(lacking.into())));
            }
            decide(&w, &w.user(&["approval.decide", "write", "finance"]), item, Verdict::Approved).await.unwrap();
            w.settle().await;
        }
        w.read(id).await.output();
    }

    async fn a_lax_rule_does_not_hide_a_strict_one(w) {
        let asks = || json!({"action": "write", "effect": "require_approval"});
        let unrelated = asks().with("approver_scope", "legal").with("when", test("arguments.name", "eq", "other"));
        w.set_policy(json!({"rules": [asks(), asks().with("approver_scope", "finance"), asks().with("allow_self", false), unrelated]})).await;
        w.play([main([step("a", "write")])]).await;
        assert_eq!(json!(w.only_item().await)["approvers"], json!({"scopes": ["finance"], "except": {"kind": "user", "id": "admin"}}));
    }
}
