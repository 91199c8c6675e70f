//! Inserting runs. The insert is the guard against duplicates, so it takes no other lock.

use super::ledger::Ledger;
use crate::Timestamp;
use crate::journal::Entry;
use crate::store::{Insertion, Session, Slot, Start, StartReceipt, StoreError};

/// The slot and the first journal entry of a new run.
pub fn new_rows(start: &Start, now: Timestamp) -> (Slot, Option<Entry>) {
    let entry = |facts| Entry { position: 0, at: now, record: None, decision: Some(facts) };
    (Slot::inserted(start, now), start.decision.clone().map(entry))
}

/// Explains what became of each start.
pub async fn start_receipts(
    session: &mut dyn Session,
    starts: &[&Start],
    insertions: &[Insertion],
) -> Result<Vec<StartReceipt>, StoreError> {
    let mut receipts = Vec::new();
    for (Start { run, .. }, insertion) in starts.iter().zip(insertions) {
        receipts.push(match insertion {
            Insertion::Inserted => StartReceipt::Inserted,
            refused => match session.run_by_key(run.organization_id, run.idempotency_key).await? {
                Some(existing) if existing.id == run.id => StartReceipt::Inserted,
                Some(existing) => StartReceipt::Duplicate(Box::new(existing)),
                None if *refused == Insertion::Busy => StartReceipt::Busy,
                None => StartReceipt::Stale,
            },
        });
    }
    Ok(receipts)
}

impl Ledger<'_> {
    /// Inserts runs, with the approvals that hold them.
    pub(super) async fn insert(&mut self, starts: &[&Start]) -> Result<Vec<Insertion>, StoreError> {
        if starts.is_empty() {
            return Ok(Vec::new());
        }
        let insertions = self.session.insert_runs(starts, self.now).await?;
        for (Start { run, approval, .. }, _) in
            starts.iter().zip(&insertions).filter(|(_, it)| **it == Insertion::Inserted)
        {
            self.writes.waits.extend(approval.clone().map(|wait| (wait.id, wait)));
            self.ended_roots.extend((run.lineage.is_none() && !run.status().is_live()).then(|| run.key()));
        }
        Ok(insertions)
    }
}

/// Starts a root inside a transaction that somebody else commits. It only inserts, so however long
/// that transaction stays open, it holds up no other run.
pub async fn start_within(
    session: &mut dyn Session,
    start: &Start,
) -> Result<(StartReceipt, Timestamp), StoreError> {
    let mut ledger = Ledger::open(session, [].into()).await?;
    let (now, insertions) = (ledger.now, ledger.insert(&[start]).await?);
    ledger.save(None).await?;
    Ok((start_receipts(session, &[start], &insertions).await?.pop().unwrap_or(StartReceipt::Stale), now))
}
