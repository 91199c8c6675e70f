use agentic_core::diagnostic::Subject;

use super::*;

fn calls(name: &str, other: impl ToString) -> Value {
    workflow(name, child("call", other))
}

fn leaf(name: &str) -> Value {
    workflow(name, step("a", "read"))
}

fn blamed(answer: Answer<Definition>) -> Vec<(String, String)> {
    let name = |subject| {
        if let Some(Subject::Definition { name, .. }) = subject {
            name
        } else {
            panic!("no definition is named")
        }
    };
    mistakes(answer).into_iter().map(|it| (name(it.subject), it.code.to_string())).collect()
}

on_each_store! {
    async fn d006_d007_a_disabled_referrer_blocks_no_publish_and_fails_its_own_enable(w) {
        let [way, helper] = w.published([skill("way", "Do.", &[]), agent("helper", &["read"]).with("skill_ids", json!(["way"]))]).await;
        w.disable(helper).await.unwrap().unwrap();
        w.republish(way, json!({"tool_ids": ["write"]})).await.unwrap().unwrap();
        assert_eq!(mistakes(w.enable(helper).await)[0].message, "the skill `way` needs the tool `write`");
    }

    async fn d008_d051_d052_fifty_referrers_are_the_most_and_may_publish_again(w) {
        let ids = w.apply([leaf("shared")].into_iter().chain((0..50).map(|n| calls(&format!("w{n}"), "shared")))).await;
        let (shared, first) = (ids[0].id, ids[1].id);
        w.disable(ids[2].id).await.unwrap().unwrap();
        let one_more = w.draft(calls("w50", shared)).await.id;
        assert_eq!(refusal(w.publish(one_more).await), Refusal::ReferrerLimit { target: shared, name: "shared".into() });
        w.publish(first).await.unwrap().unwrap();
        w.publish(shared).await.unwrap().unwrap();
        w.republish(first, json!({"root": step("a", "read")})).await.unwrap().unwrap();
        w.publish(one_more).await.unwrap().unwrap();
    }

    async fn d009_d010_a_definition_names_only_its_own_organizations(w) {
        let ([template], [theirs]) = (w.ids(&platform(), [leaf("template")]).await, w.ids(&w.stranger(), [leaf("theirs")]).await);
        for foreign in [template, theirs] {
            assert_eq!(w.refused([calls("main", foreign)]).await, ["unknown_definition root.workflow"]);
        }
        w.definitions().provision(&w.admin, &[template]).await.unwrap().unwrap();
        w.apply([calls("main", "template")]).await;
        assert_eq!(w.store.referrers(w.admin.organization, &[template]).await.unwrap(), []);
    }

    async fn d012_d019_a_cycle_or_a_wrong_kind_is_refused(w) {
        assert_eq!(w.refused([calls("main", "main")]).await, ["workflow_cycle root.workflow"]);
        let ring = (0..900).map(|n| calls(&format!("w{n}"), format!("w{}", (n + 1) % 900)));
        assert_eq!(w.refused(ring).await, vec!["workflow_cycle root.workflow"; 900]);
        let [inner, outer, _] = w.published([leaf("inner"), calls("outer", "inner"), agent("helper", &[])]).await;
        assert_eq!(brief(w.republish(inner, json!({"root": child("back", outer)})).await), ["workflow_cycle root.workflow"]);
        let swapped = main([child("a", "helper"), agent_node("b", "inner")]);
        assert_eq!(w.refused([swapped]).await, ["wrong_kind root.steps[0].workflow", "wrong_kind root.steps[1].agent"]);
    }

    async fn d013_d028_d053_d060_a_publish_that_breaks_any_referrer_names_it_and_writes_nothing(w) {
        let [c, _, _, d] = w.published([leaf("c"), calls("b", "c"), calls("a", "b"), leaf("d")]).await;
        assert_eq!(w.refused([calls("top", "a")]).await, ["depth_exceeded root.workflow"]);
        let before = w.edit(c, json!({"root": child("deeper", d)})).await;
        assert_eq!(blamed(w.publish(c).await), [("a".into(), "depth_exceeded".into())]);
        assert_eq!(w.get(c).await, before);
    }

    async fn d020_d023_a_definition_in_use_cannot_be_disabled(w) {
        let [inner, outer] = w.published([leaf("inner"), calls("outer", "inner")]).await;
        assert_eq!(refusal(w.disable(inner).await), Refusal::DefinitionInUse { by: outer, name: "outer".into() });
        w.disable(outer).await.unwrap().unwrap();
        w.disable(inner).await.unwrap().unwrap();
        assert_eq!(brief(w.enable(outer).await), ["inactive_definition root.workflow"]);
    }

    async fn d022_enable_finds_scopes_that_went_stale(w) {
        let [inner, outer] = w.published([leaf("inner"), calls("outer", "inner")]).await;
        w.disable(outer).await.unwrap().unwrap();
        w.republish(inner, json!({"root": step("a", "send")})).await.unwrap().unwrap();
        assert_eq!(brief(w.enable(outer).await), ["stale_scopes"]);
        w.publish(outer).await.unwrap().unwrap();
        assert_eq!(w.scopes(outer).await, json!([["send"], ["send"]]));
    }

    async fn d027_d055_an_agent_changes_its_tools_only_with_its_referrers(w) {
        let [helper, flow, top] = w.published([agent("helper", &["read", "write"]), workflow("flow", agent_node("a", "helper")), calls("top", "flow")]).await;
        let stale = |name: &str| (name.to_owned(), "stale_scopes".to_owned());
        assert_eq!(blamed(w.republish(helper, json!({"tool_ids": ["read"]})).await), [stale("flow"), stale("top")]);

        let token = w.get(helper).await.token();
        w.definitions().publish_all(&w.admin, &[(helper, &token)], Referrers::RefreshScopes).await.unwrap().unwrap();
        assert_eq!([w.scopes(flow).await, w.scopes(top).await], [json!([[], ["read"]]), json!([[], ["read"]])]);

        let tokens = [w.edit(helper, json!({"tool_ids": []})).await.token(), w.get(flow).await.token(), w.get(top).await.token()];
        let together = [(helper, &*tokens[0]), (flow, &*tokens[1]), (top, &*tokens[2])];
        w.definitions().publish_all(&w.admin, &together, Referrers::Keep).await.unwrap().unwrap();
        assert_eq!(w.scopes(top).await, json!([[], []]));
    }

    async fn d054_a_referrer_that_was_broken_already_blocks_no_publish(w) {
        let [inner, _] = w.published([leaf("inner"), main([child("a", "inner"), step("b", "send")])]).await;
        let after_a_deploy = w.bare_process(|it| it.tool(w.probe.tool("read")));
        after_a_deploy.republish(inner, json!({"root": step("b", "read")})).await.unwrap().unwrap();
    }

    async fn d056_a_draft_is_no_referrer_and_no_target(w) {
        let [inner] = w.published([leaf("inner")]).await;
        let draft = w.draft(main([child("a", inner), call("b", "read", json!({"x": at("steps.a.output.a")}))])).await;
        assert_eq!(w.store.referrers(w.admin.organization, &[inner]).await.unwrap(), []);
        w.republish(inner, json!({"root": step("renamed", "send")})).await.unwrap().unwrap();
        w.disable(inner).await.unwrap().unwrap();
        assert_eq!(w.refused([calls("outer", draft.id)]).await, ["inactive_definition root.workflow"]);
    }

    async fn d068_d069_scopes_are_derived_and_never_count_as_an_edit(w) {
        let id = w.draft(leaf("main").with("required_scopes", json!(["forged"])).with("declared_scopes", 7)).await.id;
        assert!(w.get(id).await.has_unpublished_changes());
        assert!(!w.publish(id).await.unwrap().unwrap().has_unpublished_changes());
        assert_eq!(w.scopes(id).await, json!([["read"], ["read"]]));
        assert!(w.edit(id, json!({"result": {}})).await.has_unpublished_changes());
    }

    async fn d085_d086_an_agents_tools_are_declared_and_not_required(w) {
        let inner = workflow("inner", seq("all", [step("a", "write"), agent_node("b", "deep")]));
        let top = main([step("a", "read"), agent_node("b", "helper"), child("c", "inner")]);
        let [.., id] = w.published([agent("helper", &["send"]), agent("deep", &["put"]), inner, top]).await;
        assert_eq!(w.scopes(id).await, json!([["read", "write"], ["put", "read", "send", "write"]]));
    }

    async fn a_publish_and_a_disable_at_once_leave_no_broken_reference(w) {
        for round in 0..10 {
            let [inner] = w.published([leaf(&format!("inner{round}"))]).await;
            let outer = w.draft(calls("outer", inner)).await;
            let (other, token) = (w.process(), outer.token());
            let (published, disabled) = tokio::join!(w.definitions().publish(&w.admin, outer.id, &token), other.disable(inner));
            assert_ne!(published.unwrap().is_ok(), disabled.unwrap().is_ok());
        }
    }
}
