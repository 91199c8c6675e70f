use std::sync::Arc;

use agentic_core::definition::Contract;
use agentic_core::store::StoreError;
use agentic_definitions::{InstallStatus as S, Installer, Manifest, Organizations, Reconciled, Revision};
use futures_util::future::join_all;

use super::capabilities::{contract, executor};
use super::*;

mockall::mock! {
    Directory {}

    #[async_trait::async_trait]
    impl Organizations for Directory {
        async fn exists(&self, organization: OrganizationId) -> Result<bool, StoreError>;
        async fn page(&self, after: Option<OrganizationId>, limit: usize) -> Result<Vec<OrganizationId>, StoreError>;
    }
}

/// `report` runs `search`, which runs `fetch`.
fn release(revision: u32, tool: &str, search: Contract) -> Vec<Revision> {
    vec![
        Revision::new("fetch", revision, workflow("Fetch", step("a", tool))),
        Revision::new("search", revision, workflow("Search", child("c", format!("fetch@{revision}"))))
            .serving(search),
        Revision::new("report", revision, workflow("Report", child("c", format!("search@{revision}"))))
            .serving(contract("report", 1)),
    ]
}

fn first() -> Vec<Revision> {
    release(1, "read", contract("search", 1))
}

fn second() -> Vec<Revision> {
    [first(), release(2, "put", contract("search", 2))].concat()
}

fn installer(w: &Process, revisions: Vec<Revision>) -> Installer {
    let mut directory = MockDirectory::new();
    directory.expect_exists().returning(|organization| Ok(organization == OrganizationId::from_name("test")));
    Installer::new(w.definitions().clone(), Manifest::new(revisions).unwrap(), Arc::new(directory))
}

fn statuses(reconciled: Result<Reconciled, StoreError>) -> Vec<S> {
    let Reconciled::Capabilities(reports) = reconciled.unwrap() else { panic!("the organization is absent") };
    reports.iter().map(|report| report.status).collect()
}

fn id(key: &str, revision: u32) -> DefinitionId {
    Manifest::definition_id(OrganizationId::from_name("test"), key, revision)
}

#[test]
fn ids_and_fingerprints_never_change() {
    let organization = OrganizationId(uuid::Uuid::NAMESPACE_DNS);
    assert_eq!(
        Manifest::definition_id(organization, "search", 1).to_string(),
        "66003f22-4f3d-5c60-8e48-849aed0916cb"
    );
    let (one, two) = (Manifest::new(first()).unwrap(), Manifest::new(second()).unwrap());
    assert_eq!(one.fingerprints()["search@1"], two.fingerprints()["search@1"]);
    assert_ne!(
        one.fingerprints()["fetch@1"],
        Manifest::new(release(1, "put", contract("search", 1))).unwrap().fingerprints()["fetch@1"]
    );
}

#[test]
fn a_manifest_is_listed_in_order() {
    let parent = |revision, child_label: &str| {
        Revision::new("parent", revision, workflow("Parent", child("c", child_label)))
    };
    let leaf = |revision| Revision::new("leaf", revision, workflow("Leaf", seq("s", [])));
    for revisions in [
        vec![parent(1, "leaf@1"), leaf(1)],
        vec![leaf(2), parent(1, "leaf@2")],
        vec![leaf(1), leaf(1)],
        vec![leaf(0)],
    ] {
        Manifest::new(revisions).unwrap_err();
    }
}

