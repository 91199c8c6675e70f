use std::cmp::Ordering;

use agentic_core::language::{Condition, Namespace, Truth};
use agentic_core::reader::Report;
use agentic_core::{Found, json::compare};

use super::*;
use crate::build::{at, first, test};

/// As 0 for false, 1 for unknown and 2 for true, so that `and` is the least and `or` the greatest.
fn evaluate(condition: &Value, facts: &Value) -> u8 {
    let condition = Report::strict(condition, |field| Condition::read(field, Namespace::Workflow)).unwrap();
    match condition.evaluate(&|reference| Found::within(facts, &reference.segments)).unwrap() {
        Truth::False => 0,
        Truth::Unknown { .. } => 1,
        Truth::True => 2,
    }
}

/// The rules once more, on small numbers, with no shared code.
fn oracle(condition: &Value, facts: &Value) -> u8 {
    let parts = || condition["of"].as_array().unwrap().iter().map(|part| oracle(part, facts));
    let read = |path: &Value| path.as_str().and_then(|path| facts.get(&path["input.".len()..]));
    let same = |a: &Value, b: &Value| a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| a == b);
    let written = &condition["value"];
    let options = written["$first"].as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
    let value = options.iter().find_map(|it| it.get("$ref").map_or(Some(it), read));
    let fact = read(&condition["path"]);
    let (both, number) = (fact.zip(value), fact.and_then(Value::as_f64).zip(value.and_then(Value::as_f64)));
    let among = both.and_then(|(fact, list)| Some(list.as_array()?.iter().any(|it| same(fact, it))));
    let holds = match condition["op"].as_str().unwrap() {
        "and" => return parts().min().unwrap(),
        "or" => return parts().max().unwrap(),
        "not" => return 2 - parts().next().unwrap(),
        "exists" => Some(fact.is_some_and(|fact| !fact.is_null())),
        "eq" => both.map(|(fact, value)| same(fact, value)),
        "ne" => both.map(|(fact, value)| !same(fact, value)),
        "in" => among,
        "not_in" => among.map(|among| !among),
        "lt" => number.map(|(a, b)| a < b),
        "lte" => number.map(|(a, b)| a <= b),
        "gt" => number.map(|(a, b)| a > b),
        _ => number.map(|(a, b)| a >= b),
    };
    holds.map_or(1, |holds| 2 * u8::from(holds))
}

fn scalar() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![
        json!(null),
        json!(true),
        json!(0),
        json!(1),
        json!(1.0),
        json!(1.5),
        json!("1"),
        json!([0, "1"]),
    ])
}

fn condition() -> impl Strategy<Value = Value> {
    let path = || "input\\.[abc]";
    let leaf = prop_oneof![
        path().prop_map(|path| json!({"op": "exists", "path": path})),
        (path(), "eq|ne", scalar()).prop_map(|(path, op, value)| test(&path, &op, value)),
        (path(), "in|not_in", prop::collection::vec(scalar(), 0..3))
            .prop_map(|(path, op, values)| test(&path, &op, values)),
        (path(), "lt|lte|gt|gte", 0..3).prop_map(|(path, op, bound)| test(&path, &op, bound)),
        (path(), "eq|ne|in|not_in|lt|gte", path()).prop_map(|(path, op, other)| test(&path, &op, at(&other))),
        (path(), "eq|in|lt", path(), scalar()).prop_map(|(path, op, other, fallback)| test(
            &path,
            &op,
            first([at(&other), fallback])
        )),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            ("and|or", prop::collection::vec(inner.clone(), 1..4))
                .prop_map(|(op, of)| json!({"op": op, "of": of})),
            inner.prop_map(|of| json!({"op": "not", "of": [of]})),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(2048))]

    #[test]
    fn a_condition_follows_kleenes_logic(condition in condition(), facts in prop::collection::btree_map("[abc]", scalar(), 0..4)) {
        prop_assert_eq!(evaluate(&condition, &json!(facts)), oracle(&condition, &json!(facts)));
    }

    #[test]
    fn numbers_are_in_one_exact_order(a in number(), b in number(), c in number()) {
        let order = |a: &Value, b: &Value| compare(a.as_number().unwrap(), b.as_number().unwrap());
        prop_assert_eq!(order(&a, &b), order(&b, &a).reverse());
        prop_assert!(order(&a, &b).is_gt() || order(&b, &c).is_gt() || order(&a, &c).is_le());
        let whole = |n: &Value| n.as_number()?.as_i128().or(n.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e30).map(|it| it as i128));
        if let (Some(x), Some(y)) = (whole(&a), whole(&b)) {
            prop_assert_eq!(order(&a, &b), x.cmp(&y));
            prop_assert_eq!(evaluate(&test("input.n", "eq", b), &json!({ "n": a })) == 2, x.cmp(&y) == Ordering::Equal);
        }
    }
}
