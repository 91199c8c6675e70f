use agentic_runtime::{Tool, ToolError};

use super::*;

on_each_store! {
    async fn d048_e115_a_retry_keeps_its_key_and_counts_once(w) {
        let run = w.play([main([call("a", "send", json!({"transient": 2})), step("b", "send")]).budget("max_tool_calls", 2)]).await;
        assert_eq!((run.status(), w.outline(run.id).await), (Status::Running, vec!["run main running".into(), "tool a error".into()]));
        assert!((500..=1000).contains(&run.due_at.unwrap().since(w.now()).as_millis()));
        w.pass(3).await;
        w.read(run.id).await.output();
        let calls = w.probe.calls();
        assert_eq!(calls.iter().map(|(call, _)| call.attempt).collect::<Vec<_>>(), [1, 2, 3, 1]);
        assert_eq!(calls.iter().map(|(call, _)| call.idempotency_key == calls[0].0.idempotency_key).collect::<Vec<_>>(), [true, true, true, false]);
    }

    async fn e093_an_effect_is_keyed_by_its_place_and_not_its_arguments(w) {
        let set = |id: &str, to: &str| call(id, "put", json!({ "name": to }));
        w.play([main([set("one", "A"), set("two", "B"), set("three", "A")])]).await.output();
        assert_eq!(w.probe.names(), ["A", "B", "A"]);
        assert_ne!(w.probe.calls()[0].0.idempotency_key, w.probe.calls()[2].0.idempotency_key);
    }

    async fn e116_spent_retries_fail_the_run_with_the_last_error(w) {
        let id = w.play([main([call("a", "read", json!({"transient": 99})).tolerant()])]).await.id;
        w.pass(60).await;
        let run = w.read(id).await;
        assert_eq!((run.failure(), &*run.error().unwrap().message), (("tool_unavailable", Platform), "gave up after 5 attempts: busy"));
        assert_eq!(w.probe.calls().len(), 5);
    }

    async fn a_retry_waits_as_long_as_the_tool_asks_and_no_longer_than_the_run_lasts(w) {
        let limited = Tool::untyped("limited", json!({}), |_, _| async { Err(ToolError::retry_after(Duration::from_secs(600), "slow down")) });
        let host = w.process_with(|it| it.tool(limited));
        let run = host.play([main([step("a", "limited")]).budget("max_run_duration_s", 900)]).await;
        assert_eq!(run.due_at, Some(w.now() + Duration::from_secs(600)));
        host.pass(900).await;
        assert_eq!(host.read(run.id).await.failure(), ("max_run_duration", Ceiling));
    }

    async fn a_call_that_never_settled_is_repeated_only_where_that_is_safe(w) {
        for (tool, cause) in [("read", "panic"), ("put", "unknown")] {
            let id = w.play([main([call("a", tool, json!({cause: 1}))])]).await.id;
            w.pass(2).await;
            w.read(id).await.output();
        }
        for (tool, input) in [("write", json!({"panic": 1})), ("send", json!({"unknown": 1})), ("hasty", json!({"hold": "for ever"}))] {
            let (before, id) = (w.probe.calls().len(), w.play([main([call("a", tool, input).tolerant()]).budget("max_run_duration_s", HOUR)]).await.id);
            assert_eq!(waiting_on(&w.read(id).await), Some(WaitingOn::Approval));
            assert!(!json!(w.only_item().await).to_string().contains("secret"));
            w.pass(HOUR).await;
            assert_eq!((w.read(id).await.failure(), w.probe.calls().len()), (("effect_unknown", Platform), before + 1));
        }
    }

    async fn a_person_resolves_an_unknown_effect(w) {
        w.apply([main([call("a", "send", json!({"unknown": 1, "output": "second try"}))])]).await;
        let resolve = async |verdict| {
            let (id, item) = (w.run("main", json!({})).await.id, w.only_item().await);
            let Request::UnknownEffect { idempotency_key, .. } = item.request else { panic!("not an unknown effect") };
            for misfit in [Verdict::Approved, Verdict::Done("x".repeat(40_000).into()), Verdict::Expired] {
                assert_eq!(w.runtime.decide(&w.admin, item.id, misfit, None).await.unwrap().unwrap_err().code(), "invalid");
            }
            w.decide(item.id, verdict).await;
            assert_eq!(w.probe.calls().last().unwrap().0.idempotency_key, idempotency_key);
            w.read(id).await
        };
        assert_eq!(resolve(Verdict::Done("by hand".into())).await.output(), json!({"a": "by hand"}));
        assert_eq!(resolve(Verdict::Failed).await.failure(), ("tool_failed", Business));
        assert_eq!(resolve(Verdict::Retry).await.output(), json!({"a": "second try"}));
        assert_eq!(w.probe.calls().len(), 4);
    }
}
