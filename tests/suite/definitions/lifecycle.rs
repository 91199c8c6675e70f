use agentic_core::definition::Origin;
use agentic_definitions::ListQuery;

use super::*;

on_each_store! {
    async fn d001_a_stale_token_writes_nothing(w) {
        let first = w.draft(agent("helper", &[])).await;
        let saved = w.edit(first.id, json!({"instructions": "Mine."})).await;
        let late = w.definitions().update_draft(&w.admin, first.id, json!({"instructions": "Theirs."}), &first.token()).await;
        assert_eq!(refusal(late), Refusal::Stale);
        assert_eq!(refusal(w.definitions().publish(&w.admin, first.id, &first.token()).await), Refusal::Stale);
        assert_eq!(w.get(first.id).await, saved);
    }

    async fn d002_every_publish_stamps_its_time(w) {
        let id = w.draft(agent("helper", &[])).await.id;
        for _ in 0..2 {
            w.pass(60).await;
            w.publish(id).await.unwrap().unwrap();
            let stored = w.get(id).await;
            assert_eq!((stored.state(), stored.published.unwrap().at), (DefinitionState::Active, w.now()));
        }
    }

    async fn d003_d004_d067_a_token_is_text_that_matches_to_the_microsecond(w) {
        w.clock.advance(std::time::Duration::from_micros(180_302));
        let draft = w.draft(agent("helper", &[])).await;
        assert_eq!((json!(draft)["updated_at"].as_str(), draft.token().as_str()), (Some("2030-01-01T12:00:00.180302Z"), "2030-01-01T12:00:00.180302Z"));
        for lossy in ["2030-01-01T12:00:00.180Z", "2030-01-01T14:00:00.180302 02:00", "nonsense"] {
            assert_eq!(refusal(w.definitions().publish(&w.admin, draft.id, lossy).await), Refusal::Stale);
        }
        w.definitions().publish(&w.admin, draft.id, "2030-01-01T14:00:00.180302000+02:00").await.unwrap().unwrap();
    }

    async fn d015_a_patch_replaces_whole_keys(w) {
        let id = w.draft(agent("helper", &["read", "write"]).with("context_policy", json!({}))).await.id;
        let config = w.edit(id, json!({"tool_ids": ["read"], "context_policy": null})).await.draft_config;
        assert_eq!((&config["tool_ids"], config.get("context_policy"), &config["instructions"]), (&json!(["read"]), None, &json!("Help.")));
        let token = w.get(id).await.token();
        assert_eq!(brief(w.definitions().update_draft(&w.admin, id, json!({}), &token).await), ["invalid_value"]);
        assert_eq!(w.get(id).await.token(), token);
    }

    async fn an_invalid_draft_saves_and_says_what_is_wrong(w) {
        let draft = w.definitions().create_draft(&w.admin, Kind::Agent, "helper", json!({})).await.unwrap().unwrap();
        let saved = w.definitions().update_draft(&w.admin, draft.id, json!({"tool_ids": ["reed"]}), &draft.token()).await.unwrap().unwrap();
        assert_eq!(saved.diagnostics.len(), 4);
        assert_eq!(w.definitions().validate_draft(&w.admin, draft.id).await.unwrap().unwrap(), saved.diagnostics);
        assert_eq!(mistakes(w.publish(draft.id).await), saved.diagnostics);
    }

    async fn d021_d078_disable_and_enable_are_toggles_for_published_definitions(w) {
        let id = w.draft(agent("helper", &["read"])).await.id;
        assert_eq!((refusal(w.disable(id).await), refusal(w.enable(id).await)), (Refusal::NotPublished, Refusal::NotPublished));
        w.publish(id).await.unwrap().unwrap();
        let off = w.disable(id).await.unwrap().unwrap();
        assert_eq!((off.state(), w.disable(id).await.unwrap().unwrap()), (DefinitionState::Disabled, off));

        let without_the_tool = w.bare_process(|it| it.model(agentic_runtime::ModelSpec::new("local", "small", Default::default()), w.probe.clone()));
        assert_eq!(brief(without_the_tool.enable(id).await), ["unknown_tool tool_ids[0]"]);
        let on = w.enable(id).await.unwrap().unwrap();
        assert_eq!((on.state(), w.enable(id).await.unwrap().unwrap()), (DefinitionState::Active, on));
        w.disable(id).await.unwrap().unwrap();
        assert!(w.publish(id).await.unwrap().unwrap().is_active(), "a publish also enables");
    }

    async fn d024_only_a_draft_can_be_deleted(w) {
        let (draft, [id]) = (w.draft(agent("draft", &[])).await, w.published([agent("helper", &[])]).await);
        w.definitions().delete_draft(&w.admin, draft.id).await.unwrap().unwrap();
        assert_eq!(w.definitions().get(&w.admin, draft.id).await.unwrap(), None);
        for _ in 0..2 {
            assert_eq!(refusal(w.definitions().delete_draft(&w.admin, id).await), Refusal::NotADraft);
            w.disable(id).await.unwrap().unwrap();
        }
    }

    async fn d073_a_stored_workflow_needs_a_budget(w) {
        let id = w.draft(main([])).await.id;
        assert_eq!(brief(w.republish(id, json!({"budget_defaults": null})).await), ["missing_key"]);
        assert_eq!(w.refused([main([]).budget("max_run_duration_s", 31 * 24 * 3600)]).await, ["invalid_value budget_defaults.max_run_duration_s"]);
    }

    async fn d074_refusals_come_in_order(w) {
        let (it, id) = (w.definitions(), w.draft(json!({"kind": "agent", "name": "empty"})).await.id);
        let (member, outsider) = (w.user(&["run.*"]), Actor::user(w.stranger().organization, "member"));
        for (actor, expected) in [(&outsider, Refusal::NotFound), (&w.stranger(), Refusal::NotFound), (&member, Refusal::Forbidden)] {
            assert_eq!(refusal(it.publish(actor, id, "stale").await), expected);
            assert_eq!(refusal(it.update_draft(actor, id, json!({"a": 1}), "stale").await), expected);
            assert_eq!(refusal(it.disable(actor, id).await), expected);
            assert_eq!(refusal(it.enable(actor, id).await), expected);
            assert_eq!(refusal(it.delete_draft(actor, id).await), expected);
        }
        assert_eq!(refusal(it.create_draft(&member, Kind::Agent, "x", json!({})).await), Refusal::Forbidden);
        assert_eq!(refusal(it.apply(&member, [main([])]).await), Refusal::Forbidden);
        assert_eq!(refusal(it.set_policy(&w.user(&["definition.publish"]), json!({})).await), Refusal::Forbidden);
        assert_eq!(refusal(it.publish(&w.admin, id, "stale").await).code(), "invalid");
    }

    async fn a_list_pages_over_own_definitions_and_active_templates(w) {
        let [_, off] = w.ids(&platform(), [agent("template", &[]), agent("withdrawn", &[])]).await;
        w.definitions().disable(&platform(), off).await.unwrap().unwrap();
        w.ids(&w.stranger(), [agent("theirs", &[])]).await;
        w.published([agent("a", &[]), main([])]).await;
        w.draft(agent("a", &[])).await;

        let names = async |mut query: ListQuery| {
            let mut names = Vec::new();
            loop {
                let page = w.definitions().list(&w.admin, &query, 2).await.unwrap();
                names.extend(page.items.into_iter().map(|it| it.name));
                query.after = page.next;
                if query.after.is_none() {
                    return names;
                }
            }
        };
        assert_eq!(names(ListQuery::default()).await, ["template", "a", "main", "a"]);
        assert_eq!(names(ListQuery { origin: Some(Origin::Platform), ..Default::default() }).await, ["template"]);
        assert_eq!(names(ListQuery { state: Some(DefinitionState::Draft), ..Default::default() }).await, ["a"]);
        assert_eq!(names(ListQuery { kind: Some(Kind::Workflow), ..Default::default() }).await, ["main"]);
    }

    async fn a_draft_is_started_by_nobody_and_by_no_trigger(w) {
        let id = w.draft(main([])).await.id;
        let refused = w.runtime.start(&w.admin, id, json!({}), "k").await.unwrap().unwrap_err();
        assert!(refused.to_string().contains("`main` is a draft"), "{refused}");
        let triggers = json!([{"name": "t", "definition": id, "event_type": "ping"}]);
        let settings = agentic_definitions::Settings { policy: None, triggers: Some(&triggers) };
        assert_eq!(brief(w.definitions().apply_with(&w.admin, &[], settings).await), ["unknown_definition [0].definition"]);
    }

    async fn a_page_has_a_next_exactly_if_the_list_goes_on(w) {
        w.published([main([]), agent("helper", &[])]).await;
        for (limit, goes_on) in [(1, true), (2, false)] {
            let page = w.definitions().list(&w.admin, &Default::default(), limit).await.unwrap();
            assert_eq!((page.items.len(), page.next.is_some()), (limit, goes_on));
        }
    }
}
