use agentic_runtime::{EmitRefusal, NewEvent};

use super::*;

fn strict_reply(id: &str, thread: Value) -> Value {
    await_reply(id, thread, HOUR).with("on_timeout", "fail")
}

on_each_store! {
    async fn an_event_ends_the_waits_that_match_it_in_its_own_organization(w) {
        w.apply([main([strict_reply("w", at("input.thread"))])]).await;
        let (mut ids, threads) = (Vec::new(), [json!(7), json!(7), json!("7")]);
        for thread in threads {
            ids.push(w.run("main", json!({ "thread": thread })).await.id);
        }
        w.runtime.emit(&w.stranger(), NewEvent::new("reply", json!({"thread": 7}), "e")).await.unwrap().unwrap();
        w.emit("other", json!({"thread": 7})).await;
        assert_eq!(waiting_on(&w.read(ids[0]).await), Some(WaitingOn::Event));
        w.emit("reply", json!({"thread": 7.0, "more": "data"})).await;
        assert_eq!(w.runs().await.iter().map(|run| run.status).collect::<Vec<_>>(), [Status::Succeeded, Status::Succeeded, Status::Waiting]);
    }

    async fn f07_a_reply_that_comes_before_its_send_has_settled_is_kept(w) {
        let flow = main([held("send", "send"), strict_reply("first", at("steps.send.output.name")), strict_reply("second", json!("send"))]);
        let (_, worker, id) = w.in_flight([flow], 1).await;
        for duplicate in [false, true] {
            let emitted = w.runtime.emit(&w.admin, NewEvent::new("reply", json!({"thread": "send"}), "message-1")).await.unwrap().unwrap();
            assert_eq!((emitted.duplicate, emitted.waits_ended), (duplicate, 0));
        }
        w.probe.release("send");
        until(async || w.outline(id).await.ends_with(&["wait first ok".into(), "wait second running".into()])).await;
        worker.shutdown().await;
        w.pass(HOUR).await;
        let run = w.read(id).await;
        assert_eq!((run.failure(), run.error().unwrap().node.as_deref()), (("wait_timed_out", Business), Some("second")));
    }

    async fn e014_e015_a_wait_ends_by_its_own_rule_and_not_before(w) {
        let id = w.play([main([await_reply("w", json!(1), HOUR), step("follow-up", "send")])]).await.id;
        let parked = w.read(id).await;
        w.pass(HOUR - 1).await;
        assert_eq!(w.read(id).await, parked);
        w.clock.advance(Duration::from_secs(DAY));
        let late = w.runtime.emit(&w.admin, NewEvent::new("reply", json!({"thread": 1}), "late")).await.unwrap().unwrap();
        w.settle().await;
        assert_eq!((late.waits_ended, keys(&w.read(id).await.output())), (0, vec!["follow-up"]));
    }

    async fn e016_the_timer_of_an_answered_wait_does_not_touch_the_next(w) {
        let id = w.play([main([strict_reply("first", json!(1)), await_reply("second", json!(2), DAY)])]).await.id;
        w.emit("reply", json!({"thread": 1})).await;
        w.pass(2 * HOUR).await;
        assert_eq!(w.outline(id).await, ["run main running", "wait first ok", "wait second running"]);
    }

    async fn d036_a_wait_that_the_deadline_cuts_short_ends_the_run(w) {
        for wait in [delay("w", DAY), await_reply("w", json!(1), DAY)] {
            let run = w.play([main([wait, step("after", "send")]).budget("max_run_duration_s", HOUR)]).await;
            assert_eq!(run.due_at, Some(w.now() + Duration::from_secs(HOUR)));
            w.pass(HOUR).await;
            assert_eq!(w.read(run.id).await.failure(), ("max_run_duration", Ceiling));
        }
    }

    async fn d032_waits_share_a_parallel(w) {
        let id = w.play([main([par("p", [strict_reply("a", json!(1)), strict_reply("b", json!(1)), strict_reply("c", json!(2))])])]).await.id;
        w.emit("reply", json!({"thread": 1})).await;
        assert_eq!(w.outline(id).await[2..], ["wait a ok", "wait b ok", "wait c running"]);
        w.emit("reply", json!({"thread": 2})).await;
        w.read(id).await.output();
    }

    async fn a_match_is_on_scalars_and_an_event_is_well_formed(w) {
        w.apply([main([strict_reply("w", at("input.thread"))])]).await;
        assert_eq!(w.run("main", json!({"thread": [1]})).await.failure(), ("wait_match_not_scalar", Business));
        assert_eq!(w.run("main", json!({"thread": null})).await.failure(), ("unresolved_reference", Business));
        assert_eq!(w.runtime.emit(&w.user(&[]), NewEvent::new("reply", json!({}), "e")).await.unwrap(), Err(EmitRefusal::Forbidden));
        for (event_type, data, id) in [("", json!({}), "e"), ("reply", json!([]), "e"), ("reply", json!({}), "a\0b"), ("reply", json!({"x": "x".repeat(40_000)}), "e")] {
            assert_eq!(w.runtime.emit(&w.admin, NewEvent::new(event_type, data, id)).await.unwrap().unwrap_err().code(), "invalid");
        }
    }
}
