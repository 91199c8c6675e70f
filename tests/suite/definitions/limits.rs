//! Each stated limit of a definition, at the limit and just past it.

use agentic_core::definition::Contract;
use agentic_core::json::size;
use agentic_definitions::Settings;
use agentic_tests::Backend;

use super::*;
use crate::world::World;

const KIB: usize = 1024;

fn nested(depth: usize, wrap: fn(Value) -> Value) -> Value {
    (0..depth).fold(json!(1), |inner, _| wrap(inner))
}

#[tokio::test]
async fn a_draft_is_a_mapping_that_can_be_stored() {
    let w = World::new(Backend::Memory).await;
    let create = async |config| w.definitions().create_draft(&w.admin, Kind::Workflow, "main", config).await;
    let wide = |bytes| padded(bytes, |text| json!({ "a": text }));
    let lists = |depth: usize| json!({"a": nested(depth - 1, |it| json!([it]))});
    let mappings = |depth| nested(depth, |it| json!({ "a": it }));
    for config in [wide(KIB * KIB), lists(64), mappings(64)] {
        create(config).await.unwrap().unwrap();
    }
    let reserved = json!({"a": [{"$serde_json::private::RawValue": "1"}]});
    for config in [wide(KIB * KIB + 1), lists(65), mappings(65), reserved] {
        assert_eq!(brief(create(config).await), ["limit_exceeded"]);
    }
    assert_eq!(brief(create(json!([])).await), ["wrong_type"]);
}

#[tokio::test]
async fn a_snapshot_is_at_most_256_kib() {
    let w = World::new(Backend::Memory).await;
    let wordy = |bytes| [agent("main", &[]).with("instructions", "x".repeat(bytes))];
    w.published(wordy(255 * KIB)).await;
    assert_eq!(w.refused(wordy(256 * KIB)).await.len(), 1);
}

#[tokio::test]
async fn one_document_yields_at_most_200_mistakes() {
    let w = World::new(Backend::Memory).await;
    let unknown = (0..201).fold(main([]), |it, n| it.with(&format!("key{n}"), 1));
    assert_eq!(w.refused([unknown]).await.len(), 200);
}

#[tokio::test]
async fn one_call_takes_at_most_1000_definitions() {
    let w = World::new(Backend::Memory).await;
    let many = (0..1001).map(|n| skill(&format!("s{n}"), "Do.", &[]));
    assert_eq!(w.refused(many).await, ["limit_exceeded"]);
}

#[tokio::test]
async fn a_fifty_first_referrer_is_refused_once_the_documents_are_sound() {
    let w = World::new(Backend::Memory).await;
    let referrer = |n: u32| workflow(&format!("w{n}"), child("c", "main"));
    w.apply((0..50).map(referrer).chain([main([])])).await;
    let refused = refusal(w.definitions().apply(&w.admin, [referrer(50)]).await);
    assert!(matches!(&refused, Refusal::ReferrerLimit { name, .. } if name == "main"), "{refused}");
    assert_eq!(w.refused([referrer(50), json!({"kind": "workflow"})]).await, ["missing_key"]);
}

#[tokio::test]
async fn an_organization_has_200_triggers_each_with_an_input_of_32_kib() {
    let w = World::new(Backend::Memory).await;
    w.apply([main([])]).await;
    let tick = |n: u32| json!({"name": format!("t{n}"), "definition": "main", "cron": "0 2 * * *"});
    let many = |count| Value::from_iter((0..count).map(tick));
    let large = |bytes| json!([tick(0).with("input", padded(bytes, |text| json!({ "a": text })))]);
    let set = async |triggers| {
        w.definitions().apply_with(&w.admin, &[], Settings { policy: None, triggers: Some(&triggers) }).await
    };
    set(many(200)).await.unwrap().unwrap();
    set(large(32 * KIB)).await.unwrap().unwrap();
    assert_eq!(brief(set(many(201)).await), ["limit_exceeded"]);
    assert_eq!(brief(set(large(32 * KIB + 1)).await), ["limit_exceeded [0].input"]);
}

#[tokio::test]
async fn a_contract_is_at_most_64_kib_and_each_of_its_schemas_32() {
    let w = World::new(Backend::Memory).await;
    let sized = |schema_bytes, bytes| {
        let it = contract("search", 1);
        let input_schema = padded(schema_bytes, |text| it.input_schema.clone().with("description", text));
        let it = Contract { input_schema, description: String::new(), ..it };
        Contract { description: "x".repeat(bytes - size(&it)), ..it }
    };
    let [id] = w.published([main([])]).await;
    let token = w.get(id).await.token();
    let bind = async |contract| w.definitions().bind(&w.admin, id, &contract, &token).await;
    assert_eq!(brief(bind(sized(32 * KIB + 1, 64 * KIB)).await), ["limit_exceeded input_schema"]);
    assert_eq!(brief(bind(sized(32 * KIB, 64 * KIB + 1)).await), ["limit_exceeded"]);
    bind(sized(32 * KIB, 64 * KIB)).await.unwrap().unwrap();
}
