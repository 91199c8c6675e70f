//! Invariants, pinned by generated cases. The seed is fixed; set `PROPTEST_RNG_SEED` and
//! `PROPTEST_CASES` to search further.

mod agents;
mod catalogue;
mod conditions;
mod lifecycle;
mod machine;
mod payloads;
mod records;
mod schedules;
mod stores;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn seeded(cases: u32) -> ProptestConfig {
    let asked = ProptestConfig::default();
    let or = |variable| std::env::var_os(variable).is_none();
    ProptestConfig {
        cases: if or("PROPTEST_CASES") { cases } else { asked.cases },
        rng_seed: if or("PROPTEST_RNG_SEED") { RngSeed::Fixed(0) } else { asked.rng_seed },
        failure_persistence: None,
        ..asked
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(crate::world::in_time(future))
}

fn number() -> impl Strategy<Value = Value> {
    prop_oneof![
        (-2..3i64).prop_map(Value::from),
        (-4..5).prop_map(|half| json!(f64::from(half) / 2.0)),
        ((1u64 << 53) - 2..(1 << 53) + 3)
            .prop_flat_map(|n| prop_oneof![Just(json!(n)), Just(json!(n as f64))]),
        any::<u64>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
    ]
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        number(),
        "\\PC{0,40}|[\\x00-\\x1f\"]{0,9}".prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 60, 12, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..12).prop_map(Value::from),
            prop::collection::btree_map("[a-e0-2é!]{1,3}", inner, 0..12).prop_map(|map| json!(map)),
        ]
    })
}
