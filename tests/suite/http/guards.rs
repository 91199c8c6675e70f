//! Who is refused, and what. The first three go by the OpenAPI document, so they cover any new route too.

use agentic_core::store::{Token, TokenStore};
use agentic_core::{Digest, Timestamp};
use uuid::Uuid;

use super::*;

/// A body that the route would accept.
fn body_for(site: &Site, method: &str, path: &str, id: &str) -> Value {
    let described = &site.document["paths"][path][method.to_lowercase()]["requestBody"];
    let Some(schema) = described["content"]["application/json"]["schema"]["$ref"].as_str() else {
        return NOTHING;
    };
    let known = json!({
        "definition": id, "drafts": [{"id": id, "expected_updated_at": ""}], "expected_updated_at": "", "config": {"a": 1},
        "contract": super::definitions::contract(), "contract_version": 1, "outcome": "retry", "kind": "skill", "name": "x",
        "definitions": [main([])], "policy": {}, "type": "reply", "trees": "all", "triggers": [],
    });
    let required =
        site.document.pointer(&schema[1..]).unwrap()["required"].as_array().cloned().unwrap_or_default();
    required
        .iter()
        .map(|key| key.as_str().unwrap())
        .map(|key| (key, known.get(key).expect(key).clone()))
        .collect()
}

/// The id of a record of the kind that a path is about.
async fn own_id(w: &World, path: &str) -> String {
    match path.split('/').nth(1) {
        Some("runs") if path != "/runs" => w.runs().await[0].id.to_string(),
        Some("approvals") => w.inbox().await[0].id.to_string(),
        _ => w.runs().await[0].definition_id.to_string(),
    }
}

on_each_store! {
    async fn f27_another_organizations_id_answers_as_a_missing_one_on_every_route(w) {
        let run = w.play([main([gate("g", HOUR)])]).await;
        let site = Site::of(&w).await;
        let (stranger, before) = (site.as_actor(&w.stranger()).await, site.get("/definitions").await);
        let mut named = 0;
        for (method, path) in site.routes() {
            let (theirs, missing) = (own_id(&w, &path).await, Uuid::now_v7().to_string());
            let ask = async |id: &str| stranger.ask(&method, &path.replace("{id}", id), body_for(&site, &method, &path, id)).await;
            let answer = ask(&theirs).await;
            if path.contains("{id}") || body_for(&site, &method, &path, &theirs).to_string().contains(&theirs) {
                assert_eq!(answer, ask(&missing).await, "{method} {path}");
                assert!(answer.0 == 404 || path.starts_with("/capabilities"), "{method} {path}: {answer:?}");
                named += 1;
            }
            let shown = answer.1.to_string();
            assert!(![run.id.0, run.definition_id.0, run.organization_id.0].iter().any(|id| shown.contains(&id.to_string())), "{path}");
        }
        assert!(named >= 24, "{named}");
        for list in ["runs", "approvals"] {
            assert_eq!(stranger.get(&format!("/{list}?root_run_id={}", run.id)).await["items"], json!([]));
        }
        assert_eq!((w.read(run.id).await, site.get("/definitions").await), (run, before));
    }

    async fn a_token_is_found_by_its_hash_and_listed_and_revoked_by_its_own_organization(w) {
        let (tokens, own, other): (&dyn TokenStore, _, _) = (&*w.database.tokens, w.admin.organization, w.stranger().organization);
        let token = |n| Token {
            id: Uuid::from_u128(n),
            organization_id: own,
            identity: w.admin.identity.clone(),
            scopes: ["run.read", "odd\0"].into_iter().collect(),
            created_at: Timestamp::from_micros(1),
        };
        for n in [2, 1] {
            tokens.put_token(Digest::of(n.to_string()), &token(n)).await.unwrap();
        }
        assert_eq!(tokens.token(Digest::of("1")).await, Ok(Some(token(1))));
        assert_eq!((tokens.tokens(own).await, tokens.tokens(other).await), (Ok(vec![token(1), token(2)]), Ok(vec![])));
        assert_eq!(tokens.revoke_token(other, token(1).id).await, Ok(false));
        assert_eq!(tokens.revoke_token(own, token(1).id).await, Ok(true));
        assert_eq!((tokens.token(Digest::of("1")).await, tokens.tokens(own).await), (Ok(None), Ok(vec![token(2)])));
    }
}

