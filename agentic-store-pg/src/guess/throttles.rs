//! No guess touches a rate limit.

use agentic_core::run::RunKey;
use agentic_core::store::{StoreError, Throttles};
use agentic_core::throttle::{Held, Throttle};
use async_trait::async_trait;

use super::{Guess, unknown};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Throttles for &Guess<'_> {
    async fn throttle(&mut self, _: &str) -> Result<Throttle> {
        Err(unknown())
    }

    async fn line(&mut self, _: &str, _: usize) -> Result<Vec<Held>> {
        Err(unknown())
    }

    async fn held(&mut self, _: &[RunKey]) -> Result<Vec<Held>> {
        Err(unknown())
    }

    async fn save_throttle(&mut self, _: &str, _: &Throttle, _: &[RunKey], _: &[Held]) -> Result<()> {
        Err(unknown())
    }
}
