//! No guess does any upkeep.

use agentic_core::chore::Chore;
use agentic_core::store::{StoreError, Upkeep};
use agentic_core::usage::{Grouping, UsageLine};
use agentic_core::{Digest, OrganizationId, RunId, Timestamp};
use async_trait::async_trait;
use chrono::NaiveDate;

use super::{Guess, unknown};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Upkeep for &Guess<'_> {
    async fn lock_chores(&mut self, _: Timestamp, _: usize) -> Result<Vec<Chore>> {
        Err(unknown())
    }

    async fn usage(
        &mut self,
        _: OrganizationId,
        _: (NaiveDate, NaiveDate),
        _: &Grouping,
    ) -> Result<Vec<UsageLine>> {
        Err(unknown())
    }

    async fn descendants(&mut self, _: OrganizationId, _: &[RunId]) -> Result<Vec<(RunId, RunId)>> {
        Err(unknown())
    }

    async fn organizations(&mut self, _: Option<OrganizationId>, _: usize) -> Result<Vec<OrganizationId>> {
        Err(unknown())
    }

    async fn forget_events(&mut self, _: OrganizationId, _: Timestamp, _: usize) -> Result<usize> {
        Err(unknown())
    }

    async fn old_snapshots(&mut self, _: OrganizationId, _: Timestamp) -> Result<Vec<Digest>> {
        Err(unknown())
    }

    async fn snapshots_of_runs(&mut self, _: OrganizationId) -> Result<Vec<Digest>> {
        Err(unknown())
    }

    async fn forget_snapshots(&mut self, _: OrganizationId, _: &[Digest], _: Timestamp) -> Result<()> {
        Err(unknown())
    }
}
