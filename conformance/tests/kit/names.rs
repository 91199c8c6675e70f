//! The schemas name every field, fact and word that the stored types have, even one that no vector shows.

use std::collections::BTreeSet;

use agentic_core::conversation::{Reply, ToolCall, Usage};
use agentic_core::definition::{CapabilityVersion, Kind};
use agentic_core::journal::{Fact, Outcome, WaitKind};
use agentic_core::language::{ContextPolicy, ContextSource, ModelChoice};
use agentic_core::policy::{Effect, Judgement};
use agentic_core::registry::SideEffects;
use agentic_core::run::{self, Run};
use agentic_core::snapshot::{Body, Snapshot, ToolContract};
use agentic_core::wait::{Closed, Message, Verdict};
use agentic_core::{ActorKind, Bounded, Ceilings, Identity};
use serde::de::{self, DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::{Value, json};

use crate::schemas::{SOURCE, referred};
use crate::vectors::cases;

/// The keys and words that a shape allows at its top.
pub fn names(schema: &Value) -> BTreeSet<&str> {
    let list = |key| schema[key].as_array().into_iter().flatten();
    let keys = schema["properties"].as_object().into_iter().flat_map(|it| it.keys().map(String::as_str));
    let inner = list("anyOf").chain(referred(schema).map(|name| &SOURCE[name])).flat_map(names);
    keys.chain(list("enum").filter_map(Value::as_str)).chain(inner).collect()
}

/// Reads nothing, and fails with the fields or the variants that a type asks for.
struct Asked;

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Asked {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Self::Error::custom("this type lists no names"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: Names,
        _: V,
    ) -> Result<V::Value, Self::Error> {
        Err(Self::Error::custom(names.join(" ")))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: Names,
        it: V,
    ) -> Result<V::Value, Self::Error> {
        self.deserialize_struct(name, names, it)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

#[track_caller]
fn same<T: DeserializeOwned>(shape: &str) {
    let asked = T::deserialize(Asked).err().unwrap().to_string();
    assert_eq!(names(&SOURCE[shape]), asked.split(' ').collect(), "`{shape}` in schemas/source.yaml");
    // A strict variant lists its own fields when it meets another.
    for variant in asked.split(' ') {
        let said =
            T::deserialize(json!({variant: {"?": 0}})).err().map(|it| it.to_string()).unwrap_or_default();
        if let Some(fields) = said.strip_prefix("unknown field `?`") {
            let forms = SOURCE[shape]["anyOf"].as_array().into_iter().flatten().chain([&SOURCE[shape]]);
            let kept = BTreeSet::from_iter(forms.flat_map(|it| names(&it["properties"][variant])));
            assert_eq!(kept, fields.split('`').skip(1).step_by(2).collect(), "`{shape}.{variant}`");
        }
    }
}

#[test]
fn the_journal_schema_has_every_fact_and_field() {
    same::<Fact>("fact");
    same::<Outcome>("outcome");
    same::<Message>("message");
    same::<WaitKind>("wait_kind");
    same::<Closed>("closing");
    same::<Verdict>("verdict");
    same::<Bounded>("bounded");
    same::<Reply>("reply");
    same::<ToolCall>("tool_call");
    same::<Usage>("usage");
}

#[test]
fn the_snapshot_schema_has_every_field() {
    same::<Snapshot>("snapshot");
    same::<Body>("body");
    same::<Ceilings>("ceilings");
    same::<CapabilityVersion>("capability");
    same::<ModelChoice>("model");
    same::<ContextPolicy>("frozen_context_policy");
    same::<ContextSource>("frozen_context_source");
    same::<ToolContract>("tool_contract");
    same::<SideEffects>("side_effects");
}

#[test]
fn the_run_schema_has_every_field() {
    same::<run::LifecycleRow>("lifecycle_columns");
    same::<run::Status>("status");
    same::<run::WaitingOn>("waiting_on");
    same::<run::RunResult>("result");
    same::<run::RunError>("error");
    same::<run::ErrorClass>("error_class");
    same::<run::PartialReason>("partial_reason");
    same::<run::ResourceRef>("resource_ref");
    same::<run::Cancellation>("cancellation");
    same::<run::Lineage>("lineage");
    same::<run::Stall>("stall");
    same::<run::Source>("source");
    same::<run::Lane>("lane");
    same::<Kind>("kind");
    same::<Identity>("identity");
    same::<ActorKind>("actor_kind");
    same::<Judgement>("judgement");
    same::<Effect>("effect");

    // A row is flattened, so serde lists nothing. `Debug` shows even a field that JSON leaves out.
    let row = &cases("runs")[0]["recorded"][0];
    let shown = format!("{:#?}", serde_json::from_value::<Run>(row.clone()).unwrap());
    let fields = shown.lines().filter_map(|line| Some(line.strip_prefix("    ")?.split_once(':')?.0));
    let fields = fields.filter(|field| !field.starts_with(' ') && !["lifecycle", "cost"].contains(field));
    let columns = BTreeSet::from_iter(row.as_object().unwrap().keys().map(String::as_str).chain(fields));
    assert_eq!(names(&SOURCE["run"]), columns, "`run` in schemas/source.yaml");
}
