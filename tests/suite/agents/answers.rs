use super::*;

fn typed() -> Value {
    let schema =
        json!({"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number"}}});
    assistant().with("output_schema", schema)
}

fn briefed(refresh_on_resume: bool) -> Value {
    assistant().with(
        "context_policy",
        json!({"sources": [{"name": "notes"}], "refresh_on_resume": refresh_on_resume}),
    )
}

on_each_store! {
    async fn an_agent_reads_its_instructions_its_skills_and_its_input(w) {
        let model = w.script([ask([("read", named("a"))]), say("All done.")]);
        w.apply([skill("care", "Take care.", &["read"]), assistant().with("skill_ids", json!(["care"]))]).await;
        let run = w.run("main", json!({"text": "Hello.", "order": 7})).await;
        assert_eq!(run.output(), json!({"text": "All done."}));

        let first = &model.prompts()[0];
        assert!(first.system.starts_with("Help.") && first.system.ends_with("Take care."));
        assert_eq!(*first.messages[0], Message::User("Hello.\n\n{\"order\":7}".into()));
        assert_eq!((first.tools.len(), first.max_output_tokens, told(&model)), (6, 4096, vec![named("a").to_string()]));
        let spans = w.spans(run.id).await;
        let seen = Vec::from_iter(spans[1..].iter().map(|it| format!("{} {} {}", it.kind, it.name, it.detail)));
        assert_eq!(seen, ["llm turn-1 small", "tool turn-1/0 read", "llm turn-2 small"]);
    }

    async fn e070_an_agent_node_is_its_childs_run_span_and_later_nodes_read_its_text(w) {
        w.script([say("Dear customer")]);
        let send = call("mail", "send", json!({"name": at("steps.draft.output.text")}));
        let run = w.play([agent("writer", &[]), main([agent_node("draft", "writer"), send])]).await;
        let spans = w.spans(run.id).await;
        let of_node = Vec::from_iter(spans.iter().filter(|it| it.name == "draft").map(|it| (it.kind, it.run_id)));
        assert_eq!(of_node, [(SpanKind::Run, w.named("writer").await.id)]);
        assert_eq!(w.probe.names(), ["Dear customer"]);
    }

    async fn an_answer_that_fails_its_schema_goes_back_with_its_errors(w) {
        let model = w.script([say("Twelve."), say(json!({"amount": "12"})), say("```json\n{\"amount\": 12}\n```")]);
        assert_eq!(w.play([typed()]).await.output(), json!({"amount": 12}));
        assert!(told(&model)[0].contains("amount: ") && model.prompts()[0].system.contains("\"required\":[\"amount\"]"));
    }

    async fn an_answer_cannot_hide_its_depth_inside_a_string(w) {
        let hide = |inner: String| {
            let escaped = inner.replace('\\', "\\u005c").replace('"', "\\u0022");
            format!(r#"{}{{"$serde_json::private::RawValue":"{escaped}"}}{}"#, "[".repeat(120), "]".repeat(120))
        };
        let model = w.script([say((0..60).fold("1".into(), |inner, _| hide(inner))), say(json!({"amount": 12}))]);
        assert_eq!(w.play([typed()]).await.output(), json!({"amount": 12}));
        assert!(told(&model)[0].contains("is reserved"), "{:?}", told(&model));
    }

    async fn a_third_bad_answer_fails_the_run(w) {
        let model = w.script([say("Twelve.")]);
        assert_eq!((w.play([typed()]).await.failure(), model.prompts().len()), (("output_invalid", Business), 3));
    }

    async fn an_answer_that_the_output_limit_cut_is_no_full_success(w) {
        w.script([Reply { cut: true, ..say("Once upon a") }]);
        assert_eq!(w.play([assistant()]).await.partial(), (LimitReached, json!({"text": "Once upon a"})));
    }

    async fn an_answer_too_large_for_a_run_keeps_its_head_and_is_no_full_success(w) {
        w.script([say("A line.\n".repeat(5000))]);
        let (reason, output) = w.play([assistant()]).await.partial();
        assert!(reason == LimitReached && output["text"].as_str().is_some_and(|it| it.len() > 20_000 && it.ends_with("40000 bytes]")));
    }

    async fn e079_a_second_segment_keeps_its_brief(w) {
        w.set_policy(rule("write", "require_approval")).await;
        let model = w.script([ask([("write", named("a"))]), say("Done.")]);
        let run = w.play([briefed(false)]).await;
        w.process().decide(w.only_item().await.id, Verdict::Approved).await;
        let systems = Vec::from_iter(model.prompts().into_iter().map(|it| it.system));
        assert!(systems[0].ends_with("notes v1") && systems[0] == systems[1]);
        assert_eq!((w.probe.briefs.load(SeqCst), w.read(run.id).await.lifecycle.segment_index), (1, 1));
    }

    async fn e082_e132_a_wait_refreshes_the_brief_once_in_the_one_system_block(w) {
        w.set_policy(rule("write", "require_approval")).await;
        let model = w.script([ask([("write", named("a"))]), ask([("read", named("b"))]), say("hold end")]);
        let id = w.play([briefed(true)]).await.id;
        let dead = w.process();
        let _worker = dead.runtime.spawn_worker();
        dead.runtime.decide(&w.admin, w.only_item().await.id, Verdict::Approved, None).await.unwrap().unwrap();
        until(async || model.prompts().len() == 3).await;
        dead.kill();
        w.pass(HOUR).await;

        let briefs = Vec::from_iter(model.prompts().iter().map(|it| it.system.replace("Help.\n\n## Context: notes\n", "")));
        assert_eq!(briefs, ["notes v1", "notes v2", "notes v2", "notes v2"]);
        assert_eq!(w.spans(id).await.iter().filter(|it| it.kind == SpanKind::Context).count(), 2);
    }

    async fn a_long_source_is_cut_to_the_budget_and_crowds_no_other_out(w) {
        let model = w.script([say("Done.")]);
        let host = w.process_with(|it| it.context_source("short", json!({}), async |it| Ok(format!("for {}", it.input["who"]))));
        let sources = json!([{"name": "notes", "options": {"limit": 5000}}, {"name": "short"}]);
        host.apply([assistant().with("context_policy", json!({"sources": sources, "max_bytes": 500}))]).await;
        host.run("main", json!({"who": 7})).await.output();
        let system = model.prompts()[0].system.clone();
        assert!(system.len() == "Help.".len() + 500 && system.contains("cut here") && system.ends_with("for 7"), "{system}");
    }

    async fn a_conversation_is_read_back_without_what_only_the_provider_reads(w) {
        w.script([Reply { opaque: Some("signed".into()), ..say("Hello.") }]);
        w.apply([assistant()]).await;
        let id = w.run("main", json!({"text": "Hi."})).await.id;
        let read = w.runtime.conversation(&w.admin, id).await.unwrap().unwrap();
        let [Message::User(asked), Message::Model(reply)] = &read[..] else { panic!("{read:?}") };
        assert_eq!((asked.as_str(), reply.text.as_str(), &reply.opaque), ("Hi.", "Hello.", &None));
    }
}
