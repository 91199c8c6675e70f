//! All that a store holds.

use agentic_core::chore::Chore;
use agentic_core::event::Event;
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::Entry;
use agentic_core::policy::Ruling;
use agentic_core::run::{Run, RunKey};
use agentic_core::store::{Backlog, RunFilter, Slot, SlotFilter, Store, StoreError, WaitFilter};
use agentic_core::wait::{Message, Wait};
use agentic_core::{OrganizationId, Timestamp};

/// The first four are in step, in order of key.
#[derive(Debug, Default, PartialEq)]
pub struct Rows {
    pub runs: Vec<Run>,
    pub slots: Vec<Slot>,
    pub journals: Vec<Vec<Entry>>,
    messages: Vec<Vec<Message>>,
    pub waits: Vec<Wait>,
    balances: Vec<Balance>,
    rulings: Vec<Ruling>,
    undelivered: Vec<Event>,
    chores: Vec<Chore>,
    backlog: Option<Backlog>,
}

impl Rows {
    pub async fn read(
        store: &dyn Store,
        organizations: &[OrganizationId],
        times: &[Timestamp],
    ) -> Result<Self, StoreError> {
        let (mut session, mut rows, mut keys) = (store.begin().await?, Self::default(), Vec::new());
        for &organization in organizations {
            let listed = session.list_runs(organization, &RunFilter::default(), 1000).await?;
            let ids = Vec::from_iter(listed.iter().map(|run| run.id));
            let accounts =
                ids.iter().map(|&id| Account::Tree(id)).chain(times.iter().map(|&at| Account::day_of(at)));
            rows.balances.extend(session.balances(organization, &Vec::from_iter(accounts)).await?);
            rows.waits.extend(session.waits(organization, WaitFilter::Runs(&ids)).await?);
            rows.rulings.extend(session.rulings(organization, None, 1000).await?);
            keys.extend(ids.into_iter().map(|id| RunKey { organization, id }));
        }
        keys.sort();
        let from_the_start = Vec::from_iter(keys.iter().map(|&key| (key, 0)));
        rows.runs = session.runs(&keys).await?;
        rows.runs.sort_by_key(Run::key);
        rows.slots = session.lock_slots(SlotFilter::Keys(&keys)).await?;
        rows.journals = session.journals(&from_the_start).await?;
        rows.messages = session.messages(&from_the_start).await?;
        rows.undelivered = session.undelivered_events(1000).await?;
        rows.chores = session.lock_chores(Timestamp::from_micros(i64::MAX), 1000).await?;
        rows.backlog.insert(session.backlog(None).await?).nudged.sort();
        // Dropped instead, it would keep its locks a moment longer, and the next claim would skip those runs.
        session.commit().await?;
        Ok(rows)
    }
}
