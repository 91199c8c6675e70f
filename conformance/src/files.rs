//! The kit on disk: reading its files, and writing them so that a person can read them.

use std::fs;
use std::path::{Path, PathBuf};

use agentic_core::Digest;
use serde_json::Value;
use walkdir::WalkDir;

const WIDTH: usize = 130;
const LONG_TEXT: usize = 1000;
/// These keys come first, in this order, and the others follow sorted.
const LEADING: &str = "$schema title about kind type id name description op path site at given when expect";

/// A path inside the kit.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Every file under a folder with this extension, in order.
pub fn under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// A JSON file.
pub fn read(path: &Path) -> Value {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Each file of vectors, with its subject: its name, or that of its folder.
pub fn vectors() -> Vec<(String, PathBuf)> {
    let root = path("vectors");
    let subject = |file: &Path| {
        let first = file.strip_prefix(&root).unwrap().iter().next().unwrap();
        first.to_str().unwrap().trim_end_matches(".json").to_owned()
    };
    under(&root, "json").into_iter().map(|file| (subject(&file), file)).collect()
}

/// Every case of a subject, with its `$repeat`s as they are written.
pub fn cases(subject: &str) -> Vec<Value> {
    let files = vectors().into_iter().filter(|(it, _)| it == subject);
    let cases = Vec::from_iter(files.flat_map(|(_, file)| crate::take::<Vec<Value>>(&read(&file), "cases")));
    assert!(!cases.is_empty(), "there are no vectors of `{subject}`");
    cases
}

/// Writes a JSON file.
pub fn write(path: &Path, value: &Value) {
    fs::write(path, layout(value, 0, 0) + "\n").unwrap();
}

/// Replaces each `{"$repeat": [what, count]}`.
pub fn expand(value: &Value) -> Value {
    if let Some(repeat) = value.get("$repeat") {
        let count = repeat[1].as_u64().unwrap() as usize;
        return match &repeat[0] {
            Value::String(text) => text.repeat(count).into(),
            item => vec![expand(item); count].into(),
        };
    }
    map_inside(value, expand)
}

/// Replaces each long text with its size and hash.
pub fn abridge(value: &Value) -> Value {
    match value.as_str().filter(|text| text.len() > LONG_TEXT) {
        Some(text) => format!("<{} bytes, {}>", text.len(), Digest::of(text)).into(),
        None => map_inside(value, abridge),
    }
}

fn map_inside(value: &Value, map: fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(map).collect(),
        Value::Object(entries) => entries.iter().map(|(key, it)| (key, map(it))).collect(),
        scalar => scalar.clone(),
    }
}

/// An item, with the text that goes before it.
type Part<'v> = (String, &'v Value);

/// A value's brackets, and what stands between them.
fn parts(value: &Value) -> Option<([char; 2], Vec<Part<'_>>)> {
    if let Some(items) = value.as_array() {
        return Some((['[', ']'], items.iter().map(|it| (String::new(), it)).collect()));
    }
    let mut entries = Vec::from_iter(value.as_object()?);
    entries.sort_by_key(|(key, _)| LEADING.split(' ').position(|it| it == *key).unwrap_or(usize::MAX));
    let labelled = entries.into_iter().map(|(key, it)| (format!("{}: ", Value::from(&**key)), it));
    Some((['{', '}'], labelled.collect()))
}

fn line(value: &Value) -> String {
    let Some(([open, close], parts)) = parts(value) else { return value.to_string() };
    format!("{open}{}{close}", Vec::from_iter(parts.into_iter().map(|(key, it)| key + &line(it))).join(", "))
}

/// Whatever fits on one line stays on one line.
fn layout(value: &Value, indent: usize, label: usize) -> String {
    let line = line(value);
    let Some(([open, close], parts)) = parts(value).filter(|_| indent + label + line.len() > WIDTH) else {
        return line;
    };
    let margin = " ".repeat(indent);
    let lines = parts.iter().map(|(key, it)| format!("{margin} {key}{}", layout(it, indent + 1, key.len())));
    format!("{open}\n{}\n{margin}{close}", Vec::from_iter(lines).join(",\n"))
}
