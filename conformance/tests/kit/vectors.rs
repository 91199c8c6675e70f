//! Every vector against the code. A rewrite replaces what a case records, and never what it expects.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::Once;

use agentic_conformance::{answer, files};
use agentic_core::Word;
use agentic_core::diagnostic::Code;
use serde_json::Value;

/// The first place at which two values differ.
fn difference(place: String, kept: &Value, found: &Value) -> Option<String> {
    let inside = match (kept, found) {
        _ if kept == found => return None,
        (Value::Array(a), Value::Array(b)) => {
            a.iter().zip(b).enumerate().find_map(|(at, (a, b))| difference(format!("{place}[{at}]"), a, b))
        }
        (Value::Object(a), Value::Object(_)) => {
            a.iter().find_map(|(key, a)| difference(format!("{place}.{key}"), a, &found[key]))
        }
        _ => None,
    };
    inside.or_else(|| Some(format!("{place} is {kept}, and the code gives {found}")))
}

/// Set this, and the kit is written before it is checked.
pub const REWRITE: &str = "AGENTIC_REWRITE";

pub fn rewrites() -> bool {
    std::env::var_os(REWRITE).is_some()
}

/// Every test passes through here, so that none reads a file that another is writing.
fn rewrite_if_asked() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for (subject, path) in files::vectors().into_iter().filter(|_| rewrites()) {
            let mut file = files::read(&path);
            for case in file["cases"].as_array_mut().unwrap() {
                if let Ok(found) = catch_unwind(|| answer(&subject, &case["given"])) {
                    case["recorded"] = files::abridge(&found.recorded);
                    case.as_object_mut().unwrap().retain(|key, it| key != "recorded" || !it.is_null());
                }
            }
            files::write(&path, &file);
        }
    });
}

pub fn cases(subject: &str) -> Vec<Value> {
    rewrite_if_asked();
    files::cases(subject)
}

fn fault(subject: &str, case: &Value) -> Option<String> {
    let Ok(found) = catch_unwind(|| answer(subject, &case["given"])) else {
        return Some("it panicked".into());
    };
    let expect = files::abridge(&files::expand(&case["expect"]));
    difference("expect".into(), &expect, &files::abridge(&found.expect))
        .or_else(|| difference("recorded".into(), &case["recorded"], &files::abridge(&found.recorded)))
}

fn check(wanted: impl Fn(&str) -> bool) {
    let subjects = BTreeSet::from_iter(files::vectors().into_iter().map(|(subject, _)| subject));
    let (mut faults, mut names) = (Vec::new(), BTreeSet::new());
    for subject in subjects.iter().filter(|subject| wanted(subject)) {
        for case in cases(subject) {
            let name = format!("{subject}, {}", case["name"].as_str().unwrap());
            faults.extend(fault(subject, &case).map(|fault| format!("{name}: {fault}")));
            assert!(names.insert(name.clone()), "{name}: two cases have this name");
        }
    }
    assert!(faults.is_empty(), "{}\n{REWRITE}=1 rewrites `recorded`, and never `expect`", faults.join("\n"));
}

#[test]
fn runs_go_as_their_traces_say() {
    check(|subject| subject == "traces");
}

#[test]
fn definitions_are_refused_as_their_vectors_say() {
    check(|subject| subject == "validation");
}

#[test]
fn every_other_vector_holds() {
    check(|subject| subject != "traces" && subject != "validation");
}

#[test]
fn every_diagnostic_has_a_vector() {
    let cases = ["documents", "validation", "publishing"].map(cases).concat();
    let expected = String::from_iter(cases.iter().map(|case| case["expect"].to_string()));
    let lacking = Vec::from_iter(Code::ALL.iter().filter(|code| !expected.contains(&format!("\"{code}"))));
    assert!(lacking.is_empty(), "no vector expects {lacking:?}");
}
