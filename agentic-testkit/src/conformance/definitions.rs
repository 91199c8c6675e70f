//! Cases for definitions, policy and snapshots.

use std::time::Duration;

use agentic_core::definition::{Binding, Contract, Definition, DefinitionState, Kind};
use agentic_core::store::{Change, DefinitionFilter, Epochs, Referrer};
use agentic_core::{Digest, OrganizationId};
use futures_util::future::join_all;
use serde_json::json;

use super::fixture::{Fixture, awkward};

async fn names(it: &Fixture, filter: DefinitionFilter) -> Vec<String> {
    it.store
        .definitions(it.organization, &filter)
        .await
        .unwrap()
        .into_iter()
        .map(|definition| definition.name)
        .collect()
}

fn bound(mut definition: Definition, active: bool) -> Definition {
    let (capability_id, name, description) = ("search".into(), "Search".into(), "Finds".into());
    let contract = Contract {
        capability_id,
        contract_version: 1,
        name,
        description,
        input_schema: awkward(),
        output_schema: json!({}),
    };
    definition.published.as_mut().unwrap().binding = Some(Binding { contract, active });
    definition
}

/// Every field survives, an executor can be switched in one change, and a draft can be deleted.
pub async fn definitions_come_back_whole(it: Fixture) {
    let draft = Definition {
        published: None,
        managed: true,
        source_definition_id: Some(it.frozen.definition_id),
        ..it.definition("draft é")
    };
    let (old, new) = (it.definition("old"), it.definition("new"));
    it.change(Change {
        put: vec![draft.clone(), bound(old.clone(), false), bound(new.clone(), true)],
        ..Change::default()
    })
    .await;
    let put = vec![bound(old, true), bound(new, false)];
    it.change(Change { put: put.clone(), ..Change::default() }).await;

    let filter = DefinitionFilter { ids: Some(vec![draft.id, put[0].id, put[1].id]), ..Default::default() };
    assert_eq!(
        it.store.definitions(it.organization, &filter).await.unwrap(),
        [vec![draft.clone()], put.clone()].concat()
    );
    it.change(Change { delete: vec![draft.id], ..Change::default() }).await;
    assert_eq!(it.store.definitions(it.organization, &filter).await.unwrap(), put);
}

/// Epochs start at zero, and the policy's moves only with the policy.
pub async fn a_change_on_stale_epochs_writes_nothing(it: Fixture) {
    let stranger = OrganizationId::from_name("stranger");
    assert_eq!(it.store.epochs(stranger).await.unwrap(), (Epochs::default(), it.now()));
    assert_eq!(it.store.policy(stranger).await.unwrap(), (json!({}), 0));

    let stale = Change {
        put: vec![it.definition("late")],
        policy: Some(json!({"day_cap_cents": 1})),
        ..Change::default()
    };
    assert!(!it.store.change(it.organization, &stale).await.unwrap());
    assert_eq!(names(&it, DefinitionFilter::default()).await, ["main"]);
    assert_eq!(it.store.policy(it.organization).await.unwrap(), (json!({}), 0));

    it.set_policy(json!({"day_cap_cents": 2})).await;
    it.change(Change::default()).await;
    assert_eq!(it.store.epochs(it.organization).await.unwrap().0, Epochs { definitions: 3, policy: 1 });
    assert_eq!(it.store.policy(it.organization).await.unwrap(), (json!({"day_cap_cents": 2}), 1));
}

/// Even for an organization's very first change.
pub async fn one_of_many_concurrent_changes_wins(it: Fixture) {
    let (organization, change) = (OrganizationId::from_name("new"), Change::default());
    let written = join_all((0..8).map(|_| it.store.change(organization, &change))).await;
    assert_eq!(written.into_iter().filter(|written| *written.as_ref().unwrap()).count(), 1);
}

/// Each filter works, and links follow the published configuration.
pub async fn definitions_are_filtered_ordered_and_linked(it: Fixture) {
    let (main, mut disabled) = (it.frozen.definition_id, it.definition("disabled"));
    it.clock.advance(Duration::from_secs(1));
    let (mut served, skill) = (
        bound(it.definition("served"), true),
        Definition { kind: Kind::Skill, published: None, ..it.definition("skill") },
    );
    disabled.published.as_mut().unwrap().enabled = false;
    for definition in [&mut disabled, &mut served] {
        definition.published.as_mut().unwrap().referenced_ids = vec![main];
    }
    it.change(Change { put: vec![skill, served.clone(), disabled.clone()], ..Change::default() }).await;

    let all = DefinitionFilter::default;
    assert_eq!(names(&it, all()).await, ["main", "disabled", "served", "skill"]);
    assert_eq!(names(&it, DefinitionFilter { kind: Some(Kind::Skill), ..all() }).await, ["skill"]);
    assert_eq!(
        names(&it, DefinitionFilter { state: Some(DefinitionState::Disabled), ..all() }).await,
        ["disabled"]
    );
    assert_eq!(names(&it, DefinitionFilter { bound: true, ..all() }).await, ["served"]);
    assert_eq!(
        names(
            &it,
            DefinitionFilter { names: Some(vec!["skill".into(), "main".into(), "main".into()]), ..all() }
        )
        .await,
        ["main", "skill"]
    );
    assert_eq!(
        names(
            &it,
            DefinitionFilter { after: Some((disabled.created_at, disabled.id)), limit: Some(1), ..all() }
        )
        .await,
        ["served"]
    );

    let mut referrers = it.store.referrers(it.organization, &[main, served.id]).await.unwrap();
    referrers.sort();
    assert_eq!(
        referrers,
        [
            Referrer { target: main, id: disabled.id, active: false },
            Referrer { target: main, id: served.id, active: true }
        ]
    );
    disabled.published.as_mut().unwrap().referenced_ids.clear();
    it.change(Change { put: vec![disabled], ..Change::default() }).await;
    assert_eq!(it.store.referrers(it.organization, &[main]).await.unwrap(), referrers[1..]);
}

/// Storing one again changes nothing.
pub async fn snapshots_come_back_byte_for_byte(it: Fixture) {
    it.store.put_snapshots(it.organization, std::slice::from_ref(&it.frozen)).await.unwrap();
    assert_eq!(
        it.store.snapshot(it.organization, it.frozen.digest).await.unwrap(),
        Some(it.frozen.text.clone())
    );
    assert_eq!(it.store.snapshot(it.organization, Digest::of("other")).await.unwrap(), None);
    assert_eq!(
        it.store.read().await.unwrap().shapes(it.organization, "ping").await.unwrap(),
        it.frozen.shapes
    );
}
