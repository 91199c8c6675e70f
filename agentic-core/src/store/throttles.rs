//! The rows behind rate limits.

use async_trait::async_trait;

use super::StoreError;
use crate::run::RunKey;
use crate::throttle::{Held, Throttle};

/// The part of a [`Session`](super::Session) that keeps, for each limited callee, a throttle and a line.
/// A callee's rows change only under its [`Lock::Throttle`](super::Lock::Throttle).
#[async_trait]
pub trait Throttles: Send {
    /// A callee's throttle, which is the default until it is written.
    async fn throttle(&mut self, callee: &str) -> Result<Throttle, StoreError>;

    /// The first `limit` runs of a callee's line, of any organization, by place and then run.
    async fn line(&mut self, callee: &str, limit: usize) -> Result<Vec<Held>, StoreError>;

    /// Where these runs stand in any line, in any order.
    async fn held(&mut self, runs: &[RunKey]) -> Result<Vec<Held>, StoreError>;

    /// Replaces a throttle, takes the runs that `leave` out of its line, and then puts in those that `join`.
    async fn save_throttle(
        &mut self,
        callee: &str,
        throttle: &Throttle,
        leave: &[RunKey],
        join: &[Held],
    ) -> Result<(), StoreError>;
}
