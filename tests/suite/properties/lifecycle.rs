//! Random calls on definitions, one at a time against a model, and then several at once.

use std::collections::BTreeSet;

use agentic_core::definition::{Definition, DefinitionState as State, Kind};
use agentic_definitions::{Answer, Referrers};
use agentic_runtime::DefinitionId;
use agentic_tests::Backend;
use futures_util::future::join_all;

use super::*;
use crate::build::*;
use crate::definitions::contract;
use crate::world::{Process, World};

const OWN: usize = 5;

#[derive(Clone, Debug)]
enum Call {
    /// Makes the draft name these. The index `OWN` is another organization's definition.
    Edit(BTreeSet<usize>),
    Publish,
    Disable,
    Enable,
    Delete,
    Bind,
    Activate,
}

fn any_call() -> impl Strategy<Value = (usize, Call)> {
    let links = prop::collection::btree_set(prop_oneof![9 => 0..OWN, 1 => Just(OWN)], 0..3);
    let call = prop_oneof![
        4 => links.prop_map(Call::Edit),
        8 => Just(Call::Publish),
        3 => Just(Call::Disable),
        2 => Just(Call::Enable),
        1 => prop_oneof![3 => Just(Call::Bind), 1 => Just(Call::Delete)],
        3 => Just(Call::Activate),
    ];
    (0..OWN, call)
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    state: State,
    draft: BTreeSet<usize>,
    links: BTreeSet<usize>,
    /// Whether it serves, once it is bound.
    binding: Option<bool>,
}

type Model = Vec<Option<Row>>;

/// Every active definition names only active ones of its own, at most three deep, and at most one serves.
fn is_sound(model: &Model) -> bool {
    fn fits(model: &Model, at: usize, room: usize) -> bool {
        let row = model.get(at).and_then(Option::as_ref).filter(|row| row.state == State::Active);
        room > 0 && row.is_some_and(|row| row.links.iter().all(|&link| fits(model, link, room - 1)))
    }
    let active = |at: &usize| model[*at].as_ref().is_some_and(|row| row.state == State::Active);
    let serving: Vec<_> =
        (0..OWN).filter(|&at| model[at].as_ref().is_some_and(|row| row.binding == Some(true))).collect();
    (0..OWN).filter(active).all(|at| fits(model, at, 3)) && serving.len() <= 1 && serving.iter().all(active)
}

/// The model after a call, or nothing if the call must be refused.
fn predict(model: &Model, at: usize, call: &Call) -> Option<Model> {
    let mut next = model.clone();
    if matches!(call, Call::Activate) {
        next.iter_mut().flatten().for_each(|row| row.binding = row.binding.map(|_| false));
    }
    let row = next[at].as_mut()?;
    match (call, row.state, row.binding) {
        (Call::Edit(links), ..) => row.draft = links.clone(),
        (Call::Publish, _, None) => (row.state, row.links) = (State::Active, row.draft.clone()),
        (Call::Disable, State::Active | State::Disabled, binding) => {
            (row.state, row.binding) = (State::Disabled, binding.map(|_| false))
        }
        (Call::Enable, State::Active | State::Disabled, _) => row.state = State::Active,
        (Call::Delete, State::Draft, _) => next[at] = None,
        (Call::Bind, State::Active, None) => row.binding = Some(false),
        (Call::Activate, State::Active, Some(_)) => row.binding = Some(true),
        _ => return None,
    }
    Some(next).filter(is_sound)
}

fn config(ids: &[DefinitionId], links: &BTreeSet<usize>) -> Value {
    json!({"budget_defaults": {}, "root": seq("all", links.iter().map(|&link| child(&link.to_string(), ids[link])))})
}

async fn perform(w: &Process, ids: &[DefinitionId], at: usize, call: &Call) -> Answer<()> {
    let (it, actor, id) = (w.definitions(), &w.admin, ids[at]);
    let token = it.get(actor, id).await?.map(|definition| definition.token()).unwrap_or_default();
    Ok(match call {
        Call::Edit(links) => it.update_draft(actor, id, config(ids, links), &token).await?.map(drop),
        Call::Publish => it.publish_all(actor, &[(id, &token)], Referrers::Keep).await?.map(drop),
        Call::Disable => it.disable(actor, id).await?.map(drop),
        Call::Enable => it.enable(actor, id).await?.map(drop),
        Call::Delete => it.delete_draft(actor, id).await?,
        Call::Bind => it.bind(actor, id, &contract("search", 1), &token).await?.map(drop),
        Call::Activate => it.activate(actor, id, &token).await?.map(drop),
    })
}

async fn observe(w: &Process, ids: &[DefinitionId]) -> Model {
    let stored = w.store.definitions(w.admin.organization, &Default::default()).await.unwrap();
    let row = |it: &Definition| Row {
        state: it.state(),
        draft: it.draft_config["root"]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["id"].as_str().unwrap().parse().unwrap())
            .collect(),
        links: it
            .referenced_ids()
            .iter()
            .map(|id| ids.iter().position(|known| known == id).unwrap())
            .collect(),
        binding: it.binding().map(|binding| binding.active),
    };
    ids[..OWN].iter().map(|id| stored.iter().find(|it| it.id == *id).map(row)).collect()
}

async fn check(backend: Backend, rounds: Vec<Vec<(usize, Call)>>) {
    let (w, mut ids) = (World::new(backend).await, Vec::new());
    for _ in 0..OWN {
        ids.push(
            w.definitions()
                .create_draft(&w.admin, Kind::Workflow, "own", config(&[], &BTreeSet::new()))
                .await
                .unwrap()
                .unwrap()
                .id,
        );
    }
    ids.push(w.definitions().apply(&w.stranger(), [main([])]).await.unwrap().unwrap()[0].id);
    let mut model = observe(&w, &ids).await;
    for round in rounds {
        let answers = join_all(round.iter().map(|(at, call)| perform(&w, &ids, *at, call))).await;
        let (answers, after): (Vec<_>, _) =
            (answers.into_iter().map(Result::unwrap).collect(), observe(&w, &ids).await);
        if let [(at, call)] = &round[..] {
            let expected = predict(&model, *at, call);
            assert_eq!(
                (answers[0].is_ok(), &after),
                (expected.is_some(), expected.as_ref().unwrap_or(&model)),
                "{call:?} on {at}: {answers:?}"
            );
        }
        assert!(is_sound(&after), "{round:?} left {after:?}");
        model = after;
    }
}

fn rounds() -> impl Strategy<Value = Vec<Vec<(usize, Call)>>> {
    prop::collection::vec(
        prop_oneof![3 => prop::collection::vec(any_call(), 1), 1 => prop::collection::vec(any_call(), 2..7)],
        20..60,
    )
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_calls_leave_a_broken_reference_or_two_executors_on_postgres(rounds in rounds()) {
        block_on(check(Backend::Postgres, rounds));
    }

    #[test]
    fn no_calls_leave_a_broken_reference_or_two_executors_on_sqlite(rounds in rounds()) {
        block_on(check(Backend::Sqlite, rounds));
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn no_calls_leave_a_broken_reference_or_two_executors_in_memory(rounds in rounds()) {
        block_on(check(Backend::Memory, rounds));
    }
}
