//! The schemas and the readers refuse the same shapes. Each sort of place in the vectors is spoilt in turn.

use std::collections::{BTreeSet, HashSet};

use agentic_conformance::{host, places};
use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::journal::Fact;
use agentic_core::run::{Lifecycle, Run};
use agentic_core::snapshot::Snapshot;
use agentic_definitions::{Document, Refusal, Settings};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::names::names;
use crate::schemas::{RECORDS, cut, documents, fits};
use crate::vectors::cases;

/// What readers check across values, which a schema cannot.
const BEYOND_A_SCHEMA: [&str; 5] =
    ["cannot exceed `max_fanout`", "`input` has no key", "is never `", "its own root", "lineage disagrees"];

fn is_beyond_a_schema(message: &str) -> bool {
    BEYOND_A_SCHEMA.iter().any(|it| message.contains(it))
}

fn is_of_shape(it: &Diagnostic) -> bool {
    matches!(it.code, Code::UnknownKey | Code::MissingKey | Code::WrongType | Code::InvalidValue)
        && !is_beyond_a_schema(&it.message)
}

fn diagnose(schema: &str, document: &Value) -> Vec<Diagnostic> {
    let (service, actor) = (host::definitions(), host::actor(&Value::Null));
    let (documents, policy) = match schema {
        "policy" => (Vec::new(), Some(document)),
        _ => (vec![Document::from(document.clone())], None),
    };
    match host::now(service.apply_with(&actor, &documents, Settings { policy, triggers: None })) {
        Err(Refusal::Invalid(found)) => found,
        other => other.map(|_| Vec::new()).unwrap(),
    }
}

/// What users' own schemas govern, and a snapshot's copy of a definition.
const OPAQUE: [&str; 6] = ["arguments", "output", "options", "input_schema", "output_schema", "config"];

/// The word that says which form a mapping has.
fn tag(value: &Value) -> Option<&str> {
    ["mode", "type", "op", "status", "kind", "effect"].iter().find_map(|key| value[key].as_str())
}

/// Copies of a document with one fault each, at the places whose like has not been seen.
fn spoil(document: &Value, seen: &mut HashSet<String>) -> Vec<Value> {
    let mut spoilt = Vec::new();
    for (place, value) in places(document) {
        let (above, key) = place.rsplit_once('/').unwrap_or_default();
        let parent = document.pointer(above).unwrap();
        let sort = tag(parent).or(above.rsplit('/').find(|it| it.parse::<u32>().is_err()));
        let like = format!(
            "{sort:?} {} {}",
            key.trim_matches(char::is_numeric),
            tag(value).unwrap_or(agentic_core::json::describe(value))
        );
        if above.split('/').any(|it| OPAQUE.contains(&it)) || !seen.insert(like) {
            continue;
        }
        let mut others = vec![json!(null), json!(true), json!("?"), json!(-1), json!([]), json!({})];
        others.extend(
            value.as_object().cloned().map(|it| it.into_iter().chain([("?".into(), json!(0))]).collect()),
        );
        for other in others {
            *spoilt.push_mut(document.clone()).pointer_mut(&place).unwrap() = other;
        }
        if parent.is_object() {
            spoilt
                .push_mut(document.clone())
                .pointer_mut(above)
                .unwrap()
                .as_object_mut()
                .unwrap()
                .remove(key);
        }
    }
    spoilt
}

/// The lists of keys and of words in a schema, as readers would give them.
fn lists(schema: &str) -> BTreeSet<BTreeSet<String>> {
    let schema = cut(schema);
    let is_closed = |it: &Value| it["additionalProperties"] == false || it["enum"].is_array();
    let closed = places(&schema).into_iter().filter(|(place, it)| is_closed(it) && !place.contains("/if/"));
    let list = |it| BTreeSet::from_iter(names(it).into_iter().map(String::from));
    closed.map(|(_, it)| list(it)).collect()
}

#[test]
fn the_readers_of_documents_and_their_schemas_agree() {
    let sound = cases("validation").into_iter().filter(|case| case["expect"] == json!([]));
    let mut sound = Vec::from_iter(sound.flat_map(|case| documents(&case)));
    sound.sort_by_cached_key(|(_, it)| agentic_core::json::size(it));
    let (mut seen, mut listed) = (HashSet::new(), BTreeSet::new());
    for (schema, document) in sound {
        for document in spoil(&document, &mut seen) {
            let (found, fits) = (diagnose(schema, &document), fits(schema, &document));
            assert!(fits || !found.is_empty(), "only the schema refuses {document}");
            let of_shape = Vec::from_iter(found.iter().filter(|it| is_of_shape(it)));
            assert!(!fits || of_shape.is_empty(), "only the reader refuses {document}: {}", of_shape[0]);
            // A reader lists all that it knows when it meets a key or a word that is like none of them.
            let lists = of_shape.iter().filter_map(|it| it.help.as_ref()?.strip_prefix("expected one of: "));
            listed.extend(lists.map(|it| BTreeSet::from_iter(it.split(", ").map(String::from))));
        }
    }
    // A definition's header is read apart from its configuration.
    let without_header = |mut keys: BTreeSet<String>| {
        if keys.remove("kind") {
            keys.remove("name");
        }
        keys
    };
    let kept = BTreeSet::from_iter(["definition", "policy"].into_iter().flat_map(lists).map(without_header));
    let apart = Vec::from_iter(listed.symmetric_difference(&kept));
    assert!(apart.is_empty(), "only the readers, or only schemas/source.yaml, have these lists: {apart:?}");
}

#[test]
fn a_vector_that_is_refused_for_its_shape_does_not_fit() {
    for case in cases("validation") {
        for (schema, document) in documents(&case).into_iter().filter(|(schema, it)| fits(schema, it)) {
            let found = diagnose(schema, &document).into_iter().find(is_of_shape);
            assert_eq!(found, None, "the schema takes {}", case["name"]);
        }
    }
}

#[test]
fn a_record_that_cannot_be_read_does_not_fit() {
    let mut seen = HashSet::new();
    for (schema, record) in RECORDS.iter() {
        for record in spoil(record, &mut seen).iter().filter(|it| fits(schema, it)) {
            let fault = match *schema {
                "run" => Run::deserialize(record).err(),
                "snapshot" => Snapshot::deserialize(record).err(),
                _ => Vec::<Fact>::deserialize(record).err(),
            };
            let fault = fault.map(|it| it.to_string()).filter(|it| !is_beyond_a_schema(it));
            assert_eq!(fault, None, "the {schema} schema takes {record}");
        }
    }
}

#[test]
fn the_schema_of_a_row_holds_its_invariants() {
    let schema = jsonschema::validator_for(&cut("lifecycle")).unwrap();
    for case in cases("lifecycle-rows") {
        let mut row = json!(Lifecycle::QUEUED);
        row.as_object_mut().unwrap().extend(case["given"].as_object().unwrap().clone());
        assert_eq!(schema.is_valid(&row), case["expect"], "{}", case["name"]);
    }
}
