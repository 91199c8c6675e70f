use agentic_definitions::ApplyEffect::{Created, Unchanged, Updated};

use super::*;

on_each_store! {
    async fn apply_publishes_only_what_changed_and_refreshes_its_referrers(w) {
        let folder = |tool| [main([child("c", "inner")]), workflow("inner", step("a", tool))];
        let effects = async |tool| w.apply(folder(tool)).await.iter().map(|it| it.effect).collect::<Vec<_>>();
        assert_eq!(effects("read").await, [Created, Created]);
        let epochs = w.store.epochs(w.admin.organization).await.unwrap();
        assert_eq!(effects("read").await, [Unchanged, Unchanged]);
        assert_eq!(w.store.epochs(w.admin.organization).await.unwrap(), epochs);
        assert_eq!(effects("send").await, [Unchanged, Updated]);
        w.run("main", json!({})).await.output();
    }

    async fn apply_is_all_or_none_with_its_policy(w) {
        let documents = [main([]).into(), workflow("broken", step("a", "nothing")).into()];
        let apply = async |documents, policy| {
            let settings = agentic_definitions::Settings { policy: Some(&policy), triggers: None };
            brief(w.definitions().apply_with(&w.admin, documents, settings).await)
        };
        assert_eq!(apply(&documents[..], rule("read", "deny")).await, ["unknown_tool root.tool"]);
        assert_eq!(apply(&documents[..1], rule("raed", "deny")).await, ["unknown_tool rules[0].action"]);
        assert_eq!(w.store.epochs(w.admin.organization).await.unwrap().0, Default::default());
    }

    async fn apply_keeps_a_disable_and_somebodys_unpublished_edits(w) {
        let [id] = w.published([main([])]).await;
        let edited = w.edit(id, json!({"result": {"mine": 1}})).await;
        w.disable(id).await.unwrap().unwrap();
        w.apply([main([])]).await;
        assert_eq!(w.get(id).await.state(), DefinitionState::Disabled);
        w.apply([main([step("a", "read")])]).await;
        assert_eq!(w.get(id).await.draft_config, edited.draft_config);
    }

    async fn a_name_must_mean_one_definition(w) {
        assert_eq!(w.refused([main([]), main([])]).await, ["duplicate name"]);
        let [id] = w.published([main([])]).await;
        assert_eq!(w.refused([agent("main", &[])]).await, ["wrong_kind name"]);
        let twin = w.definitions().fork(&w.admin, id).await.unwrap().unwrap().remove(0);
        w.run("main", json!({})).await.output();
        w.publish(twin.id).await.unwrap().unwrap();
        assert_eq!(w.refused([main([])]).await, ["ambiguous_name name"]);
        assert_eq!(w.refused([workflow("outer", child("c", "main"))]).await, ["ambiguous_name root.workflow"]);
        assert_eq!(w.runtime.start(&w.admin, "main", json!({}), "k").await.unwrap().unwrap_err().code(), "ambiguous_name");
        w.runtime.start(&w.admin, twin.id, json!({}), "k").await.unwrap().unwrap();
    }

    async fn an_unchanged_document_is_proved_against_the_tools_of_today(w) {
        let folder = || [main([step("a", "send")])];
        w.apply(folder()).await;
        assert_eq!(w.bare_process(|it| it).refused(folder()).await, ["unknown_tool root.steps[0].tool"]);
    }
}
