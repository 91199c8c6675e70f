//! The reads and deletions behind triggers, usage and retention. No step of a run needs them.

use async_trait::async_trait;
use chrono::NaiveDate;

use super::StoreError;
use crate::chore::Chore;
use crate::usage::{Grouping, UsageLine};
use crate::{Digest, OrganizationId, RunId, Timestamp};

/// The part of a [`Session`](super::Session) that is about no one run.
#[async_trait]
pub trait Upkeep: Send {
    /// Locks at most `limit` chores of any organization that are due, by time and then id. It skips locked ones.
    async fn lock_chores(&mut self, now: Timestamp, limit: usize) -> Result<Vec<Chore>, StoreError>;

    /// The sums over these days, both included, in any order.
    async fn usage(
        &mut self,
        organization: OrganizationId,
        days: (NaiveDate, NaiveDate),
        by: &Grouping,
    ) -> Result<Vec<UsageLine>, StoreError>;

    /// Every run below these roots, each after its root, in any order.
    async fn descendants(
        &mut self,
        organization: OrganizationId,
        roots: &[RunId],
    ) -> Result<Vec<(RunId, RunId)>, StoreError>;

    /// At most `limit` organizations after this one, in order.
    async fn organizations(
        &mut self,
        after: Option<OrganizationId>,
        limit: usize,
    ) -> Result<Vec<OrganizationId>, StoreError>;

    /// Deletes the oldest delivered events from before a time, with their topics. Answers how many, up to `limit`.
    async fn forget_events(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
        limit: usize,
    ) -> Result<usize, StoreError>;

    /// The snapshots that were last put before a time, in order.
    async fn old_snapshots(
        &mut self,
        organization: OrganizationId,
        before: Timestamp,
    ) -> Result<Vec<Digest>, StoreError>;

    /// The snapshots that runs name, each once. It may read every run of the organization.
    async fn snapshots_of_runs(&mut self, organization: OrganizationId) -> Result<Vec<Digest>, StoreError>;

    /// Deletes those of the snapshots that were last put before a time.
    async fn forget_snapshots(
        &mut self,
        organization: OrganizationId,
        digests: &[Digest],
        before: Timestamp,
    ) -> Result<(), StoreError>;
}
