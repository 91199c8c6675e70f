//! What this process has parsed: programs, policies, and what each name starts.
//!
//! A program is named by its content, so it is never stale. The other two are used on trust, and
//! every write that rests on them names their epochs, which the store checks.

use std::collections::BTreeMap;
use std::{sync::Arc, time::Duration};

use agentic_core::policy::Policy;
use agentic_core::reader::Report;
use agentic_core::schema::Schema;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::store::{StoreError, decode};
use agentic_core::{Digest, OrganizationId, Timestamp, json};
use agentic_definitions::{Selector, Unrunnable};
use agentic_machine::Program;

use crate::Shared;
use crate::cache::Cache;

/// How long a process starts runs on a snapshot after it put it. Retention deletes none that is younger.
pub(crate) const STARTABLE_FOR: Duration = Duration::from_secs(600);

/// About how many bytes this JSON takes once parsed. Most of that is in its mappings, however short.
fn parsed(text: &str) -> usize {
    4 * text.len() + 1024 * (2 + text.matches('{').count())
}

pub(crate) struct LivePolicy {
    pub policy: Policy,
    pub epoch: i64,
}

/// What a selector starts.
pub(crate) struct Startable {
    pub epoch: i64,
    pub program: Arc<Program>,
    /// The input schema of the capability that it is bound to.
    pub contract: Option<Schema>,
    put_at: Timestamp,
}

#[derive(Default)]
pub(crate) struct Catalog {
    programs: Cache<(OrganizationId, Digest), Arc<Program>, 256>,
    policies: Cache<OrganizationId, Arc<LivePolicy>, 64>,
    /// Each keeps its tree's programs alive, and so is charged for them again.
    startable: Cache<(OrganizationId, Selector), Arc<Startable>, 256>,
}

impl Shared {
    pub async fn program(
        &self,
        organization: OrganizationId,
        digest: Digest,
    ) -> Result<Arc<Program>, StoreError> {
        if let Some(known) = self.catalog.programs.get(&(organization, digest)) {
            return Ok(known);
        }
        let text = self.store.snapshot(organization, digest).await?;
        let text = text.ok_or_else(|| StoreError::Unreadable(format!("snapshot {digest} is missing")))?;
        let snapshot: Snapshot = decode(&text)?;
        let mut children = BTreeMap::new();
        if let Body::Workflow { children: named, .. } = &snapshot.body {
            for (&id, &child) in named {
                children.insert(id, Box::pin(self.program(organization, child)).await?);
            }
        }
        let program = Program::new(digest, snapshot, children)
            .map(Arc::new)
            .map_err(|_| StoreError::Unreadable(format!("snapshot {digest}")))?;
        self.catalog.programs.put((organization, digest), program.clone(), parsed(&text));
        Ok(program)
    }

    pub async fn policy(&self, organization: OrganizationId) -> Result<Arc<LivePolicy>, StoreError> {
        match self.catalog.policies.get(&organization) {
            Some(known) => Ok(known),
            None => self.fresh_policy(organization).await,
        }
    }

    /// A policy that cannot be read in full is not used in part.
    pub async fn fresh_policy(&self, organization: OrganizationId) -> Result<Arc<LivePolicy>, StoreError> {
        self.catalog.policies.take(&organization);
        let (document, epoch) = self.store.policy(organization).await?;
        let policy = Report::strict(&document, Policy::read)
            .map_err(|_| StoreError::Unreadable("the organization's policy".into()))?;
        let live = Arc::new(LivePolicy { policy, epoch });
        self.catalog.policies.put(organization, live.clone(), parsed(&json::text(&document)));
        Ok(live)
    }

    pub async fn startable(
        &self,
        organization: OrganizationId,
        selector: &Selector,
    ) -> Result<Result<Arc<Startable>, Unrunnable>, StoreError> {
        let key = (organization, selector.clone());
        let now = self.time.now();
        if let Some(known) = self.catalog.startable.get(&key).filter(|it| now < it.put_at + STARTABLE_FOR) {
            return Ok(Ok(known));
        }
        let tree = match self.definitions.freeze(organization, selector).await? {
            Ok(tree) => tree,
            Err(unrunnable) => return Ok(Err(unrunnable)),
        };
        self.store.put_snapshots(organization, &tree.snapshots).await?;
        let program = self.program(organization, tree.digest).await?;
        if let Some(missing) = program.missing_in_tree(&self.registry) {
            return Ok(Err(Unrunnable::Unbuildable(format!("this run needs {missing}"))));
        }
        let contract = tree
            .contract
            .map(|it| Schema::try_from(it.input_schema))
            .transpose()
            .map_err(StoreError::Unreadable)?;
        let startable =
            Arc::new(Startable { epoch: tree.epochs.definitions, program, contract, put_at: now });
        let bytes = tree.snapshots.iter().map(|it| parsed(&it.text)).sum();
        self.catalog.startable.put(key, startable.clone(), bytes);
        Ok(Ok(startable))
    }

    pub fn forget(&self, organization: OrganizationId, selector: &Selector) {
        self.catalog.startable.take(&(organization, selector.clone()));
        self.catalog.policies.take(&organization);
    }
}
