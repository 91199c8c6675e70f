use agentic_core::definition::Contract;
use agentic_definitions::Unavailable;
use agentic_runtime::{StartOutcome, StartRefusal, StartRequest};

use super::*;

pub fn contract(capability: &str, version: u32) -> Contract {
    let closed = |key: String| json!({"type": "object", "properties": {key: {"type": "string"}}, "additionalProperties": false});
    let (input_schema, output_schema) = (closed("query".into()), closed(format!("v{version}")));
    Contract {
        capability_id: capability.into(),
        contract_version: version,
        name: "Search".into(),
        description: "Finds things.".into(),
        input_schema,
        output_schema,
    }
}

async fn bind(w: &Process, id: DefinitionId, contract: &Contract) -> Answer<Definition> {
    w.definitions().bind(&w.admin, id, contract, &w.get(id).await.token()).await
}

async fn activate(w: &Process, id: DefinitionId) -> Answer<Definition> {
    w.definitions().activate(&w.admin, id, &w.get(id).await.token()).await
}

async fn serve(w: &Process, document: Value, version: u32) -> DefinitionId {
    let [id] = w.published([document]).await;
    bind(w, id, &contract("search", version)).await.unwrap().unwrap();
    activate(w, id).await.unwrap().unwrap().id
}

pub async fn executor(w: &Process, capability: &str) -> Result<DefinitionId, Unavailable> {
    let all = w.definitions().capabilities(&w.admin).await.unwrap();
    all.into_iter().find(|(id, _)| id == capability).unwrap().1.map(|it| it.executor)
}

async fn search(w: &Process, actor: &Actor, version: u32, query: Value, key: &str) -> StartOutcome {
    w.runtime
        .start_with(actor, StartRequest::capability("search", version, json!({ "query": query }), key))
        .await
}

on_each_store! {
    async fn only_an_active_workflow_takes_a_valid_contract_and_then_neither_changes(w) {
        let [helper, off, id] = w.published([agent("helper", &[]), workflow("off", seq("s", [])), main([])]).await;
        let (draft, good) = (w.draft(main([])).await, contract("search", 1));
        w.disable(off).await.unwrap().unwrap();
        assert_eq!(refusal(bind(&w, draft.id, &good).await), Refusal::NotPublished);
        assert_eq!([brief(bind(&w, helper, &good).await), brief(bind(&w, off, &good).await)], [["wrong_kind"], ["inactive_definition"]]);
        let bad = Contract { input_schema: json!({"type": "object"}), description: "x".repeat(70_000), ..contract("serch", 0) };
        let expected = ["unknown_capability capability_id", "invalid_value contract_version", "invalid_schema input_schema", "limit_exceeded"];
        assert_eq!(brief(bind(&w, id, &bad).await), expected);
        assert_eq!(refusal(w.definitions().bind(&w.admin, id, &good, "stale").await), Refusal::Stale);

        bind(&w, id, &good).await.unwrap().unwrap();
        assert_eq!(brief(bind(&w, id, &good).await), ["definition_bound"]);
        assert_eq!(brief(w.republish(id, json!({"result": {}})).await), ["definition_bound"]);
        assert_eq!(w.definitions().fork(&w.admin, id).await.unwrap().unwrap()[0].binding(), None);
    }

    async fn the_registry_says_why_a_capability_is_unavailable(w) {
        let [id] = w.published([main([step("a", "send")])]).await;
        assert_eq!(executor(&w, "search").await, Err(Unavailable::MissingExecutor));
        bind(&w, id, &contract("search", 1)).await.unwrap().unwrap();
        assert_eq!(executor(&w, "search").await, Err(Unavailable::InactiveExecutor));
        activate(&w, id).await.unwrap().unwrap();
        let seen = w.definitions().capabilities(&w.user(&["send"])).await.unwrap().remove(1).1.unwrap();
        assert_eq!((seen.executor, json!(seen.required_scopes), seen.authorized), (id, json!(["run.start", "send"]), false));
        w.disable(id).await.unwrap().unwrap();
        assert_eq!(executor(&w, "search").await, Err(Unavailable::DisabledExecutor));
        w.enable(id).await.unwrap().unwrap();
        assert_eq!(executor(&w, "search").await, Err(Unavailable::InactiveExecutor));
    }

    async fn a_version_keeps_its_schemas_after_its_workflow_stops_serving(w) {
        let old = serve(&w, workflow("old", seq("s", [])), 1).await;
        w.disable(old).await.unwrap().unwrap();
        let [new] = w.published([main([])]).await;
        assert_eq!(brief(bind(&w, new, &Contract { contract_version: 1, ..contract("search", 2) }).await), ["invalid_value"]);
        bind(&w, new, &contract("search", 1)).await.unwrap().unwrap();
    }

    async fn a_bound_workflows_scopes_cannot_be_refreshed_under_it(w) {
        w.apply([workflow("inner", step("a", "read"))]).await;
        serve(&w, main([child("c", "inner")]), 1).await;
        assert_eq!(w.refused([workflow("inner", step("a", "send"))]).await, ["stale_scopes"]);
    }

    async fn a_capability_start_has_its_own_refusals(w) {
        let refused = async |actor: &Actor, version, query: Value, key| search(&w, actor, version, query, key).await.unwrap().unwrap_err();
        assert_eq!(refused(&w.admin, 1, "a".into(), "k").await, StartRefusal::CapabilityUnavailable(Unavailable::MissingExecutor));
        let id = serve(&w, main([step("a", "send")]), 1).await;
        assert_eq!(refused(&w.user(&["run.start"]), 1, "a".into(), "k").await, StartRefusal::CapabilityUnauthorized("send".into()));
        assert_eq!(refused(&w.admin, 2, "a".into(), "k").await, StartRefusal::ContractVersionConflict(1));
        assert_eq!(refused(&w.admin, 1, 7.into(), "k").await.code(), "invalid_input");

        let first = search(&w, &w.admin, 1, "a".into(), "k").await.unwrap().unwrap().run;
        assert_eq!(json!(w.read(first.id).await.capability), json!({"capability_id": "search", "contract_version": 1}));
        assert_eq!(refused(&w.admin, 1, "b".into(), "k").await, StartRefusal::IdempotencyConflict);
        w.definitions().deactivate(&w.admin, id).await.unwrap().unwrap();
        assert_eq!(search(&w, &w.admin, 1, "a".into(), "k").await.unwrap().unwrap().run.id, first.id);
        assert_eq!(refused(&w.admin, 1, "a".into(), "new").await.code(), "capability_unavailable");
    }

    async fn a_switch_moves_new_starts_and_leaves_runs_and_parents(w) {
        serve(&w, workflow("old", step("old", "read")), 1).await;
        w.apply([main([child("c", "old")])]).await;
        let before = search(&w, &w.admin, 1, "a".into(), "before").await.unwrap().unwrap().run;
        let new = serve(&w.process(), workflow("new", step("new", "read")), 2).await;
        assert_eq!(executor(&w, "search").await, Ok(new));
        assert_eq!(search(&w, &w.admin, 1, "a".into(), "after").await.unwrap(), Err(StartRefusal::ContractVersionConflict(2)));
        assert_eq!(w.run("main", json!({})).await.output()["c"], w.read(before.id).await.output());
    }
}