#[tokio::test]
async fn no_route_serves_a_caller_without_a_token() {
    in_memory(async |_, mut site| {
        for token in [String::new(), "guess".into(), format!("agentic_{}", "0".repeat(64))] {
            site.token = token;
            for (method, path) in site.routes() {
                assert_eq!(
                    site.refusal(&method, &path.replace("{id}", "x"), NOTHING).await,
                    "401 unauthenticated"
                );
            }
        }
    })
    .await;
}

#[tokio::test]
async fn no_route_serves_a_token_without_a_scope() {
    in_memory(async |w, site| {
        w.play([main([gate("g", HOUR)])]).await;
        let nobody = site.as_actor(&w.user(&[])).await;
        for (method, path) in site.routes() {
            let id = own_id(w, &path).await;
            let answer =
                nobody.ask(&method, &path.replace("{id}", &id), body_for(&site, &method, &path, &id)).await;
            assert_eq!(answer.0, if path == "/me" { 200 } else { 403 }, "{method} {path}: {}", answer.1);
        }
        assert_eq!(w.runs().await.len(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_bad_request_is_told_what_is_wrong() {
    in_memory(async |w, _| {
        let site = Site::with(w, Limits { body_bytes: 1000, ..Limits::default() }).await;
        let start = |body: String| {
            site.request("POST", "/runs").header("content-type", "application/json").body(body)
        };
        for (request, status, says) in [
            (start("{".into()), 400, "EOF"),
            (start(r#"["main"]"#.into()), 400, "not a JSON object"),
            (start(r#"{"definition": "main", "inptu": {}}"#.into()), 400, "unknown field `inptu`"),
            (start(format!(r#"{{"input": {{"a": {}"#, "[".repeat(900))), 400, "recursion limit"),
            (
                start(r#"{"input": {"a": {"\u0024serde_json::private::RawValue": "1"}}}"#.into()),
                400,
                "reserved",
            ),
            (site.request("GET", "/runs?label=a=1&label=a=2"), 422, "`a` is given two values"),
            (start(" ".repeat(1001)), 413, "at most 1000 bytes"),
            (start("{}".into()).header("idempotency-key", "k".repeat(256)), 400, "1 to 255"),
            (site.request("POST", "/runs").body("definition=main"), 415, "application/json"),
            (site.request("GET", "/runs/7"), 400, "not a UUID"),
            (site.request("GET", "/runs?limit=1001"), 400, "limit: expected 1 to 1000"),
            (site.request("GET", "/runs?stauts=failed"), 400, "unknown field `stauts`"),
            (site.request("GET", "/definitions?cursor=x"), 400, "cursor"),
        ] {
            let answer = site.send(request).await;
            assert!(
                answer.0 == status && answer.1["detail"].as_str().unwrap().contains(says),
                "{says}: {answer:?}"
            );
        }
        for (method, path, status) in [("GET", "/nowhere", 404), ("DELETE", "/runs", 405)] {
            let response = site.request(method, path).send().await.unwrap();
            assert_eq!(response.status(), status);
            assert_eq!(response.headers()["content-type"], "application/problem+json");
        }
    })
    .await;
}

#[tokio::test]
async fn the_server_is_healthy_while_it_lives_and_ready_while_its_store_answers() {
    in_memory(async |w, site| {
        let probe = async |name| {
            site.request("GET", &format!("/../../../{name}")).send().await.unwrap().status().as_u16()
        };
        assert_eq!((probe("healthz").await, probe("readyz").await), (200, 200));
        w.line.down.store(true, SeqCst);
        assert_eq!((probe("healthz").await, probe("readyz").await), (200, 503));
    })
    .await;
}
