//! The vectors of references and conditions.

use std::collections::BTreeMap;

use agentic_core::language::{Condition, Namespace, Reference, Root, Template, Truth, Unresolved};
use agentic_core::reader::Report;
use agentic_core::{Bounded, Found};
use serde_json::{Value, json};

use crate::{take, take_or};

/// A run's input, and its nodes' outputs.
struct Facts(Value, BTreeMap<String, Bounded>);

impl Facts {
    fn of(given: &Value) -> Self {
        Self(take(given, "input"), take_or(given, "outputs", BTreeMap::new()))
    }

    fn read(&self, reference: &Reference) -> Found<'_> {
        match &reference.root {
            Root::Step(id, _) => self.1.get(&**id).map_or(Found::Missing, |it| it.read(&reference.segments)),
            _ => Found::within(&self.0, &reference.segments),
        }
    }
}

fn unresolved(why: Unresolved<'_>) -> Value {
    match why {
        Unresolved::Missing(reference) => json!({"missing": reference.to_string()}),
        Unresolved::Cut(reference) => json!({"cut": reference.to_string()}),
        Unresolved::TooLarge => json!("too_large"),
    }
}

pub fn reference(given: &Value) -> Value {
    let template = Report::strict(&given["template"], |it| Some(Template::read(it, Namespace::Workflow)));
    let facts = Facts::of(given);
    template.unwrap().resolve(|it| facts.read(it)).map_or_else(unresolved, |value| json!({"value": value}))
}

pub fn condition(given: &Value) -> Value {
    let condition = Report::strict(&given["condition"], |it| Condition::read(it, Namespace::Workflow));
    let facts = Facts::of(given);
    match condition.unwrap().evaluate(&|it| facts.read(it)) {
        Ok(Truth::True) => true.into(),
        Ok(Truth::False) => false.into(),
        Ok(Truth::Unknown { mismatch: None }) => "unknown".into(),
        Ok(Truth::Unknown { mismatch: Some((side, wanted)) }) => {
            json!({"mismatch": side.references()[0].to_string(), "wanted": wanted})
        }
        Err(why) => unresolved(why),
    }
}
