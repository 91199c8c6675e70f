//! The schemas are cut from `schemas/source.yaml`, and everything in the kit and the examples fits them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use agentic_conformance::{files, places};
use agentic_definitions::Document;
use jsonschema::Validator;
use serde_json::{Map, Value, json};

use crate::vectors::{REWRITE, cases, rewrites};

const FILES: [&str; 6] = ["definition", "project", "policy", "snapshot", "run", "journal"];

/// Every shape, by name.
pub static SOURCE: LazyLock<Value> = LazyLock::new(|| {
    let text = std::fs::read(files::path("schemas/source.yaml")).unwrap();
    Document::parse(text).unwrap().value().clone()
});

static VALIDATORS: LazyLock<BTreeMap<&str, Validator>> = LazyLock::new(|| {
    FILES.into_iter().map(|name| (name, jsonschema::validator_for(&cut(name)).unwrap())).collect()
});

/// The name of the shape that a schema refers to.
pub fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// One shape with all that it reaches, so that each file stands alone.
pub fn cut(name: &str) -> Value {
    let (mut reached, mut open) = (Map::new(), vec![&SOURCE[name]]);
    while let Some(shape) = open.pop() {
        for name in places(shape).into_iter().filter_map(|(_, it)| referred(it)) {
            if !reached.contains_key(name) {
                reached.insert(name.to_owned(), SOURCE[name].clone());
                open.push(&SOURCE[name]);
            }
        }
    }
    let mut schema = SOURCE[name].clone();
    (schema["$schema"], schema["$defs"]) =
        (json!("https://json-schema.org/draft/2020-12/schema"), reached.into());
    schema
}

pub fn fits(schema: &str, value: &Value) -> bool {
    VALIDATORS[schema].is_valid(value)
}

/// The documents of a case, each with the name of its schema.
pub fn documents(case: &Value) -> Vec<(&'static str, Value)> {
    let given = files::expand(&case["given"]);
    let read =
        |it: &Value| it.as_str().map_or(it.clone(), |text| Document::parse(text).unwrap().value().clone());
    let definitions =
        given["definitions"].as_array().into_iter().flatten().map(|it| ("definition", read(it)));
    definitions.chain(given.get("policy").map(|it| ("policy", it.clone()))).collect()
}

/// Every stored record in the vectors, each with the name of its schema. A journal's fact stands alone.
pub static RECORDS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let recorded = |subject| cases(subject).into_iter().map(|mut case| case["recorded"].take());
    let snapshots =
        recorded("snapshots").flat_map(|it| items(&it)).map(|it| ("snapshot", it["snapshot"].clone()));
    let runs = recorded("runs").flat_map(|it| items(&it)).map(|it| ("run", it));
    let steps = recorded("traces").flat_map(|it| [items(&it["steps"]), vec![it["start"].clone()]].concat());
    let facts = steps.flat_map(|it| [items(&it["record"]), items(&it["decision"])].concat());
    snapshots.chain(runs).chain(facts.map(|it| ("journal", json!([it])))).collect()
});

fn assert_fits(schema: &str, value: &Value) {
    if let Err(error) = VALIDATORS[schema].validate(value) {
        panic!("the {schema} schema refuses {value}\nat {}: {error}", error.instance_path());
    }
}

#[test]
fn the_files_are_what_the_source_makes() {
    for name in FILES {
        let (path, schema) = (files::path(format!("schemas/{name}.json")), cut(name));
        if rewrites() {
            files::write(&path, &schema);
        }
        assert!(files::read(&path) == schema, "schemas/{name}.json is stale: set {REWRITE}=1");
    }
}

#[test]
fn every_sound_document_of_the_vectors_fits() {
    let sound = cases("validation").into_iter().filter(|case| case["expect"] == json!([]));
    let others = ["traces", "runs", "snapshots", "rules"].into_iter().flat_map(cases);
    sound.chain(others).flat_map(|case| documents(&case)).for_each(|(schema, it)| assert_fits(schema, &it));
}

#[test]
fn every_record_of_the_vectors_fits() {
    RECORDS.iter().for_each(|(schema, record)| assert_fits(schema, record));
}

#[test]
fn every_definition_of_the_examples_and_the_manual_fits() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let pages = ["language", "command-line", "triggers", "tutorial"];
    let manual = pages.map(|page| read(files::path(format!("../docs/{page}.md")))).concat();
    let blocks = manual.split("```yaml").skip(1).map(|it| it.split("```").next().unwrap().to_owned());
    let examples = files::under(&files::path("../examples"), "yaml").into_iter().map(read);
    let documents = blocks.chain(examples).map(|text| Document::parse(text).unwrap().value().clone());
    let (definitions, hosts): (Vec<_>, Vec<_>) = documents.partition(|it| it.get("kind").is_some());
    assert!(definitions.len() > 10);
    definitions.iter().for_each(|it| assert_fits("definition", it));
    let is_host = |it: &&Value| ["tools", "triggers"].iter().any(|key| it.get(key).is_some());
    hosts.iter().filter(is_host).for_each(|it| assert_fits("project", it));
}
