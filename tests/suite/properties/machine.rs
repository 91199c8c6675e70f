//! Random workflows on the bare machine, with answers in a random order and crashes at random points.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use agentic_core::journal::{Entry, Facts};
use agentic_core::policy::Policy;
use agentic_core::registry::{Registry, ToolSpec};
use agentic_core::run::Source;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::{Actor, Ceilings, DefinitionId, Digest, OrganizationId, Scopes, Timestamp};
use agentic_machine::{Answer, Environment, Machine, Need, Program, Root, SpanStatus, Step, Trace};
use uuid::Uuid;

use super::*;
use crate::build::*;

fn tree() -> impl Strategy<Value = Value> {
    let leaf = (prop::bool::weighted(0.15), any::<bool>(), 0..3u32).prop_map(|(fails, tolerated, faults)| {
        call("", "put", json!({"fails": fails, "faults": faults})).with("continue_on_error", tolerated)
    });
    let shape = leaf.prop_recursive(4, 24, 4, |inner| {
        let several = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            several().prop_map(|steps| seq("", steps)),
            several().prop_map(|branches| par("", branches)),
            (any::<bool>(), inner.clone(), inner).prop_map(|(taken, then, default)| branch(
                "",
                test("input.yes", "eq", taken),
                then,
                default
            )),
        ]
    });
    fn name(node: &mut Value, next: &mut u32) {
        *next += 1;
        node["id"] = format!("n{next}").into();
        for pointer in (0..4)
            .flat_map(|at| [format!("/steps/{at}"), format!("/branches/{at}")])
            .chain(["/cases/0/then".into(), "/default".into()])
        {
            node.pointer_mut(&pointer).into_iter().for_each(|inner| name(inner, next));
        }
    }
    shape.prop_map(|mut root| {
        name(&mut root, &mut 0);
        root
    })
}

/// The language's meaning, with no journal: notes whether each node that runs succeeds, and answers the one that fails the tree.
fn interpret(node: &Value, ran: &mut BTreeMap<String, bool>) -> Option<String> {
    let inside = |key: &str| node[key].as_array().unwrap().iter();
    match node["type"].as_str().unwrap() {
        "sequence" => inside("steps").find_map(|step| interpret(step, ran)),
        "parallel" => {
            inside("branches").filter_map(|it| interpret(it, ran)).collect::<Vec<_>>().into_iter().next()
        }
        "branch" => interpret(
            if node["cases"][0]["when"]["value"] == true {
                &node["cases"][0]["then"]
            } else {
                &node["default"]
            },
            ran,
        ),
        _ => {
            let (id, fails) = (node["id"].as_str().unwrap().to_owned(), node["input"]["fails"] == true);
            ran.insert(id.clone(), !fails);
            (fails && node["continue_on_error"] == false).then_some(id)
        }
    }
}

fn program(root: &Value) -> (Arc<Program>, Registry) {
    let mut put = ToolSpec::new("put", json!({}).try_into().unwrap());
    put.idempotent = true;
    let (scopes, body) = (
        Scopes::from_iter(["put"]),
        Body::Workflow { config: json!({ "root": root }), children: BTreeMap::new() },
    );
    let (definition_id, name, ceilings) = (DefinitionId(Uuid::nil()), "main".into(), Ceilings::DEFAULT);
    let snapshot = Snapshot {
        definition_id,
        name,
        capability: None,
        ceilings,
        required_scopes: scopes.clone(),
        declared_scopes: scopes,
        body,
    };
    (
        Arc::new(Program::new(Digest::default(), snapshot, BTreeMap::new()).unwrap()),
        Registry { tools: [("put".into(), put)].into(), ..Registry::default() },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn e042_a_run_means_the_same_whatever_crashes_and_whatever_order_its_answers_come_in(root in tree(), seed in any::<u64>()) {
        let ((program, registry), policy, mut dice) = (program(&root), Policy::default(), fastrand::Rng::with_seed(seed));
        let new_id = &mut Uuid::nil;
        let mut env = Environment { now: Timestamp::from_micros(0), policy: &policy, registry: &registry, rights: None, funds: None, assume_room: false, new_id };
        let actor = Actor::user(OrganizationId::PLATFORM, "somebody").with_scopes(["*"]);
        let origin = Root { actor: &actor, source: Source::Api, key: Digest::default(), conversation_id: None };
        let mut stored = program.start(origin, json!({"yes": true}), &mut env).run;
        let (mut machine, mut journal) = (Machine::new(program.clone(), stored.clone()), Vec::new());
        let (mut in_flight, mut answered) = (Vec::new(), HashSet::new());

        while stored.status().is_live() {
            let mut replayed = Machine::resume(program.clone(), stored.clone(), &journal).unwrap();
            let crashed = dice.u8(..6) == 0;
            if crashed {
                machine = Machine::resume(program.clone(), stored.clone(), &journal).unwrap();
            }
            dice.shuffle(&mut in_flight);
            let settling: Vec<agentic_machine::Call> = in_flight.split_off(if crashed { 0 } else { dice.usize(..in_flight.len().max(1)) });
            let steps: [Step; 2] = [&mut machine, &mut replayed].map(|machine| {
                for call in &settling {
                    let agentic_machine::Callee::Tool { arguments, .. } = &call.callee else { panic!("a workflow calls tools") };
                    let answer = match arguments["faults"].as_u64() >= Some(call.attempt.into()) {
                        _ if crashed => Answer::Lost,
                        true => Answer::Transient { message: "busy".into(), retry_after: None },
                        false if arguments["fails"] == true => Answer::Error { code: "no".into(), message: String::new() },
                        false => Answer::Output(json!(call.site)),
                    };
                    answered.extend(matches!(answer, Answer::Error { .. } | Answer::Output(_)).then(|| call.site.clone()));
                    machine.settle(call.site.clone(), answer, &registry, env.now);
                }
                assert_eq!(machine.advance(&mut env), Need::Nothing);
                machine.take_step()
            });
            let [step, twin] = steps;
            prop_assert_eq!(format!("{step:?}"), format!("{twin:?}"), "a fold of the journal decides as the live machine does");
            prop_assert!(step.calls.iter().all(|call| !answered.contains(&call.site)), "no settled call is made again");

            journal.push(Entry { position: journal.len() as u32, at: env.now, record: Facts::encode(&step.record), decision: Facts::encode(&step.decision) });
            stored = machine.run().clone();
            in_flight.extend(step.calls);
            if in_flight.is_empty() && stored.status().is_live() {
                env.now = step.wake_at.expect("a live run with no call in flight has a timer");
            }
        }

        let mut ran = BTreeMap::new();
        let failed_at = interpret(&root, &mut ran);
        prop_assert_eq!((answered.len(), in_flight.len()), (ran.len(), 0));
        prop_assert_eq!(stored.error().and_then(|error| error.node.clone()), failed_at);
        if let Some(result) = stored.result() {
            prop_assert_eq!(&result.output, &ran.iter().filter(|(_, ok)| **ok).map(|(id, _)| (id, id.as_str())).collect::<Value>());
        }
        let mut trace = Trace::new(program, stored.id);
        trace.read(&journal).unwrap();
        let spans = trace.spans(&stored, None);
        prop_assert!(spans.iter().all(|it| it.status != SpanStatus::Running && it.error.as_ref().is_none_or(|error| error.code != "run_ended")));
    }
}
