//! Ending before the last step: `end`, `on_reject`, `on_expire` and `cancel_on`.

use super::*;

fn guarded(gate: Value) -> Value {
    main([step("before", "read"), seq("inside", [gate, step("behind", "send")]), step("last", "send")])
}

fn tell(id: &str) -> Value {
    call(id, "send", json!({"name": id, "status": at("steps.g.status"), "code": at("steps.g.error.code")}))
}

fn stoppable(flow: Value) -> Value {
    let on = |event_type| json!({"event_type": event_type, "match": {"who": at("input.who")}});
    flow.with("cancel_on", json!([on("bounced"), on("unsubscribed")]))
}

async fn open_waits(w: &Process, id: RunId) -> usize {
    let mut session = w.store.read().await.unwrap();
    let waits = session.waits(w.admin.organization, agentic_core::store::WaitFilter::Runs(&[id])).await;
    waits.unwrap().iter().filter(|wait| wait.closed.is_none()).count()
}

on_each_store! {
    async fn an_end_node_gives_its_own_result_or_else_the_workflows(w) {
        let flow = |end| guarded(branch("b", test("input.stop", "eq", true), end, seq("on", [])));
        let last = || at("steps.last.output.name");
        for (flow, output) in [
            (flow(end("e").with("result", json!({"own": at("steps.before.output.name")}))).with("result", json!({"x": last()})), json!({"own": "before"})),
            (flow(end("e")).with("result", json!({"x": first([last(), json!("none")])})), json!({"x": "none"})),
            (flow(end("e")).with("result", json!({"x": last()})), json!({"before": {"name": "before"}})),
            (flow(end("e")), json!({"before": {"name": "before"}})),
        ] {
            w.apply([flow]).await;
            let run = w.run("main", json!({"stop": true})).await;
            assert_eq!((run.output(), run.result().unwrap().summary.ends_with("ended at `e`")), (output, true));
        }
        assert_eq!(w.probe.names(), ["before"; 4]);
        assert_eq!(keys(&w.run("main", json!({})).await.output()), ["before", "behind", "last"]);
        let run = w.play([workflow("main", end("e").with("result", json!({"x": at("input.absent")})))]).await;
        assert_eq!((run.failure().0, run.error().unwrap().node.as_deref()), ("unresolved_reference", Some("e")));
    }

    async fn an_end_node_ends_its_own_workflow_and_not_the_parent(w) {
        let run = w.play([workflow("inner", seq("s", [end("e"), step("never", "send")])), main([child("c", "inner"), step("after", "read")])]).await;
        assert_eq!(run.output(), json!({"c": {}, "after": {"name": "after"}}));
    }

    async fn a_rejection_or_an_expiry_runs_its_handler_and_nothing_behind_the_gate(w) {
        w.apply([guarded(gate("g", HOUR).with("on_reject", seq("no", [delay("d", 1), tell("rejected")])).with("on_expire", tell("expired")))]).await;
        let mut ids = Vec::new();
        for verdict in [Some(Verdict::Approved), Some(Verdict::Rejected), None] {
            ids.push(w.run("main", json!({})).await.id);
            if let Some(verdict) = verdict {
                w.decide(w.only_item().await.id, verdict).await;
            }
        }
        w.process().pass(HOUR).await;
        let before = json!({"name": "before"});
        assert_eq!(keys(&w.read(ids[0]).await.output()), ["before", "behind", "last"]);
        assert_eq!(w.read(ids[1]).await.output(), json!({"before": before, "rejected": {"name": "rejected", "status": "failed", "code": "approval_rejected"}}));
        assert_eq!(w.read(ids[2]).await.output(), json!({"before": before, "expired": {"name": "expired", "status": "timed_out", "code": "approval_expired"}}));
        assert_eq!(w.outline(ids[2]).await, ["run main ok", "tool before ok", "approval g error", "tool expired ok"]);
    }

    async fn a_handler_covers_its_own_case_alone_and_can_fail(w) {
        for (gate, code) in [(gate("g", HOUR).with("on_expire", end("e")), "approval_rejected"), (gate("g", HOUR).with("on_reject", failing("h", "down")), "down")] {
            let id = w.play([guarded(gate)]).await.id;
            w.decide(w.only_item().await.id, Verdict::Rejected).await;
            assert_eq!(w.read(id).await.failure(), (code, Business));
        }
    }

    async fn d034_the_runs_deadline_is_no_expiry_for_a_handler(w) {
        let id = w.play([guarded(gate("g", DAY).with("on_expire", end("e"))).budget("max_run_duration_s", HOUR)]).await.id;
        w.pass(HOUR).await;
        assert_eq!(w.read(id).await.partial().0, LimitReached);
    }

    async fn an_event_cancels_only_the_run_that_it_matches_with_all_below_it(w) {
        let person = stoppable(workflow("person", seq("s", [child("c", "asker"), call("mail", "send", json!({"name": at("input.who")}))])));
        let each = child("each", "person").with("input", at("input.people")).with("max_fanout", 9).with("as", "who");
        w.apply([workflow("asker", gate("g", DAY)), person, main([each])]).await;
        let id = w.run("main", json!({"people": ["a", "b"]})).await.id;
        assert_eq!(w.named("person").await.status(), Status::Running);

        w.process().emit("unsubscribed", json!({"who": "a"})).await;
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        let output = w.read(id).await.output();
        assert_eq!((&output["each"][0]["error"]["code"], w.probe.names()), (&json!("child_cancelled"), vec!["b".into()]));
        let State::Cancelled { cancellation, .. } = w.named("person").await.lifecycle.state else { panic!("it is cancelled") };
        assert_eq!(cancellation.by.to_string(), "trigger unsubscribed");
        for run in w.runs().await {
            assert_eq!(open_waits(&w, run.id).await, 0);
        }
    }

    async fn an_event_since_the_run_was_created_cancels_it_before_its_first_call(w) {
        w.apply([stoppable(main([step("mail", "send")]))]).await;
        w.emit("unsubscribed", json!({"who": "earlier"})).await;
        w.pass(1).await;
        let (spared, stopped) = (w.start("main", json!({"who": "earlier"})).await.id, w.start("main", json!({"who": "a"})).await.id);
        w.emit("unsubscribed", json!({"who": "a"})).await;
        assert_eq!((w.read(stopped).await.status(), w.probe.calls().len()), (Status::Cancelled, 1));
        assert_eq!(w.outline(spared).await, ["run main ok", "tool mail ok"]);
        assert_eq!((w.run("main", json!({})).await.failure().0, w.probe.calls().len()), ("unresolved_reference", 1));
    }

    async fn an_event_lets_a_call_in_flight_settle_and_begins_no_other(w) {
        let flow = main([held("a", "write"), step("b", "write")]).with("cancel_on", json!([{"event_type": "stop", "match": {"all": true}}]));
        let (process, _worker, id) = w.in_flight([flow], 1).await;
        assert_eq!(process.read(id).await.status(), Status::Running);
        process.emit("stop", json!({"all": true})).await;
        assert_eq!(process.ended(id).await.status(), Status::Cancelled);
        w.probe.release("a");
        until(async || w.outline(id).await[1] == "tool a ok").await;
        assert_eq!(w.probe.names(), ["a"]);
    }
}
