//! The operator's side of capabilities: install, sweep, upgrade, roll back and switch off.

use std::sync::Arc;

use agentic_core::definition::Definition;
use agentic_core::store::{Page, StoreError};
use agentic_core::{DefinitionId, OrganizationId};
use async_trait::async_trait;

use super::install::{Finding, InstallReport, InstallStatus};
use super::manifest::Manifest;
use crate::staging::transact;
use crate::{Answer, Definitions};

/// The host's own list of its organizations.
#[async_trait]
pub trait Organizations: Send + Sync {
    /// Whether the organization exists.
    async fn exists(&self, organization: OrganizationId) -> Result<bool, StoreError>;

    /// At most `limit` organizations after this one, in order of id.
    async fn page(
        &self,
        after: Option<OrganizationId>,
        limit: usize,
    ) -> Result<Vec<OrganizationId>, StoreError>;
}

/// The outcome for one organization.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reconciled {
    /// The host has no such organization, so nothing was written.
    AbsentOrganization,
    /// One report for each capability.
    Capabilities(Vec<InstallReport>),
}

/// One page of a sweep. A fault in one organization does not stop the others.
pub type Swept = Page<(OrganizationId, Result<Reconciled, StoreError>), OrganizationId>;

/// Installs a [`Manifest`]. It acts as the host and not as any actor, so keep it away from tenants.
///
/// Every method can be repeated, from any number of processes at once.
pub struct Installer {
    definitions: Definitions,
    manifest: Manifest,
    organizations: Arc<dyn Organizations>,
}

impl Installer {
    /// An installer that writes through this service.
    pub fn new(definitions: Definitions, manifest: Manifest, organizations: Arc<dyn Organizations>) -> Self {
        Self { definitions, manifest, organizations }
    }

    /// Installs what the organization lacks. It never replaces a revision that is serving, so a
    /// rollback outlasts it.
    pub async fn reconcile(&self, organization: OrganizationId) -> Result<Reconciled, StoreError> {
        self.upgrade(organization, &[]).await
    }

    /// Reconciles one page of the host's organizations. Call it again with `next` until there is none.
    pub async fn sweep(&self, after: Option<OrganizationId>, limit: usize) -> Result<Swept, StoreError> {
        let size = Swept::size(limit);
        let page = Page::cut(self.organizations.page(after, size + 1).await?, size, |&last| last);
        let mut items = Vec::new();
        for organization in page.items {
            items.push((organization, self.reconcile(organization).await));
        }
        Ok(Page { items, next: page.next })
    }

    /// Reconciles, and moves the named capabilities to their newest revisions.
    pub async fn upgrade(
        &self,
        organization: OrganizationId,
        capabilities: &[&str],
    ) -> Result<Reconciled, StoreError> {
        if !self.exists(organization).await? {
            return Ok(Reconciled::AbsentOrganization);
        }
        let mut reports = Vec::new();
        for root in self.manifest.current_roots() {
            let Some(id) = root.capability() else { continue };
            let upgrade = capabilities.contains(&id);
            let outcome = transact!(&self.definitions, organization, |it| it
                .install(&self.manifest, root, upgrade)
                .await)?;
            reports.push(report(id, outcome));
        }
        for unknown in capabilities.iter().filter(|id| self.manifest.roots(id).next().is_none()) {
            reports.push(report(
                unknown,
                Err((InstallStatus::Missing, "the manifest has no such capability".into())),
            ));
        }
        Ok(Reconciled::Capabilities(reports))
    }

    /// Reconciles, and moves every capability to its newest revision.
    pub async fn upgrade_all(&self, organization: OrganizationId) -> Result<Reconciled, StoreError> {
        let all: Vec<_> = self.manifest.current_roots().filter_map(|root| root.capability()).collect();
        self.upgrade(organization, &all).await
    }

    /// Makes an installed revision serve its capability again. Only direct starts move: a workflow
    /// that names a revision keeps it.
    pub async fn roll_back(
        &self,
        organization: OrganizationId,
        capability: &str,
        revision: u32,
    ) -> Result<Reconciled, StoreError> {
        if !self.exists(organization).await? {
            return Ok(Reconciled::AbsentOrganization);
        }
        let outcome = transact!(&self.definitions, organization, |it| it
            .roll_back(&self.manifest, capability, revision)
            .await)?;
        Ok(Reconciled::Capabilities(vec![report(capability, outcome)]))
    }

    /// Disables or enables a managed definition, which its organization cannot. Disabling stops it
    /// serving, and after enabling it takes a reconcile or a rollback to make it serve again.
    pub async fn set_enabled(
        &self,
        organization: OrganizationId,
        id: DefinitionId,
        enabled: bool,
    ) -> Answer<Definition> {
        transact!(&self.definitions, organization, |staging| {
            let definition = staging.get(id).await?;
            staging.set_enabled(definition, enabled).await
        })
    }

    async fn exists(&self, organization: OrganizationId) -> Result<bool, StoreError> {
        Ok(organization != OrganizationId::PLATFORM && self.organizations.exists(organization).await?)
    }
}

fn report(capability: &str, outcome: Result<Finding, Finding>) -> InstallReport {
    let (Ok((status, detail)) | Err((status, detail))) = outcome;
    InstallReport { capability_id: capability.to_owned(), status, detail }
}
