use std::sync::atomic::Ordering::SeqCst;

use super::*;

async fn templates(w: &Process) -> [DefinitionId; 3] {
    let helper = agent("helper", &["read"]).with("skill_ids", json!(["way"]));
    w.ids(&platform(), [main([agent_node("a", "helper")]), helper, skill("way", "Do.", &[])]).await
}

async fn fork(w: &Process, id: DefinitionId) -> Answer<Vec<Definition>> {
    w.definitions().fork(&w.admin, id).await
}

on_each_store! {
    async fn d005_d063_a_fork_of_ones_own_copies_one_row_into_a_draft(w) {
        let [helper, id] = w.published([agent("helper", &[]), main([agent_node("a", "helper")])]).await;
        let published = w.get(id).await.draft_config;
        w.edit(id, json!({"result": {}})).await;
        let [copy] = fork(&w, id).await.unwrap().unwrap().try_into().unwrap();
        assert_eq!((&copy.draft_config, &copy.published, copy.source_definition_id), (&published, &None, Some(id)));
        assert_eq!(w.publish(copy.id).await.unwrap().unwrap().referenced_ids(), [helper]);
    }

    async fn d011_d025_d061_only_an_active_definition_in_sight_can_be_forked(w) {
        let ([off], [theirs]) = (w.published([main([])]).await, w.ids(&w.stranger(), [main([])]).await);
        let [withdrawn, active] = w.ids(&platform(), [main([]), agent("helper", &[])]).await;
        w.disable(off).await.unwrap().unwrap();
        w.definitions().disable(&platform(), withdrawn).await.unwrap().unwrap();
        assert_eq!(refusal(fork(&w, w.draft(main([])).await.id).await), Refusal::NotPublished);
        for source in [off, theirs, withdrawn] {
            assert_eq!(refusal(fork(&w, source).await), Refusal::NotFound);
        }
        assert_eq!(refusal(w.definitions().fork(&w.user(&[]), active).await), Refusal::Forbidden);
        assert_eq!(refusal(w.disable(active).await), Refusal::NotFound, "a tenant cannot write a template");
    }

    async fn d062_d064_d066_a_template_is_copied_deep_afresh_and_in_one_write(w) {
        let originals = templates(&w).await;
        let mut seen = originals.to_vec();
        for _ in 0..2 {
            let writes = w.line.writes.load(SeqCst);
            let copies = fork(&w, originals[0]).await.unwrap().unwrap();
            assert_eq!(w.line.writes.load(SeqCst), writes + 1);
            assert_eq!(copies.iter().map(|it| it.source_definition_id.unwrap()).collect::<Vec<_>>(), originals);
            assert_eq!(copies[0].draft_config["root"]["steps"][0]["agent"], json!(copies[1].id));
            assert_eq!(copies[1].draft_config["skill_ids"], json!([copies[2].id]));
            assert!(copies.iter().all(|copy| !seen.contains(&copy.id)));
            seen.extend(copies.iter().map(|copy| copy.id));

            let tokens: Vec<_> = copies.iter().map(Definition::token).collect();
            let drafts: Vec<_> = copies.iter().zip(&tokens).map(|(copy, token)| (copy.id, token.as_str())).collect();
            w.definitions().publish_all(&w.admin, &drafts, Referrers::Keep).await.unwrap().unwrap();
        }
    }

    async fn d065_a_broken_template_is_not_copied_in_part(w) {
        let [root, _, way] = templates(&w).await;
        let mut withdrawn = w.definitions().get(&platform(), way).await.unwrap().unwrap();
        withdrawn.published.as_mut().unwrap().enabled = false;
        w.tamper(withdrawn).await;
        assert!(mistakes(fork(&w, root).await)[0].message.contains(&way.to_string()));
        assert_eq!(w.store.definitions(w.admin.organization, &Default::default()).await.unwrap(), []);
    }

    async fn a_set_of_templates_is_given_in_one_call_and_runs_only_as_a_copy(w) {
        let documents = [workflow("one", child("c", "shared")), workflow("two", child("c", "shared")), workflow("shared", step("a", "read"))];
        let [one, two, _] = w.ids(&platform(), documents).await;
        for actor in [&w.admin, &platform()] {
            let refused = w.runtime.start(actor, one, json!({}), "k").await.unwrap().unwrap_err();
            assert_eq!(refused.code(), "definition_not_found");
        }
        let copies = w.definitions().provision(&w.admin, &[one, two]).await.unwrap().unwrap();
        assert_eq!(copies.iter().map(|it| (&*it.name, it.is_active())).collect::<Vec<_>>(), [("one", true), ("two", true), ("shared", true)]);
        assert_eq!(w.run("two", json!({})).await.output(), json!({"c": {"a": {"name": "a"}}}));
    }
}
