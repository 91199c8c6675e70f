//! What a store must do.
//!
//! A store holds no business rule. It offers a [`Session`] of plain locks, reads and writes, and the
//! planners in [`plan`] decide what to lock, read and write. `agentic-testkit` exports the suite that
//! proves one.

mod commit;
mod definitions;
pub mod plan;
mod relay;
mod session;
mod slot;
mod throttles;
mod tokens;
mod upkeep;
mod wakes;

use serde::{Serialize, de::DeserializeOwned};

pub use crate::run::RunFilter;
pub use commit::{
    Batch, Cleanup, Commit, Decision, Effects, Hold, Lease, Receipt, Receipts, Recorded, Start, StartReceipt,
};
pub use definitions::{Change, DefinitionFilter, DefinitionStore, Epochs, Referrer};
pub use relay::{Listener, RELAY_MESSAGE_BYTES, Relay};
pub use session::{
    Backlog, CLOCK_SLACK, Insertion, Lock, RunStore, Session, SlotFilter, Tenant, WaitFilter, Writes,
};
pub use slot::{LaneKey, Slot};
pub use throttles::Throttles;
pub use tokens::{StoreWithTokens, Token, TokenStore};
pub use upkeep::Upkeep;
pub use wakes::{Leased, Offer, Wakes};

/// Everything that the runtime needs from storage.
pub trait Store: DefinitionStore + RunStore {}

impl<T: DefinitionStore + RunStore> Store for T {}

/// A fault of storage. An expected answer, such as a duplicate or a lost lease, is never one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// The store did not answer. A write may have happened or not, and is safe to send again.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    /// The store refused, and wrote nothing. It would refuse the same request again.
    #[error("the store refused the request: {0}")]
    Rejected(String),
    /// What is stored cannot be read by this release.
    #[error("the store holds data that this release cannot read: {0}")]
    Unreadable(String),
}

/// Reads a record that was stored as JSON.
pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, StoreError> {
    // Serde's own message may quote the data, which must stay out of logs.
    let unreadable = |error: serde_json::Error| {
        StoreError::Unreadable(format!("{} at column {}", std::any::type_name::<T>(), error.column()))
    };
    serde_json::from_str(text).map_err(unreadable)
}

/// Checks the format version that a store found against the newest that it knows.
pub fn check_format(found: i64, known: usize) -> Result<usize, StoreError> {
    usize::try_from(found).ok().filter(|&found| found <= known).ok_or_else(|| {
        StoreError::Unreadable(format!(
            "its format is version {found}, and this release knows {known}; upgrade Agentic"
        ))
    })
}

/// One page of a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Page<T, Cursor> {
    /// The items.
    pub items: Vec<T>,
    /// Where the next page starts, if there is one.
    pub next: Option<Cursor>,
}

impl<T, Cursor> Page<T, Cursor> {
    /// The most items on one page.
    pub const MOST: usize = 1000;

    /// The page size to use when a caller asks for `limit`.
    pub fn size(limit: usize) -> usize {
        limit.clamp(1, Self::MOST)
    }

    /// Makes a page of `size` from a read of one more, whose presence shows that the list goes on.
    pub fn cut(mut items: Vec<T>, size: usize, cursor: impl Fn(&T) -> Cursor) -> Self {
        let more = items.len() > size;
        items.truncate(size);
        Self { next: items.last().filter(|_| more).map(cursor), items }
    }
}
