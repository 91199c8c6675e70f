use agentic_testkit::{ScriptedModel, ask, say};

use super::*;

on_each_store! {
    async fn an_agent_goes_on_from_its_last_turn_with_the_same_conversation(w) {
        let turns = [ask([("send", json!({"name": "a"})), ("write", json!({"name": "b", "fail": "no"}))]), ask([("send", json!({"name": "c"}))]), say("Done.")];
        let model = w.probe.script(ScriptedModel::new(turns));
        let notes = json!({"sources": [{"name": "notes"}], "refresh_on_resume": true});
        let first = w.play([agent("main", &["send", "write"]).budget("max_agent_turns", 2).with("context_policy", notes)]).await;
        first.partial();
        let second = w.rerun(first.id).await;
        let prompts = model.prompts();
        assert_eq!((second.output(), prompts.len(), &prompts[2].messages[..3]), (json!({"text": "Done."}), 3, &prompts[1].messages[..]));
        assert!(prompts[2].system.contains("notes v2"));

        assert_eq!(w.repeats(second.id, "turn-2").await, ["turn-2/0"]);
        w.try_rerun(again(second.id).from("turn-3")).await.unwrap().output();
        assert_eq!((w.probe.names(), model.prompts().len()), (vec!["a".into(), "b".into(), "c".into()], 4));
    }

    async fn the_turn_that_failed_an_agent_is_asked_for_again(w) {
        let model = w.probe.script(ScriptedModel::new([say("prose")]));
        let first = w.play([agent("main", &[]).with("output_schema", json!({"type": "object"}))]).await;
        assert_eq!((first.failure(), model.prompts().len()), (("output_invalid", Business), 3));
        let model = w.probe.script(ScriptedModel::new([say("{}")]));
        assert_eq!((w.rerun(first.id).await.output(), model.prompts().len()), (json!({}), 1));
    }

    async fn an_agent_with_a_new_input_starts_anew_unless_it_has_acted(w) {
        let (p, mend) = w.with_flaky();
        let model = w.probe.script(ScriptedModel::new([ask([("send", json!({}))]), say("Done.")]));
        let told = |id| agent_node(id, id).with("input", json!({"text": at("steps.a.status")}));
        let first = p.play([agent("talker", &[]), agent("sender", &["send"]), main([flaky("a").tolerant(), told("talker"), told("sender")])]).await;
        mend();
        p.rerun(first.id).await.output();
        assert_eq!((model.prompts().len(), w.probe.calls().len()), (6, 1));
    }
}
