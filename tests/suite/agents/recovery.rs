use agentic_core::Clock;

use super::*;

async fn journal_sizes(w: &World, id: RunId) -> Vec<usize> {
    let key = w.read(id).await.key();
    let entries = w.database.store.read().await.unwrap().journal(key, 0).await.unwrap();
    entries
        .iter()
        .map(|entry| entry.record.iter().chain(&entry.decision).map(|it| it.0.len()).sum())
        .collect()
}

on_each_store! {
    async fn e078_e083_e086_f24_a_crash_pays_again_for_the_turn_in_flight_alone(w) {
        let signed = "{ \"z\": 1.0,\"a\":\"\\u0000\" }\0 é";
        let first = Reply { opaque: Some(signed.into()), ..used(ask([("send", named("a"))]), 0, 100) };
        let model = w.script([first.clone(), used(say("hold end"), 0, 100)]);
        let (dead, _worker, id) = w.set_off([priced(assistant()).budget("max_agent_turns", 2)]).await;
        until(async || model.prompts().len() == 2).await;
        dead.kill();
        w.pass(16).await;

        let (run, prompts, spans) = (w.read(id).await, model.prompts(), w.spans(id).await);
        assert_eq!((run.output(), w.probe.names(), &prompts[1]), (json!({"text": "hold end"}), vec!["a".into()], &prompts[2]));
        assert_eq!(*prompts[2].messages[1], Message::Model(first.into()));
        assert!((Money::cents(12)..Money::cents(13)).contains(&run.cost), "two turns, and the lost one's worst case");
        assert!(!json!([run, spans]).to_string().contains("u0000"), "only the adapter sees the provider's data");
    }

    async fn e076_the_conversation_is_only_the_journal_which_grows_by_each_turns_news(w) {
        w.script([ask([("read", named("a"))])]);
        let run = w.play([assistant().budget("max_agent_turns", 60)]).await;
        let sizes = journal_sizes(&w, run.id).await;
        assert_eq!((sizes.len(), &sizes[21..23]), (121, &sizes[117..119]));
    }

    async fn e109_a_long_task_spans_timed_segments_and_no_turn_is_cut(w) {
        let clock = w.clock.clone();
        let model = w.probe.script(ScriptedModel::from_fn(move |_, prompt| {
            clock.advance(Duration::from_secs(50));
            Ok(if prompt.messages.len() < 9 { ask([("read", json!({}))]) } else { say("Done.") })
        }));
        let run = w.process_with(|it| it.lease(Duration::from_secs(HOUR))).play([assistant()]).await;
        assert_eq!((run.output(), model.prompts().len(), run.lifecycle.segment_index), (json!({"text": "Done."}), 5, 2));
    }

    async fn e081_a_cancel_in_mid_turn_pays_for_the_turn_and_makes_none_of_its_calls(w) {
        let model = w.script([Reply { text: "hold end".into(), ..used(ask([("send", named("a"))]), 0, 100) }]);
        let (_process, worker, id) = w.set_off([priced(assistant())]).await;
        until(async || model.prompts().len() == 1).await;
        w.cancel(id).await;
        w.probe.release("end");
        worker.shutdown().await;
        let run = w.read(id).await;
        assert_eq!((run.status(), run.cost, w.probe.calls().len()), (Status::Cancelled, Money::cents(1), 0));
        assert!(w.spans(id).await.iter().all(|it| it.status != SpanStatus::Running));
    }

    async fn an_hours_outage_fails_no_run_and_costs_nothing(w) {
        let (clock, back_at) = (w.clock.clone(), w.now() + Duration::from_secs(HOUR));
        w.probe.script(ScriptedModel::from_fn(move |call, _| match clock.now() < back_at {
            true => Err(ModelError::Unavailable { message: "503".into(), retry_after: (call.attempt == 1).then_some(Duration::from_secs(9)) }),
            false => Ok(used(say("Back."), 0, 100)),
        }));
        let run = w.play([priced(assistant()).budget("max_agent_turns", 1)]).await;
        assert_eq!((run.status(), run.due_at), (Status::Running, Some(w.now() + Duration::from_secs(9))));
        w.pass(HOUR + 60).await;
        let run = w.read(run.id).await;
        assert_eq!((run.output(), run.cost), (json!({"text": "Back."}), Money::cents(1)));
    }

    async fn a_refusal_fails_at_once_and_nothing_tolerates_it(w) {
        let refusal = ModelError::Refused { code: "model_unauthorized", message: "bad key".into() };
        let model = w.probe.script(ScriptedModel::from_fn(move |_, _| Err(refusal.clone())));
        let run = w.play([priced(agent("helper", &[])), main([agent_node("a", "helper").tolerant()])]).await;
        assert_eq!((run.failure(), run.cost, model.prompts().len()), (("model_unauthorized", Platform), Money::ZERO, 1));
    }

    async fn a_reply_that_cannot_be_used_is_still_paid_for(w) {
        let filtered = ModelError::Unusable { code: "model_refused", message: "filtered".into(), usage: used(say(""), 0, 100).usage };
        w.probe.script(ScriptedModel::from_fn(move |_, _| Err(filtered.clone())));
        let run = w.play([priced(assistant())]).await;
        assert_eq!((run.failure(), run.cost), (("model_refused", Platform), Money::cents(1)));
    }

    async fn a_worker_without_the_model_hands_the_run_back(w) {
        w.script([say("Done.")]);
        w.apply([agent("main", &[])]).await;
        let id = w.start("main", json!({})).await.id;
        w.bare_process(|it| it).settle().await;
        assert_eq!(w.read(id).await.stall.unwrap().missing, "the model `local/small`");
        w.pass(2).await;
        w.read(id).await.output();
    }
}
