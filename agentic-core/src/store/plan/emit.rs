//! Events meeting waits, whichever comes first. Each side takes the lock on the event's type
//! before it reads the other's table, so one of them always sees the other.

use std::collections::HashSet;

use super::ledger::{Ledger, lock};
use crate::event::Event;
use crate::run::RunKey;
use crate::store::{Lock, Offer, RunStore, Session, StoreError, WaitFilter, Wakes};
use crate::wait::{Request, Verdict};

/// Stores an event at the store's time, and ends every open wait that it matches. Each has one
/// message in the answer. There is no answer if an event with its id was stored before.
pub async fn emit(
    store: &(impl RunStore + ?Sized),
    event: &Event,
    offer: Option<Offer>,
) -> Result<Option<Wakes>, StoreError> {
    let mut session = store.begin().await?;
    let event = Event { at: session.now().await?, ..event.clone() };
    if !session.insert_event(&event).await? {
        return Ok(None);
    }
    lock(&mut *session, [lock_on(&event)].into()).await?;
    deliver(&mut *session, vec![event], offer).await.map(Some)
}

/// Delivers the events that hosts' transactions stored. Those only insert, since a lock held for as
/// long as a host likes would stall other runs.
pub async fn deliver_events(store: &(impl RunStore + ?Sized)) -> Result<(), StoreError> {
    const AT_ONCE: usize = 64;
    loop {
        let seen = store.read().await?.undelivered_events(AT_ONCE).await?;
        if seen.is_empty() {
            return Ok(());
        }
        let mut session = store.begin().await?;
        lock(&mut *session, seen.iter().map(lock_on).collect()).await?;
        // Another worker may have delivered some while this one waited for the locks.
        let mut events = session.undelivered_events(AT_ONCE).await?;
        events.retain(|event| seen.contains(event));
        deliver(&mut *session, events, None).await?;
    }
}

fn lock_on(event: &Event) -> Lock {
    Lock::EventType {
        organization: event.organization_id,
        event_type: event.event_type.clone(),
        shared: false,
    }
}

async fn deliver(
    session: &mut dyn Session,
    events: Vec<Event>,
    offer: Option<Offer>,
) -> Result<Wakes, StoreError> {
    let (mut filed, mut runs) = (Vec::new(), std::collections::BTreeSet::new());
    for event in events {
        let shapes = session.shapes(event.organization_id, &event.event_type).await?;
        let topics: Vec<_> = shapes.iter().filter_map(|shape| shape.topic(&event.data)).collect();
        runs.extend(
            session
                .waits(event.organization_id, WaitFilter::Topics(&topics))
                .await?
                .iter()
                .map(|wait| wait.run()),
        );
        filed.push((event, topics));
    }
    let any_waiting = !runs.is_empty();
    let mut ledger = Ledger::open(session, runs).await?;
    for (event, topics) in filed.iter().filter(|_| any_waiting) {
        // Read again: until its run was locked, a timeout or a cancel could still close a wait.
        for wait in ledger.session.waits(event.organization_id, WaitFilter::Topics(topics)).await? {
            if event.at <= wait.expires_at && !ledger.writes.waits.contains_key(&wait.id) {
                ledger.close(wait, Verdict::Event(event.id.clone()));
            }
        }
    }
    ledger.writes.delivered = filed;
    let wakes = ledger.save(offer).await?;
    session.commit().await?;
    Ok(wakes)
}

impl Ledger<'_> {
    /// The oldest event that a request counts and that has ended no wait of that run.
    pub async fn early_event(
        &mut self,
        run: RunKey,
        request: &Request,
    ) -> Result<Option<String>, StoreError> {
        let &Request::Event { topic, since, ref taken, .. } = request else { return Ok(None) };
        let Some(since) = since.or(self.slot(run).map(|slot| slot.created_at)) else { return Ok(None) };
        if self.session.filed_events(run.organization, topic, since, 1).await?.is_empty() {
            return Ok(None);
        }
        let verdicts =
            self.waits_of(run.organization, &[run.id]).await?.into_iter().filter_map(|wait| wait.closed);
        let event_id = |verdict| if let Verdict::Event(id) = verdict { Some(id) } else { None };
        let used: HashSet<_> =
            verdicts.filter_map(|closed| event_id(closed.verdict)).chain(taken.clone()).collect();
        let oldest = self.session.filed_events(run.organization, topic, since, used.len() + 1).await?;
        Ok(oldest.into_iter().find(|id| !used.contains(id)))
    }
}
