use agentic_core::event::Shape;
use agentic_core::json::{canonical, descend, equal, size};
use agentic_core::language::{Template, Unresolved, Workflow};
use agentic_core::reader::Report;
use agentic_core::{Found, bound};
use agentic_runtime::Document;

use super::*;
use crate::build::*;

/// Every path into a value, its own included.
fn paths(value: &Value) -> Vec<Vec<String>> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = inside
        .into_iter()
        .flat_map(|(key, item)| paths(item).into_iter().map(move |rest| [vec![key.clone()], rest].concat()));
    below.chain([Vec::new()]).collect()
}

#[test]
fn e088_e089_every_item_that_is_too_large_alone_is_replaced() {
    let (big, marker) = (json!("x".repeat(200)), json!({"$dropped": {"reason": "too_large", "bytes": 202}}));
    let bounded = bound(json!([big, 1, big]), 200);
    assert_eq!((bounded.value, bounded.truncated), (json!([marker, 1, marker]), true));
}

#[test]
fn e090_ten_thousand_short_keys_fill_the_limit_and_do_not_pass_it() {
    let bounded = bound((0..10_000).map(|n| (format!("k{n:04}"), n)).collect(), 32 * 1024);
    assert!((32 * 1024 - 13..=32 * 1024).contains(&size(&bounded.value)));
    assert_eq!((&bounded.value["k0000"], &bounded.value["$dropped"]["reason"]), (&json!(0), &json!("tail")));
}

#[test]
fn e091_a_marker_means_something_only_in_a_value_that_was_cut() {
    let lookalike = json!({"a": {"$dropped": {"reason": "tail", "bytes": 9}}, "b": {"reason": "tail", "bytes": 9}, "c": "x".repeat(300)});
    let (whole, cut) = (bound(lookalike.clone(), 999), bound(lookalike.clone(), 200));
    assert_eq!(whole.read(&["a".into()]), Found::Value(&lookalike["a"]));
    assert_eq!(
        [cut.read(&["b".into()]), cut.read(&["c".into()])],
        [Found::Value(&lookalike["b"]), Found::Cut]
    );
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_bounded_value_fits_and_changes_only_if_it_must(value in any_json(), limit in 64..600usize) {
        let bounded = bound(value.clone(), limit);
        prop_assert!(bounded.value.to_string().len() <= limit);
        prop_assert_eq!((bounded.truncated, bounded.value != value), (value.to_string().len() > limit, bounded.truncated));
        prop_assert_eq!(bound(bounded.value.clone(), limit).value, bounded.value);
    }

    #[test]
    fn a_read_gives_the_original_or_says_that_it_was_cut(value in any_json(), limit in 64..600usize) {
        let bounded = bound(value.clone(), limit);
        for path in paths(&value).into_iter().chain(paths(&bounded.value)) {
            match bounded.read(&path) {
                Found::Value(found) => prop_assert_eq!(Some(found), descend(&value, &path)),
                Found::Missing => prop_assert_eq!(descend(&value, &path), None),
                Found::Cut => prop_assert!(bounded.truncated),
            }
        }
    }

    #[test]
    fn a_reference_gives_exactly_what_is_at_its_path(input in any_json(), which in any::<prop::sample::Index>(), beyond in any::<bool>()) {
        let mut path = which.get(&paths(&input)).clone();
        path.extend(beyond.then(|| "absent".to_owned()));
        let written = json!({"x": [at(&[vec!["input".to_owned()], path.clone()].concat().join("."))], "y": "input.a"});
        let template = Report::strict(&written, |field| Some(Template::read(field, agentic_core::language::Namespace::Workflow))).unwrap();
        match template.resolve(|reference| Found::within(&input, &reference.segments)) {
            Ok(value) => prop_assert_eq!(value, json!({"x": [input.pointer(&path.iter().map(|it| format!("/{it}")).collect::<String>()).unwrap()], "y": "input.a"})),
            Err(why) => prop_assert!(beyond && matches!(why, Unresolved::Missing(_))),
        }
    }

    #[test]
    fn two_values_share_a_canonical_text_only_if_they_are_the_same(a in any_json(), b in any_json()) {
        prop_assert_eq!(serde_json::from_str::<Value>(&canonical(a.clone())).unwrap(), a.clone());
        prop_assert_eq!(canonical(a.clone()) == canonical(b.clone()), a == b);
    }

    #[test]
    fn two_numbers_share_a_topic_exactly_when_they_are_equal(a in number(), b in number()) {
        let topic = |n: &Value| Shape { event_type: "e".into(), keys: vec!["n".into()] }.topic(&json!({ "n": n }));
        prop_assert_eq!(topic(&a) == topic(&b), equal(&a, &b));
        prop_assert_ne!(topic(&a), topic(&json!(a.to_string())));
    }

    #[test]
    fn json_reads_as_yaml_to_the_same_value(value in any_json()) {
        let document = Document::parse(serde_json::to_string_pretty(&value).unwrap());
        prop_assert_eq!(document.as_ref().map(Document::value), Ok(&value));
    }

    #[test]
    fn the_parser_reports_whatever_stands_in_for_any_part_and_never_panics(junk in any_json(), which in any::<prop::sample::Index>()) {
        let choice = branch("b", json!({"op": "not", "of": [test("input.a", "in", json!([1]))]}), child("c", "x"), agent_node("a", "y"));
        let nodes = [call("t", "x", at("input")).wide(2, 2), par("p", [await_reply("w", at("input.t"), 1), delay("d", 1), gate("g", 1)]), choice];
        let fed = child("f", "x").with("input", first([at("input.l"), json!([])])).wide(3, 2).with("as", "k").with("with", json!({"n": at("steps.t.failed")}));
        let review = gate("r", 1).with("input", json!({"n": 1})).with("editable", json!({"n": {"anyOf": [{"type": "number"}]}})).with("approver_scope", "x").with("allow_self", false);
        let review = review.with("on_reject", end("e").with("result", json!({}))).with("on_expire", branch("b2", test("steps.r.status", "eq", at("input.s")), end("e2"), end("e3")));
        let mut config = json!({"root": seq("s", nodes.into_iter().chain([fed, review])), "result": {"x": at("input")}, "input_schema": {"type": "object"},
            "cancel_on": [{"event_type": "stop", "match": {"who": at("input.who")}}]});
        let parse = |config: &Value| Report::strict(config, |field| Some(Workflow::read(&field.mapping(&Workflow::KEYS)?)));
        prop_assert_eq!(parse(&config).unwrap().nodes().len(), 15);
        let pointer: String = which.get(&paths(&config)).iter().map(|it| format!("/{it}")).collect();
        *config.pointer_mut(&pointer).unwrap() = junk;
        match parse(&config) {
            Ok(workflow) => prop_assert!(workflow.nodes().all(|(_, node)| node.kind != agentic_core::language::NodeKind::Unreadable)),
            Err(mistakes) => prop_assert!(!mistakes.is_empty()),
        }
    }
}
