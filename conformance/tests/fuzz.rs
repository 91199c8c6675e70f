//! No mutation of a vector may panic a parser, or what runs behind it. The cases are seeded:
//! `PROPTEST_CASES` lengthens the search, and `PROPTEST_RNG_SEED` moves it.

use std::sync::LazyLock;

use agentic_conformance::host::{self, REGISTRY};
use agentic_conformance::{Played, files, places, play};
use agentic_core::diagnostic::Subject;
use agentic_core::journal::{Entry, Facts};
use agentic_core::language::{Condition, Namespace, Reference, Template};
use agentic_core::policy::Policy;
use agentic_core::reader::Report;
use agentic_core::run::Run;
use agentic_core::{Bounded, json};
use agentic_definitions::{Document, Refusal, Settings};
use agentic_machine::{Answer, Environment, Machine, Trace};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn config() -> ProptestConfig {
    let (asked, unset) = (ProptestConfig::default(), |variable| std::env::var_os(variable).is_none());
    let rng_seed = if unset("PROPTEST_RNG_SEED") { RngSeed::Fixed(0) } else { asked.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..asked }
}

/// The `given` of every small case of a subject.
fn seeds(subject: &str) -> Vec<Value> {
    let all = files::cases(subject).into_iter().map(|case| files::expand(&case["given"]));
    all.filter(|given| json::size(given) < 4000).collect()
}

static DEFINITIONS: LazyLock<Vec<Value>> =
    LazyLock::new(|| [seeds("validation"), seeds("snapshots")].concat());
static EXPRESSIONS: LazyLock<Vec<Value>> =
    LazyLock::new(|| [seeds("conditions"), seeds("references")].concat());
static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = files::under(&files::path("../examples"), "yaml").into_iter();
    let yaml = seeds("documents").into_iter().map(|it| it["text"].as_str().unwrap().to_owned());
    let json = DEFINITIONS.iter().step_by(8).map(|it| format!("{:#}", it["definitions"][0]));
    files.map(|path| std::fs::read_to_string(path).unwrap()).chain(yaml).chain(json).collect()
});
/// Each trace, with its journal as one list of facts.
static JOURNALS: LazyLock<Vec<(Played, Value)>> = LazyLock::new(|| {
    let facts =
        |it: &Played| it.journal.iter().flat_map(|it| it.facts().unwrap()).map(|it| json!(it)).collect();
    seeds("traces").iter().map(play).map(|it| (facts(&it), it)).map(|(facts, it)| (it, facts)).collect()
});

static ODD_VALUES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let numbers = json!([0, 1, 2, -1, 1.5, 1e308, 200, u32::MAX, u64::MAX, i64::MIN]);
    let texts =
        json!(["", " ", ".", "é", "\0", "input", "steps", "a/0", "a/9", "turn-1", "turn-1/7", "brief-1"]);
    let others =
        json!([null, true, [], {}, [[]], {"$ref": "#"}, {"$ref": "input"}, {"$first": []}, {"$dropped": 0}]);
    [numbers, texts, others].iter().flat_map(|it| it.as_array().unwrap().clone()).collect()
});

const TOKENS: [&str; 28] = [
    "&a ",
    "*a",
    "<<: *a",
    "!!binary ",
    "!x ",
    "? ",
    ": ",
    "- ",
    "\n",
    "\r",
    "\t",
    "  ",
    "[",
    "]",
    "{",
    "}",
    ",",
    "\"",
    "'",
    "|",
    ">-",
    "#",
    "---\n",
    "\\u",
    "é",
    "\u{feff}",
    ".",
    "1e999",
];

/// What to do, where, and with what.
type Edit = (u8, Index, Index);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..8u8, any::<Index>(), any::<Index>()), 1..5)
}

fn mutate_text(text: &str, edits: &[Edit]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (kind, place, with) in edits {
        let at = place.index(bytes.len() + 1);
        let end = bytes.len().min(at + with.index(24));
        match kind {
            0 => drop(bytes.drain(at..end)),
            1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            2 => bytes.insert(at, with.index(256) as u8),
            _ => drop(bytes.splice(at..at, with.get(&TOKENS).bytes())),
        }
    }
    bytes
}

