use super::*;

fn holding(name: &str) -> Value {
    json!({"name": name, "hold": name})
}

on_each_store! {
    async fn reads_run_together_and_writes_in_the_models_order(w) {
        let calls = [("write", holding("w1")), ("read", holding("r1")), ("send", named("w2")), ("read", holding("r2"))];
        let model = w.script([ask(calls.clone()), say("Done.")]);
        let (_process, _worker, id) = w.set_off([assistant()]).await;
        w.probe.reach(3).await;
        assert_eq!(w.probe.names(), ["w1", "r1", "r2"]);
        w.probe.release("w1");
        w.probe.reach(4).await;
        ["r2", "r1"].into_iter().for_each(|name| w.probe.release(name));
        w.ended(id).await.output();
        assert_eq!(told(&model), calls.map(|(_, arguments)| agentic_core::json::canonical(arguments)));
    }

    async fn e040_e077_f22_approvals_open_at_once_and_another_process_makes_the_approved_calls(w) {
        w.set_policy(rule("write", "require_approval")).await;
        let calls = [("write", named("a")), ("write", named("b")), ("write", named("c")), ("read", named("r"))];
        let model = w.script([ask(calls), say("")]);
        let run = w.play([assistant()]).await;
        let items = w.inbox().await;
        assert_eq!((run.status(), items.len(), w.probe.names()), (Status::Waiting, 3, vec!["r".into()]));

        w.process().decide(items[2].id, Verdict::Approved).await;
        w.process().decide(items[1].id, Verdict::Rejected).await;
        assert_eq!(w.probe.names(), ["r"], "the first write holds the others");
        w.process().decide(items[0].id, Verdict::Approved).await;
        assert_eq!((w.probe.names(), model.prompts().len()), (vec!["r".into(), "a".into(), "c".into()], 2));
        assert_eq!(told(&model)[1], "Error approval_rejected: rejected by user admin");
        w.read(run.id).await.output();
    }

    async fn an_approval_that_expires_ends_the_agent_in_part_and_closes_the_rest(w) {
        w.set_policy(rule("write", "require_approval")).await;
        w.script([Reply { text: "Paying.".into(), ..ask([("write", named("a")), ("put", named("b"))]) }]);
        let id = w.play([assistant()]).await.id;
        w.pass(DAY + 1).await;
        assert_eq!(w.read(id).await.partial(), (ApprovalExpired, json!({"text": "Paying."})));
        assert!(w.probe.calls().is_empty() && w.inbox().await.is_empty());
    }

    async fn a_repeated_send_gets_the_first_success_and_a_repeated_write_runs_again(w) {
        let send = ("send", json!({"name": "s", "to": 1}));
        let again = [("write", named("w")), send.clone(), ("write", named("w"))];
        let model = w.script([ask([send.clone(), send.clone()]), ask(again), say("Done.")]);
        w.play([assistant()]).await.output();
        assert_eq!((w.probe.names(), &told(&model)[1]), (vec!["s".into(), "w".into(), "w".into()], &send.1.to_string()));
    }

    async fn a_rejected_send_is_not_asked_about_again_and_a_failed_one_is_tried_again(w) {
        w.set_policy(json!({"rules": [{"action": "send", "when": test("arguments.name", "eq", "s"), "effect": "require_approval"}]})).await;
        let both = [("send", named("s")), ("send", json!({"name": "f", "fail": "bounced"}))];
        let model = w.script([ask(both.clone()), ask(both), say("Done.")]);
        let id = w.play([assistant()]).await.id;
        w.decide(w.only_item().await.id, Verdict::Rejected).await;
        w.read(id).await.output();
        assert!(told(&model)[0].contains("approval_rejected") && w.probe.names() == ["f", "f"]);
    }

    async fn f19_a_model_gets_the_head_of_a_huge_result_and_is_told_so(w) {
        let model = w.script([ask([("write", json!({"bytes": 5 << 20}))]), say("Done.")]);
        w.play([assistant()]).await.output();
        let result = &told(&model)[0];
        assert!(result.len() <= 32 << 10 && result.starts_with("{\"big\":\"xxx") && result.ends_with("the whole is 5242900 bytes]"));
    }

    async fn f23_a_call_that_cannot_be_made_is_not_and_the_model_is_told_why(w) {
        w.set_policy(rule("put", "deny")).await;
        let mut bad = ask(["write", "insert", "lookup", "put"].map(|tool| (tool, json!({}))));
        bad.calls[0].arguments = "{\"name\": \"a".into();
        let model = w.script([Reply { cut: true, ..ask([("write", named("a"))]) }, bad, say("Sorry.")]);
        w.play([assistant()]).await.output();
        assert!(w.probe.calls().is_empty() && format!("{:?}", model.prompts()[1]).contains("the output limit cut"));
        for (result, why) in told(&model).iter().zip(["not JSON", "no tool `insert`", "\"id\" is a required", "denied"]) {
            assert!(result.contains(why), "{result}");
        }
    }

    async fn a_stop_waits_for_a_person_to_resolve_a_sibling_that_never_settled(w) {
        w.script([ask([("write", json!({"unknown": 1})), ("read", named("over"))])]);
        let run = w.play([assistant().budget("max_tool_calls", 1)]).await;
        let item = w.only_item().await;
        assert!(run.status() == Status::Waiting && matches!(item.request, Request::UnknownEffect { .. }));
        w.decide(item.id, Verdict::Done(json!({}))).await;
        assert_eq!((w.read(run.id).await.partial().0, w.probe.calls().len()), (LimitReached, 1));
    }

    async fn a_turn_with_too_many_calls_makes_none(w) {
        w.script([ask((0..201).map(|_| ("read", json!({}))))]);
        assert_eq!((w.play([assistant()]).await.failure(), w.probe.calls().len()), (("reply_too_large", Platform), 0));
    }
}
