//! Definitions, capabilities and the policy.

use super::*;

fn seen(definition: &Value) -> Value {
    json!({"expected_updated_at": definition["expected_updated_at"]})
}

pub fn contract() -> Value {
    let closed = json!({"type": "object", "additionalProperties": false});
    json!({"capability_id": "search", "contract_version": 1, "name": "Search", "description": "Finds.", "input_schema": closed, "output_schema": closed})
}

#[tokio::test]
async fn a_draft_shows_its_mistakes_and_goes_through_its_life() {
    in_memory(async |_, site| {
        let draft = json!({"kind": "workflow", "name": "main", "config": {"root": step("a", "wirte"), "budget_defaults": {}}});
        let draft = site.expect(201, "POST", "/definitions", draft).await;
        let path = |rest: &str| format!("/definitions/{}{rest}", id(&draft));
        let mistakes = site.get(&path("")).await["diagnostics"].clone();
        assert_eq!(
            (&mistakes[0]["path"], &mistakes[0]["help"]),
            (&json!("root.tool"), &json!("did you mean `write`?"))
        );
        assert_eq!(site.get("/definitions?diagnostics=true").await["items"][0]["diagnostics"], mistakes);
        assert_eq!(site.get("/definitions").await["items"][0]["diagnostics"], NOTHING);
        assert_eq!(site.expect(422, "POST", &path("/publish"), seen(&draft)).await["diagnostics"], mistakes);
        assert_eq!(site.refusal("POST", &path("/disable"), NOTHING).await, "409 not_published");

        let saved = site
            .expect(
                200,
                "PATCH",
                &path("/draft"),
                seen(&draft).with("config", json!({"root": step("a", "write")})),
            )
            .await;
        assert_eq!(saved["diagnostics"], json!([]));
        assert_eq!(site.refusal("POST", &path("/publish"), seen(&draft)).await, "409 stale");
        assert_eq!(site.post(&path("/publish"), seen(&saved)).await["state"], "active");
        assert_eq!(site.refusal("DELETE", &path(""), NOTHING).await, "409 not_a_draft");
        assert_eq!(site.post(&path("/disable"), NOTHING).await["state"], "disabled");
        assert_eq!(site.post(&path("/enable"), NOTHING).await["state"], "active");

        let fork = async || site.expect(201, "POST", &path("/fork"), NOTHING).await["items"][0].clone();
        let (kept, dropped) = (fork().await, fork().await);
        site.expect(204, "DELETE", &format!("/definitions/{}", id(&dropped)), NOTHING).await;
        site.post("/publish", json!({"drafts": [seen(&kept).with("id", id(&kept))]})).await;
        assert_eq!(
            each(&site.get("/definitions?state=active").await["items"], "id"),
            json!([draft["id"], kept["id"]])
        );
    })
    .await;
}

#[tokio::test]
async fn an_applied_workflow_is_bound_and_started_as_a_capability() {
    in_memory(async |_, site| {
        let policy = rule("send", "deny");
        let applied = site.post("/apply", json!({"definitions": [main([])], "policy": policy})).await;
        assert_eq!(site.get("/policy").await["policy"], policy);
        assert_eq!(site.refusal("PUT", "/policy", json!({"policy": {"ruels": []}})).await, "422 invalid");

        let path = |rest: &str| format!("/definitions/{}{rest}", id(&applied["items"][0]));
        let bound = site.post(&path("/bind"), seen(&site.get(&path("")).await).with("contract", contract())).await;
        site.post(&path("/activate"), seen(&bound)).await;
        let listed = site.get("/capabilities").await;
        assert_eq!(each(&listed["items"], "unavailable"), json!(["missing_executor", null]));

        let start = "/capabilities/search/runs";
        assert_eq!(site.refusal("POST", start, json!({"contract_version": 2.0})).await, "409 contract_version_conflict");
        assert_eq!(site.refusal("POST", start, json!({"contract_version": 1.5})).await, "400 invalid_request");
        assert_eq!(site.expect(201, "POST", start, json!({"contract_version": 1})).await["capability"]["capability_id"], "search");
        site.post(&path("/deactivate"), NOTHING).await;
        assert_eq!(site.refusal("POST", start, json!({"contract_version": 1})).await, "409 capability_unavailable");
    })
    .await;
}

#[tokio::test]
async fn a_trigger_set_over_http_starts_a_run() {
    in_memory(async |w, site| {
        let triggers =
            json!({"triggers": [{"name": "on-reply", "definition": "main", "event_type": "reply"}]});
        assert_eq!(site.refusal("PUT", "/triggers", triggers.clone()).await, "422 invalid");
        site.post("/apply", triggers.with("definitions", [main([])])).await;
        assert_eq!(site.get("/triggers").await["items"][0]["config"]["name"], "on-reply");
        site.expect(201, "POST", "/events", json!({"type": "reply"})).await;
        w.settle().await;
        assert_eq!(w.named("main").await.principal.identity.id, "on-reply");
        site.expect(204, "PUT", "/triggers", json!({"triggers": []})).await;
        assert_eq!(site.get("/triggers").await["items"], json!([]));
    })
    .await;
}