/// Most edits keep the form, by taking what stands under the same key here or in the donor.
fn mutate(seed: &Value, donor: &Value, edits: &[Edit]) -> Value {
    let key = |place: &str| place.rsplit('/').next().unwrap().trim_matches(char::is_numeric).to_owned();
    let mut mutant = seed.clone();
    for edit @ (kind, place, with) in edits {
        let before = mutant.clone();
        let own = places(&before);
        let (place, old) = place.get(&own);
        let is_like = |(other, it): &&(String, &Value)| {
            key(other) == key(place) && json::describe(it) == json::describe(old)
        };
        let given = places(donor);
        let likes = Vec::from_iter(own.iter().chain(&given).filter(is_like));
        match (kind, mutant.pointer_mut(place).unwrap()) {
            (0, target) => *target = with.get(&ODD_VALUES).clone(),
            (1, Value::Array(items)) if !items.is_empty() => drop(items.remove(with.index(items.len()))),
            (2, Value::Array(items)) if !items.is_empty() => items.push(with.get(items).clone()),
            (1, Value::Object(map)) if !map.is_empty() => {
                map.remove(&with.get(&Vec::from_iter(map.keys().cloned())).clone());
            }
            (2, Value::Object(map)) => map.extend(with.get(&likes).1.as_object().cloned().unwrap()),
            (1, Value::String(text)) => *text = String::from_utf8_lossy(&mutate_text(text, &[*edit])).into(),
            (2, Value::String(text)) => *text += [".0", ".a", ".data", ".input", "/0", "/1"][with.index(6)],
            (_, target) => *target = with.get(&likes).1.clone(),
        }
    }
    mutant
}

/// Takes a few steps, in which every call answers.
fn advance(machine: &mut Machine) {
    let (policy, mut ids) = (Policy::default(), 1 << 64..);
    let mut new_id = || uuid::Uuid::from_u128(ids.next().unwrap());
    for _ in 0..3 {
        for site in machine.calls_in_flight() {
            machine.settle(site, Answer::Output(json!({"id": 1})), &REGISTRY, host::epoch());
        }
        let _ = machine.advance(&mut Environment {
            funds: Some(Default::default()),
            ..host::environment(&policy, &mut new_id)
        });
        machine.take_step();
    }
}

/// Proves documents. What is refused is explained, and what publishes freezes and runs.
fn publish(documents: &[Document], policy: Option<&Value>) {
    let (service, actor) = (host::definitions(), host::actor(&Value::Null));
    match host::now(service.apply_with(&actor, documents, Settings { policy, triggers: None })) {
        Ok(applied) => {
            for it in applied.iter().filter(|it| it.kind != agentic_core::definition::Kind::Skill) {
                let program =
                    host::program(&host::now(service.freeze(actor.organization, &it.id.into())).unwrap());
                let (policy, mut new_id) = (Policy::default(), uuid::Uuid::nil);
                let input = json!({"a": 1, "list": [{"id": 1}, 2]});
                let start =
                    host::start(&program, &actor, input, &mut host::environment(&policy, &mut new_id));
                advance(&mut Machine::new(program, start.run));
            }
        }
        Err(Refusal::Invalid(found)) => {
            for it in found {
                if let Some(Subject::Document { index, .. }) = it.subject
                    && let Some(bytes) = documents[index].locate(it.code, it.path.segments())
                {
                    assert!(documents[index].text().get(bytes).is_some(), "{it} points outside its text");
                }
            }
        }
        Err(other) => panic!("{other}"),
    }
}

/// Whether a journal folds. The spans take the same ones, and a run goes on from whatever they take.
fn fold(played: &Played, facts: &Value) -> bool {
    let entry =
        Entry { position: 0, at: host::epoch(), record: Some(Facts(facts.to_string())), decision: None };
    let (journal, run): (_, &Run) = ([entry], &played.run);
    let mut trace = Trace::new(played.program.clone(), run.id);
    let drawn = trace.read(&journal).map(|()| trace.spans(run, None));
    let machine = Machine::resume(played.program.clone(), run.clone(), &journal);
    assert_eq!(drawn.is_ok(), machine.is_ok());
    machine.map(|mut machine| advance(&mut machine)).is_ok()
}

fn trace(name: &str) -> Played {
    play(&files::cases("traces").iter().find(|case| case["name"] == name).unwrap()["given"])
}

