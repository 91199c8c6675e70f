use super::*;

on_each_store! {
    async fn an_approval_is_asked_again_only_if_its_call_has_yet_to_run(w) {
        let (p, mend) = w.with_flaky();
        p.set_policy(rule("flaky", "require_approval")).await;
        let approve_all = async || {
            let mut asked = Vec::new();
            while let Some(item) = p.inbox().await.pop() {
                asked.extend(item.node);
                p.decide(item.id, Verdict::Approved).await;
            }
            asked
        };
        let first = p.play([main([gate("spent", DAY), step("a", "send"), gate("unspent", DAY), flaky("b")])]).await;
        assert_eq!(approve_all().await, ["spent", "unspent", "b"]);
        mend();
        let second = p.rerun(first.id).await;
        assert_eq!(approve_all().await, ["unspent", "b"]);
        p.rerun(second.id).await.output();
        assert_eq!(w.probe.names(), ["a"]);
    }

    async fn a_rerun_keeps_ended_waits_and_sees_each_event_since_the_first_run_once(w) {
        let (p, mend) = w.with_flaky();
        let reply = |id| await_reply(id, json!(1), DAY);
        let first = p.play([main([delay("d", HOUR), reply("one"), flaky("a"), reply("two"), reply("three")])]).await;
        p.pass(HOUR).await;
        for _ in 0..2 {
            p.emit("reply", json!({"thread": 1})).await;
        }
        p.pass(HOUR).await;
        mend();
        let second = p.rerun(first.id).await;
        let why = p.runtime.explain(&p.admin, second.id).await.unwrap().unwrap();
        assert_eq!(Vec::from_iter(why.reasons.into_iter().filter_map(|it| it.node)), ["three"]);
    }

    async fn a_late_child_is_cancelled_by_an_event_since_its_tree_began(w) {
        let stop = json!([{"event_type": "stop", "match": {"name": at("input.name")}}]);
        let person = workflow("person", seq("s", [call("mail", "send", at("input")), delay("d", HOUR)])).with("cancel_on", stop);
        w.apply([person, main([child("each", "person").with("input", at("input.all")).with("as", "name").wide(4, 1)])]).await;
        let id = w.run("main", json!({"all": ["a", "b", "c", "d"]})).await.id;
        w.emit("stop", json!({"name": "b"})).await;
        w.pass(HOUR).await;
        w.cancel(id).await;
        w.emit("stop", json!({"name": "d"})).await;
        w.pass(HOUR).await;
        let second = w.rerun(id).await;
        w.pass(DAY).await;
        w.read(second.id).await.output();
        assert_eq!(w.probe.names(), ["a", "c"]);
    }

    async fn an_approval_stands_for_a_child_that_succeeded_behind_it(w) {
        let (p, mend) = w.with_flaky();
        let first = p.play([workflow("inner", step("a", "send")), main([gate("g", DAY), child("c", "inner"), flaky("b")])]).await;
        p.decide(p.only_item().await.id, Verdict::Approved).await;
        mend();
        p.rerun(first.id).await.output();
        assert_eq!(w.probe.names(), ["a"]);
    }

    async fn a_subscriber_hears_each_span_start_empty_and_only_approvals_as_approvals(w) {
        let (p, mend) = w.with_flaky();
        let unresolved = call("c", "read", json!({"x": at("input.absent")})).tolerant();
        let first = p.play([main([step("a", "read"), flaky("b"), unresolved, await_reply("r", json!(1), DAY), gate("g", DAY)])]).await;
        mend();
        let id = p.rerun(first.id).await.id;
        p.emit("reply", json!({"thread": 1})).await;
        let mut ear = crate::live::Ear::on(&p, id).await;
        assert_eq!(ear.until("approval.requested").await["approval_id"], json!(p.only_item().await.id));
        assert!(!crate::live::types(&ear.1).contains(&"approval.resolved"));
        let started = Vec::from_iter(ear.1.iter().filter(|it| it["type"] == "span.started").map(|it| &it["span"]));
        assert_eq!(Vec::from_iter(started.iter().map(|it| &it["name"])), ["main", "a", "b", "c", "r", "g"]);
        assert!(started.iter().all(|it| it["output"].is_null() && it["error"].is_null()), "{started:?}");
    }
}
