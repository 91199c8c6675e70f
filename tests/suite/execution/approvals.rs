use super::*;

async fn refusal(
    w: &Process,
    actor: &agentic_runtime::Actor,
    item: agentic_runtime::WaitId,
) -> DecisionRefusal {
    w.runtime.decide(actor, item, Verdict::Approved, None).await.unwrap().unwrap_err()
}

on_each_store! {
    async fn e039_e108_e119_f05_an_approved_call_runs_once_in_another_process_as_its_starter(w) {
        w.apply([main([held("a", "send")])]).await;
        w.set_policy(json!({"rules": [{"action": "send", "effect": "require_approval", "approval_ttl_s": 4 * DAY}]})).await;
        let id = w.run("main", json!({})).await.id;
        w.kill();
        let later = w.process();
        later.pass(3 * DAY).await;
        let item = later.only_item().await;
        assert_eq!(json!(item)["arguments"], json!({"name": "a", "hold": "a"}));

        later.runtime.spawn_worker();
        later.runtime.decide(&w.user(&["approval.decide", "send"]), item.id, Verdict::Approved, Some("fine")).await.unwrap().unwrap();
        w.probe.reach(1).await;
        assert_eq!(later.read(id).await.status(), Status::Running);
        w.probe.release("a");
        later.ended(id).await.output();
        assert_eq!(w.probe.calls().iter().map(|(call, _)| &*call.principal.identity.id).collect::<Vec<_>>(), ["admin"]);
    }

    async fn d032_d035_e104_e107_f02_f03_parallel_approvals_resolve_in_any_order(w) {
        let arm = |name: &str| seq(name, [gate(&format!("{name}-gate"), 60), step(&format!("{name}-send"), "send")]);
        w.apply([main([par("p", [delay("pause", 30), arm("a"), arm("b"), step("free", "send")])])]).await;
        for (first, second) in [(0, 1), (1, 0)] {
            let (id, items) = (w.run("main", json!({})).await.id, w.inbox().await);
            let shown = async || json!(w.read(id).await)["waiting_ref_id"].clone();
            assert_eq!((items.len(), &items[0].request, shown().await), (2, &items[1].request, json!(items[0].id)));
            w.process().decide(items[first].id, Verdict::Approved).await;
            assert_eq!((shown().await, w.inbox().await), (json!(items[second].id), vec![items[second].clone()]));
            w.process().decide(items[second].id, Verdict::Approved).await;
            assert_eq!(waiting_on(&w.read(id).await), Some(WaitingOn::Delay));
            w.pass(30).await;
            assert_eq!(keys(&w.read(id).await.output()), ["a-send", "b-send", "free"]);
        }
        assert_eq!(w.probe.names(), ["free", "a-send", "b-send", "free", "b-send", "a-send"]);
    }

    async fn e055_e103_a_parked_branch_holds_no_sibling(w) {
        let run = w.play([main([par("p", [seq("a", [gate("g", 60), step("a2", "read")]), seq("b", [step("b1", "read"), step("b2", "read")])])])]).await;
        assert_eq!((run.status(), w.probe.names()), (Status::Waiting, vec!["b1".into(), "b2".into()]));
    }

    async fn a_decision_reaches_a_run_whose_other_call_is_still_in_flight(w) {
        let (_, _, id) = w.in_flight([main([par("p", [held("slow", "write"), seq("s", [gate("g", 60), step("quick", "send")])])])], 1).await;
        w.runtime.decide(&w.admin, w.only_item().await.id, Verdict::Approved, None).await.unwrap().unwrap();
        tokio::time::timeout(Duration::from_secs(4), w.probe.reach(2)).await.expect("it waited for the lease's renewal");
        w.probe.release("slow");
        w.ended(id).await.output();
    }

    async fn a_node_fails_on_a_rejection_or_on_silence(w) {
        let id = w.play([main([gate("g", 60), step("a", "send")])]).await.id;
        w.runtime.decide(&w.admin, w.only_item().await.id, Verdict::Rejected, Some("too much")).await.unwrap().unwrap();
        let ignored = w.run("main", json!({})).await.id;
        w.pass(60).await;
        assert_eq!(w.read(id).await.error().unwrap().to_string(), "approval_rejected: rejected by user admin: too much");
        assert_eq!((w.read(ignored).await.failure(), w.probe.calls().len()), (("approval_expired", Business), 0));
    }

    async fn d034_an_approval_expires_at_the_runs_deadline(w) {
        let id = w.play([main([step("a", "read"), gate("g", DAY)]).budget("max_run_duration_s", HOUR)]).await.id;
        assert_eq!(w.only_item().await.expires_at, w.now() + Duration::from_secs(HOUR));
        w.pass(HOUR).await;
        assert_eq!(w.read(id).await.partial().0, LimitReached);
    }

    async fn e036_e095_a_call_that_nobody_approves_is_not_made(w) {
        w.apply([main([step("a", "read"), step("b", "send").tolerant(), step("announce", "read")])]).await;
        w.set_policy(rule("send", "require_approval")).await;
        let (id, item) = (w.run("main", json!({})).await.id, w.only_item().await);
        w.pass(DAY).await;
        assert_eq!(w.read(id).await.partial(), (ApprovalExpired, json!({"a": {"name": "a"}})));
        assert_eq!((refusal(&w, &w.admin, item.id).await, w.probe.names()), (DecisionRefusal::Expired(item.expires_at), vec!["a".into()]));
    }

    async fn e096_e014_an_answer_in_the_last_instant_is_honoured_however_late_a_worker_comes(w) {
        let (id, item) = (w.play([main([gate("g", 60), step("a", "send")])]).await.id, w.only_item().await);
        w.clock.advance_to(item.expires_at);
        w.runtime.decide(&w.admin, item.id, Verdict::Approved, None).await.unwrap().unwrap();
        w.clock.advance(Duration::from_secs(DAY));
        w.settle().await;
        w.read(id).await.output();
    }

    async fn e021_e034_e035_e127_e128_an_admission_approval_holds_the_start(w) {
        w.apply([main([step("a", "send")]).budget("max_run_duration_s", 60)]).await;
        w.set_policy(rule("run.start", "require_approval")).await;
        let mut runs = Vec::new();
        for _ in 0..3 {
            runs.push(w.start("main", json!({})).await);
        }
        w.pass(DAY - 1).await;
        for run in &runs {
            assert_eq!((waiting_on(run), &w.read(run.id).await), (Some(WaitingOn::Approval), run));
        }
        let items = w.inbox().await;
        w.decide(items[0].id, Verdict::Approved).await;
        w.decide(items[1].id, Verdict::Rejected).await;
        w.pass(1).await;
        w.read(runs[0].id).await.output();
        assert_eq!(w.read(runs[1].id).await.status(), Status::Cancelled);
        assert_eq!((w.read(runs[2].id).await.failure(), w.probe.calls().len()), (("approval_expired", Business), 1));
    }

    async fn f01_of_two_decisions_at_once_one_stands_and_the_other_is_told(w) {
        let (id, item) = (w.play([main([gate("g", 60), step("a", "send")])]).await.id, w.only_item().await);
        let press = async |it: &Process| it.runtime.decide(&w.admin, item.id, Verdict::Approved, None).await.unwrap();
        let other = w.process();
        let ((Ok(decided), Err(told)) | (Err(told), Ok(decided))) = tokio::join!(press(&w), press(&other)) else { panic!("not one winner") };
        assert_eq!(told, DecisionRefusal::AlreadyDecided(Box::new(decided.closed.unwrap())));
        w.settle().await;
        assert_eq!((w.read(id).await.status(), w.probe.calls().len()), (Status::Succeeded, 1));
    }

    async fn a_decision_without_the_right_changes_nothing(w) {
        w.apply([main([step("a", "send")])]).await;
        w.set_policy(rule("send", "require_approval")).await;
        w.run("main", json!({})).await;
        let item = w.only_item().await;
        assert_eq!(refusal(&w, &w.stranger(), item.id).await, DecisionRefusal::NotFound);
        assert_eq!(refusal(&w, &w.user(&["send"]), item.id).await, DecisionRefusal::Forbidden("approval.decide".into()));
        assert_eq!(refusal(&w, &w.user(&["approval.decide"]), item.id).await, DecisionRefusal::Forbidden("send".into()));
        assert_eq!(w.runtime.decide(&w.admin, item.id, Verdict::Retry, None).await.unwrap().unwrap_err().code(), "invalid");
        assert_eq!(w.only_item().await, item);
    }

    async fn f06_a_denial_that_arrives_during_the_wait_outweighs_the_approval(w) {
        w.apply([main([step("a", "send")])]).await;
        for (action, later, code) in [
            ("send", rule("send", "deny"), "denied"),
            ("send", json!({"revoked_tools": ["send"]}), "denied"),
            ("run.start", rule("run.start", "deny"), "policy_denied"),
        ] {
            w.set_policy(rule(action, "require_approval")).await;
            let id = w.run("main", json!({})).await.id;
            w.process().set_policy(later).await;
            w.decide(w.only_item().await.id, Verdict::Approved).await;
            assert_eq!(w.read(id).await.failure(), (code, Business));
        }
        assert!(w.probe.calls().is_empty());
    }

    async fn e080_an_approval_covers_one_call_with_its_retries_and_is_filed_once(w) {
        let same = json!({"transient": 1});
        w.apply([main([call("a", "send", same.clone()), call("b", "send", same)])]).await;
        w.set_policy(rule("send", "require_approval")).await;
        let (id, dying) = (w.start("main", json!({})).await.id, w.process());
        dying.line.freeze_after_write.store(true, SeqCst);
        dying.runtime.spawn_worker();
        until(async || *dying.line.frozen.borrow()).await;
        for node in ["a", "b"] {
            w.advance(LEASE).await;
            let item = w.only_item().await;
            assert_eq!(item.node.as_deref(), Some(node));
            w.decide(item.id, Verdict::Approved).await;
        }
        w.pass(2).await;
        assert_eq!((w.read(id).await.status(), w.probe.calls().len()), (Status::Succeeded, 4));
    }
}