on_each_store! {
    async fn an_install_is_idempotent_and_read_only_to_its_tenant(w) {
        let (it, organization) = (installer(&w, first()), w.admin.organization);
        assert_eq!(it.reconcile(w.stranger().organization).await.unwrap(), Reconciled::AbsentOrganization);
        let rivals: Vec<_> = join_all((0..4).map(|_| it.reconcile(organization))).await.into_iter().flat_map(statuses).collect();
        assert_eq!((rivals.iter().filter(|it| **it == S::Installed).count(), rivals.iter().filter(|it| **it == S::Current).count()), (2, 6));
        let epochs = w.store.epochs(organization).await.unwrap();
        assert_eq!(statuses(it.reconcile(organization).await), [S::Current, S::Current]);
        assert_eq!(w.store.epochs(organization).await.unwrap(), epochs);
        assert_eq!(executor(&w, "search").await, Ok(id("search", 1)));

        for managed in [id("search", 1), id("fetch", 1)] {
            assert_eq!([refusal(w.publish(managed).await), refusal(w.disable(managed).await)], [Refusal::Forbidden, Refusal::Forbidden]);
            assert_eq!(refusal(w.definitions().update_draft(&w.admin, managed, json!({"result": {}}), "").await), Refusal::Forbidden);
        }
        let [mine] = w.published([workflow("Fetch", seq("mine", []))]).await;
        assert_ne!(mine, id("fetch", 1), "a name never identifies a managed definition");
        assert_eq!(refusal(w.definitions().bind(&w.admin, mine, &contract("search", 1), &w.get(mine).await.token()).await), Refusal::Forbidden);
    }

    async fn a_tenants_binding_or_an_edited_release_is_a_conflict(w) {
        let organization = w.admin.organization;
        let [mine] = w.published([main([])]).await;
        w.definitions().bind(&w.admin, mine, &contract("report", 1), &w.get(mine).await.token()).await.unwrap().unwrap();
        assert_eq!(statuses(installer(&w, first()).reconcile(organization).await), [S::Installed, S::Conflict]);
        let edited = installer(&w, release(1, "put", contract("search", 1)));
        assert_eq!(statuses(edited.reconcile(organization).await), [S::Conflict, S::Conflict]);

        w.disable(mine).await.unwrap().unwrap();
        assert_eq!(statuses(installer(&w, first()).reconcile(organization).await), [S::Current, S::Installed]);
        w.enable(mine).await.unwrap().unwrap();
        assert_eq!(refusal(w.definitions().activate(&w.admin, mine, &w.get(mine).await.token()).await), Refusal::Forbidden);
    }

    async fn an_upgrade_is_asked_for_and_a_rollback_outlasts_the_sweep(w) {
        let (it, organization) = (installer(&w, second()), w.admin.organization);
        installer(&w, first()).reconcile(organization).await.unwrap();
        assert_eq!(statuses(it.reconcile(organization).await), [S::Outdated, S::Outdated]);
        assert_eq!(statuses(it.upgrade(organization, &["report", "nothing"]).await), [S::Outdated, S::Blocked, S::Missing]);
        assert_eq!(statuses(it.roll_back(organization, "search", 2).await), [S::Missing]);
        assert_eq!(statuses(it.upgrade_all(organization).await), [S::Upgraded, S::Upgraded]);
        assert_eq!(executor(&w, "search").await, Ok(id("search", 2)));

        assert_eq!(statuses(it.roll_back(organization, "search", 1).await), [S::RolledBack]);
        assert_eq!(statuses(it.reconcile(organization).await), [S::Outdated, S::Current]);
        assert_eq!(executor(&w, "search").await, Ok(id("search", 1)));
    }

    async fn a_rollback_frees_no_contract_version(w) {
        let organization = w.admin.organization;
        installer(&w, first()).reconcile(organization).await.unwrap();
        installer(&w, second()).upgrade_all(organization).await.unwrap();
        installer(&w, second()).roll_back(organization, "search", 1).await.unwrap();
        let third = release(3, "read", Contract { contract_version: 2, ..contract("search", 3) });
        assert_eq!(statuses(installer(&w, [second(), third].concat()).upgrade_all(organization).await), [S::Invalid, S::Blocked]);
    }

    async fn a_refused_upgrade_writes_nothing(w) {
        let (organization, base) = (w.admin.organization, release(1, "read", contract("search", 2)));
        installer(&w, base.clone()).reconcile(organization).await.unwrap();
        let epochs = w.store.epochs(organization).await.unwrap();
        let redefined = Contract { contract_version: 2, ..contract("search", 3) };
        for next in [release(2, "read", contract("search", 1)), release(2, "read", redefined), release(2, "no_such_tool", contract("search", 2))] {
            assert_eq!(statuses(installer(&w, [base.clone(), next].concat()).upgrade_all(organization).await), [S::Invalid, S::Blocked]);
        }
        assert_eq!(w.store.epochs(organization).await.unwrap(), epochs);
    }

    async fn what_an_operator_switched_off_stays_off(w) {
        let (it, organization) = (installer(&w, first()), w.admin.organization);
        it.reconcile(organization).await.unwrap();
        it.set_enabled(organization, id("report", 1), false).await.unwrap().unwrap();
        assert_eq!(statuses(installer(&w, second()).upgrade_all(organization).await), [S::Upgraded, S::Disabled]);
        assert_eq!(statuses(it.roll_back(organization, "report", 1).await), [S::Disabled]);
        it.set_enabled(organization, id("report", 1), true).await.unwrap().unwrap();
        assert_eq!(statuses(it.reconcile(organization).await)[1], S::Installed);
    }

    async fn a_sweep_goes_page_by_page_and_past_a_fault(w) {
        let all: Vec<_> = (1..=5).map(|n| OrganizationId(uuid::Uuid::from_u128(n))).collect();
        let (mut directory, listed, broken) = (MockDirectory::new(), all.clone(), all[1]);
        directory.expect_exists().returning(move |it| if it == broken { Err(StoreError::Unavailable("down".into())) } else { Ok(true) });
        directory.expect_page().times(3).returning(move |after, limit| Ok(listed.iter().copied().filter(|it| Some(*it) > after).take(limit).collect()));
        let it = Installer::new(w.definitions().clone(), Manifest::new(first()).unwrap(), Arc::new(directory));

        let mut page = it.sweep(None, 2).await.unwrap();
        let mut seen = page.items;
        while let Some(after) = page.next {
            page = it.sweep(Some(after), 2).await.unwrap();
            seen.extend(page.items);
        }
        assert_eq!(seen.iter().map(|(organization, _)| *organization).collect::<Vec<_>>(), all);
        assert!(seen.remove(1).1.is_err());
        assert!(seen.into_iter().all(|(_, reconciled)| statuses(reconciled) == [S::Installed, S::Installed]));
    }

    async fn a_revision_keeps_the_contract_that_it_was_installed_with(w) {
        installer(&w, first()).reconcile(w.admin.organization).await.unwrap();
        let reworded = Contract { description: "Finds more.".into(), ..contract("search", 1) };
        assert_eq!(statuses(installer(&w, release(1, "read", reworded)).reconcile(w.admin.organization).await)[0], S::Conflict);
    }
}
