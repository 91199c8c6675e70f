//! The machines of the runs that this worker parked last, so that one which wakes soon is not read
//! and folded again. It is bounded, and losing it loses nothing.

use agentic_core::run::RunKey;
use agentic_core::store::Leased;
use agentic_core::{LeaseToken, json};

use super::folded::Folded;
use crate::cache::Cache;

/// About what a machine takes before its journal holds anything.
const BARE_BYTES: usize = 6 << 10;

#[derive(Default)]
pub(super) struct Parked(Cache<RunKey, (LeaseToken, Box<Folded>), 8>);

impl Parked {
    /// Keeps a machine whose every step is stored, and whose lease under this token has ended.
    pub fn keep(&self, token: LeaseToken, folded: Box<Folded>) {
        let run = folded.machine.run();
        let bytes = BARE_BYTES + 2 * (folded.journal_bytes + json::size(&run.input));
        self.0.put(run.key(), (token, folded), bytes);
    }

    /// A run's machine, unless somebody else has held or cancelled the run since.
    pub fn take(&self, leased: &Leased) -> Option<Box<Folded>> {
        let (token, folded) = self.0.take(&leased.slot.key)?;
        (leased.last_token == Some(token) && leased.slot.is_live()).then_some(folded)
    }
}
