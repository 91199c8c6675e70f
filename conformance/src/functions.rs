//! The vectors of the small pure functions.

use agentic_core::conversation::Price;
use agentic_core::event::Shape;
use agentic_core::reader::Report;
use agentic_core::run::{Lifecycle, Source, Transition, Waiting};
use agentic_core::{Ceilings, Digest, json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{host, take, take_or};

fn parsed(given: &Value, key: &str) -> Value {
    serde_json::from_str(&take::<String>(given, key)).unwrap()
}

pub fn canonical(given: &Value) -> Value {
    let value = parsed(given, "json");
    json!({"size": json::size(&value), "canonical": json::canonical(value)})
}

pub fn comparison(given: &Value) -> Value {
    let (a, b) = (parsed(given, "a"), parsed(given, "b"));
    let order = a.as_number().zip(b.as_number()).map(|(a, b)| json::compare(a, b) as i8);
    json!({"equal": json::equal(&a, &b), "order": order})
}

/// A move, as `transitions.json` writes one.
pub fn read_move(given: &Value) -> Transition {
    match take::<String>(given, "move").as_str() {
        "admit" => Transition::Admit,
        "claim" => Transition::Claim,
        "mark_waiting" => Transition::MarkWaiting(Waiting {
            on: take(given, "on"),
            ref_id: take(given, "ref_id"),
            expires_at: take(given, "expires_at"),
        }),
        "advance_segment" => Transition::AdvanceSegment { from: take(given, "from") },
        "resume" => Transition::Resume,
        "succeed" => Transition::Succeed(take(given, "result")),
        "fail" => Transition::Fail(take(given, "error")),
        "cancel" => Transition::Cancel(take(given, "cancellation")),
        other => panic!("there is no move `{other}`"),
    }
}

pub fn transition(given: &Value) -> Value {
    let next = take::<Lifecycle>(given, "row").apply(read_move(given), take(given, "now"));
    next.map_or(Value::Null, |next| {
        assert_eq!(next.state.status().is_live(), next.state.ended_at().is_none());
        crate::sparse(json!(next))
    })
}

pub fn lifecycle_row(given: &Value) -> Value {
    Lifecycle::deserialize(given).is_ok().into()
}

pub fn start_key(given: &Value) -> Value {
    json!(take::<Source>(given, "source").start_key(&take::<String>(given, "delivery")))
}

pub fn idempotency_key(given: &Value) -> Value {
    json!(agentic_machine::idempotency_key(take(given, "run_id"), &take(given, "site")))
}

pub fn topic(given: &Value) -> Value {
    json!(Shape::deserialize(given).unwrap().topic(&parsed(given, "data")))
}

/// The machine stores no such hash and exports none. The traces of sends hold it to the same equalities.
pub fn argument_hash(given: &Value) -> Value {
    json!(Digest::of(format!(
        "{} {}",
        take::<String>(given, "tool"),
        json::canonical(parsed(given, "arguments"))
    )))
}

pub fn bound(given: &Value) -> Value {
    let bounded = agentic_core::bound(take(given, "value"), take(given, "limit"));
    json!({"value": bounded.value, "truncated": bounded.truncated})
}

pub fn head(given: &Value) -> Value {
    agentic_core::head(&take::<String>(given, "text"), take(given, "limit")).into()
}

pub fn ceilings(given: &Value) -> Value {
    let Ok(own) = Report::strict(&given["budget_defaults"], |it| Some(Ceilings::DEFAULT.read(it))) else {
        return Value::Null;
    };
    let ceilings = own.capped_by(host::policy(&given["policy"]).ceilings);
    json!({"ceilings": ceilings, "deadline": ceilings.deadline(take(given, "started_at"))})
}

pub fn price(given: &Value) -> Value {
    let of = &given["price"];
    let flat = Price::new(take(of, "input"), take(of, "output"));
    let price = Price {
        cached_input: take_or(of, "cached_input", flat.cached_input),
        cache_write: take_or(of, "cache_write", flat.cache_write),
        ..flat
    };
    let usage = take(given, "usage");
    json!({
        "cost": price.of(usage),
        "worst_case": price.worst_case(usage.all_input_tokens(), usage.output_tokens),
        "output_within": price.output_within(take(given, "cents"), usage.all_input_tokens()),
    })
}
