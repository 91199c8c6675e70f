//! Each stated limit on a run's data, at the limit and just past it.

use agentic_core::json::size;
use agentic_runtime::conversation::Reply;
use agentic_testkit::{ScriptedModel, ask, say};
use agentic_tests::Backend;

use super::*;

const PAYLOAD: usize = 32 << 10;
const MIB: usize = 1 << 20;
/// Four of these, and a little more, make the largest arguments.
const QUARTER: usize = MIB - 500;

fn quarter() -> Value {
    call("quarter", "insert", json!({ "bytes": QUARTER }))
}

/// Arguments that hold four quarters, and their size once they are resolved.
fn four_quarters() -> (Value, usize) {
    let holding = |part: Value| json!({"output": 0, "parts": [part, part, part, part]});
    (holding(at("steps.quarter.output.big")), size(&holding(json!(""))) + 4 * QUARTER)
}

#[tokio::test]
async fn an_item_and_what_it_shares_are_at_most_4_mib_of_arguments() {
    let (w, (shared, bytes)) = (World::new(Backend::Memory).await, four_quarters());
    // Two mappings lose two braces and gain a comma as they merge.
    let item = |whole| padded(whole - bytes + 1, |text| json!({ "rest": text }));
    let each = call("each", "read", at("input.items")).wide(3, 1).with("with", shared);
    w.apply([main([quarter(), each]).with("result", json!({"each": at("steps.each.output")}))]).await;
    let output = w.run("main", json!({"items": [item(4 * MIB), item(4 * MIB + 1)]})).await.output();
    assert_eq!(output["each"][0]["ok"], true);
    assert_eq!(output["each"][1]["error"]["code"], "input_too_large");
}

#[tokio::test]
async fn a_run_begins_no_new_call_past_64_mib_of_arguments() {
    let (w, (large, bytes)) = (World::new(Backend::Memory).await, four_quarters());
    let rest = 64 * MIB - 16 * bytes - size(&quarter()["input"]);
    let last = [
        call("rest", "read", padded(rest, |text| json!({"output": 0, "rest": text}))),
        call("at-the-limit", "read", json!({"transient": 1})),
        step("past-it", "read"),
    ];
    let calls = (0..16).map(|n| call(&format!("c{n}"), "read", large.clone()));
    let id = w.play([main([quarter()].into_iter().chain(calls).chain(last))]).await.id;
    w.pass(1).await;
    let run = w.read(id).await;
    assert_eq!(run.failure(), ("input_too_large", Platform));
    assert_eq!(run.error().unwrap().node.as_deref(), Some("past-it"));
}

#[tokio::test]
async fn an_envelope_of_4_mib_is_whole() {
    let w = World::new(Backend::Memory).await;
    let each = call("each", "tiny", at("input.items")).wide(2, 2);
    w.apply([main([each]).with("result", json!({"last": at("steps.each.output.1.data.small")}))]).await;
    let grown = w.bare_process(|it| it.tool(w.probe.tool("tiny").read().max_output_bytes(3 * MIB)));
    let empty = json!({"ok": true, "data": {"big": "", "small": 1}});
    let items = json!([{"bytes": 2 * MIB}, {"bytes": 2 * MIB - size(&[&empty, &empty])}]);
    assert_eq!(grown.run("main", json!({ "items": items })).await.output(), json!({"last": 1}));
}

#[tokio::test]
async fn children_share_at_most_32_kib() {
    let w = World::new(Backend::Memory).await;
    let sharing = |bytes| {
        let each = child("each", "inner").with("input", at("steps.list.output")).wide(2, 1);
        [
            workflow("inner", seq("none", [])),
            main([
                call("list", "read", json!({"output": [{}]})),
                each.with("with", padded(bytes, |it| json!({ "a": it }))),
            ]),
        ]
    };
    assert_eq!(w.play(sharing(PAYLOAD)).await.output()["each"][0]["ok"], true);
    assert_eq!(w.play(sharing(PAYLOAD + 1)).await.failure(), ("input_too_large", Business));
}

#[tokio::test]
async fn a_result_names_32_kib_of_rows_and_says_if_there_were_more() {
    let w = World::new(Backend::Memory).await;
    for (bytes, kept) in [(PAYLOAD, 1), (PAYLOAD + 1, 0)] {
        let refs = padded(bytes, |id| json!([{"kind": "row", "id": id}]));
        let insert = call("add", "insert", json!({"output": {"id": refs[0]["id"]}}));
        let run = w.play([main([insert]).with("result", json!({}))]).await;
        assert_eq!(run.result().map(|it| (it.refs.len(), it.truncated)), Some((kept, kept == 0)));
    }
}

#[tokio::test]
async fn a_turn_holds_at_most_200_calls_and_4_mib() {
    let w = World::new(Backend::Memory).await;
    let asking = |calls| ask(vec![("read", json!({})); calls]);
    let weighing = |bytes| {
        let empty = Reply { opaque: Some(String::new()), usage: Some(Default::default()), ..say("Done.") };
        Reply { opaque: Some("x".repeat(bytes - size(&empty))), ..empty }
    };
    let play = async |reply| {
        w.probe.script(ScriptedModel::new([reply, say("Done.")]));
        w.play([agent("main", &["read"])]).await
    };
    for (most, more) in [(asking(200), asking(201)), (weighing(4 * MIB), weighing(4 * MIB + 1))] {
        assert_eq!(play(most).await.output(), json!({"text": "Done."}));
        assert_eq!(play(more).await.failure(), ("reply_too_large", Platform));
    }
}

#[tokio::test]
async fn an_answer_to_a_schema_is_at_most_32_kib() {
    let w = World::new(Backend::Memory).await;
    let answer = |bytes| padded(bytes, |text| json!({ "a": text }));
    w.probe.script(ScriptedModel::new([say(answer(PAYLOAD + 1)), say(answer(PAYLOAD))]));
    let run = w.play([agent("main", &[]).with("output_schema", json!({"type": "object"}))]).await;
    assert_eq!(run.output(), answer(PAYLOAD));
}
