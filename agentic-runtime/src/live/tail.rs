//! The read that keeps a subscriber up to date.

use agentic_core::journal::Entry;
use agentic_core::run::{Run, RunKey};
use agentic_core::store::{Session, StoreError};

use crate::queue::Queue;
use crate::reader::{Asked, Lookup, Reader, Row};

/// A run, with its journal from a position on.
#[derive(Clone, Copy)]
pub(crate) struct Tail(pub RunKey, pub u32);

impl Lookup for Tail {
    type Answer = Option<(Run, Vec<Entry>)>;

    fn queue(reader: &Reader) -> &Queue<Asked<Self>> {
        &reader.tails
    }

    async fn read(session: &mut dyn Session, all: &[Self]) -> Result<Vec<Self::Answer>, StoreError> {
        // Rows before journals, so that the journal of a run that reads ended is whole.
        let runs = Row::read(session, &Vec::from_iter(all.iter().map(|it| Row(it.0)))).await?;
        let journals = session.journals(&Vec::from_iter(all.iter().map(|it| (it.0, it.1)))).await?;
        Ok(runs.into_iter().zip(journals).map(|(run, journal)| Some((run?, journal))).collect())
    }
}