#[test]
fn an_agents_journal_holds_no_fact_of_a_node() {
    let (agent, site) = (trace("an answer"), "turn-1");
    assert!(fold(&agent, &json!([{"call_begun": {"site": site, "arguments": {}}}])));
    assert!(!fold(&agent, &json!([{"child_started": {"site": site, "id": uuid::Uuid::nil()}}])));
    assert!(!fold(&agent, &json!([{"case_taken": {"site": site, "case": 0}}])));
    assert!(!fold(&agent, &json!([{"forked": {"site": site, "width": 1}}])));
}

#[test]
fn an_item_of_a_wide_node_does_not_fork() {
    let (wide, fork) = (trace("wide children"), |site| json!({"forked": {"site": site, "width": 2}}));
    assert!(fold(&wide, &json!([fork("kid")])));
    assert!(!fold(&wide, &json!([fork("kid"), fork("kid/0")])));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_file_is_read_or_refused(seed: Index, edits in edits()) {
        let bytes = mutate_text(&TEXTS[seed.index(TEXTS.len())], &edits);
        match Document::parse(&bytes) {
            Ok(document) => publish(&[document], None),
            Err(error) => if let Some(span) = error.span {
                prop_assert!(agentic_definitions::decode_text(&bytes).unwrap().get(span).is_some());
            },
        }
    }

    #[test]
    fn a_definition_is_refused_or_runs(seed: Index, donor: Index, edits in edits()) {
        let given = mutate(seed.get(&DEFINITIONS), donor.get(&DEFINITIONS), &edits);
        let documents = given["definitions"].as_array().into_iter().flatten().cloned().map(Document::from);
        publish(&Vec::from_iter(documents), given.get("policy"));
    }

    #[test]
    fn a_reference_or_a_condition_is_refused_or_has_a_value(seed: Index, donor: Index, edits in edits()) {
        let given = mutate(seed.get(&EXPRESSIONS), donor.get(&EXPRESSIONS), &edits);
        let facts = Bounded { value: given["input"].clone(), truncated: edits.len() % 2 == 0 };
        let read = |it: &Reference| facts.read(&it.segments);
        for namespace in [Namespace::Workflow, Namespace::Rule] {
            if let Some(condition) = Condition::read(&Report::default().read(&given["condition"]), namespace) {
                let _ = condition.evaluate(&read);
            }
            let template = Template::read(&Report::default().read(&given["template"]), namespace);
            let _ = template.resolve(read);
            for reference in template.references() {
                let again = Report::strict(&reference.to_string().into(), |it| Reference::read(it, namespace));
                prop_assert_eq!(again.map(|it| (it.root, it.segments)), Ok((reference.root.clone(), reference.segments.clone())));
            }
        }
    }

    #[test]
    fn a_journal_with_changed_facts_is_refused_or_folds(seed: Index, donor: Index, edits in edits()) {
        let (played, facts) = seed.get(&JOURNALS);
        fold(played, &mutate(facts, &donor.get(&JOURNALS).1, &edits));
    }

    /// A stray fact is given the place, the wait or the child of one of the journal's own, or it would seldom fold.
    #[test]
    fn a_journal_with_stray_facts_is_refused_or_folds(seed: Index, kept: Index, strays in prop::collection::vec(any::<[Index; 3]>(), 1..4)) {
        let (played, own) = seed.get(&JOURNALS);
        let own = own.as_array().unwrap();
        let mut facts = own[..kept.index(own.len() + 1)].to_vec();
        for [donor, fact, model] in strays {
            let pool = [&own[..], donor.get(&JOURNALS).1.as_array().unwrap(), &[json!({})]].concat();
            let mut stray = fact.get(&pool).clone();
            let model = own.get(facts.len()).filter(|_| model.index(4) > 0).unwrap_or(model.get(&pool));
            for key in ["/site", "/id"] {
                let find = |fact| places(fact).into_iter().find(|(place, _)| place.ends_with(key));
                if let Some(((place, _), (_, value))) = find(fact.get(&pool)).zip(find(model)) {
                    *stray.pointer_mut(&place).unwrap() = value.clone();
                }
            }
            facts.push(stray);
            fold(played, &facts.clone().into());
        }
    }
}
