//! Sharing out the room under one callee's rate limit. It is a transaction of its own, so the
//! commits of runs that call nothing limited never wait for it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::ledger::Ledger;
use crate::chore::{Chore, Task};
use crate::store::{Lock, RunStore, StoreError, Wakes};
use crate::throttle::{Ask, Held, RateLimit};
use crate::wait::Message;
use crate::{OrganizationId, Timestamp};

/// The most runs that one transaction wakes.
const REACH: usize = 64;

/// What came of some asks.
#[derive(Clone, Debug, PartialEq)]
pub struct Grants {
    /// How many calls each asker may begin. One that wanted more is in the line, and will be sent a message.
    pub calls: Vec<u32>,
    /// When room next comes free, if no call settles first.
    pub next_lapse: Option<Timestamp>,
    /// The runs that were woken to take room.
    pub wakes: Wakes,
}

/// Notes what the askers have in flight, for one lease, and gives the room to the head of the line.
/// With no asks it is the chore that does so when room has lapsed. `limit` replaces the stored one.
pub async fn throttle(
    store: &(impl RunStore + ?Sized),
    callee: &str,
    limit: Option<RateLimit>,
    asks: &[Ask],
    lease: Duration,
) -> Result<Grants, StoreError> {
    let mut session = store.begin().await?;
    session.lock(&[Lock::Throttle(callee.to_owned())]).await?;
    let (now, mut throttle) = (session.now().await?, session.throttle(callee).await?);
    throttle.limit = limit.unwrap_or(throttle.limit);
    throttle.expire(now);
    asks.iter().for_each(|ask| throttle.report(ask, ask.in_flight, now + lease));

    let askers: BTreeMap<_, _> =
        asks.iter().enumerate().filter(|(_, ask)| ask.wants > 0).map(|(at, ask)| (ask.run, at)).collect();
    let mut leave = Vec::from_iter(askers.keys().copied());
    let mut places = session.held(&leave).await?;
    places.retain(|held| held.callee == callee);
    // The chore looks further than there is room, to clear the line of runs that have ended.
    let reach = if asks.is_empty() { REACH } else { REACH.min(throttle.room() as usize) };
    let mut line = session.line(callee, reach + askers.len() + 1).await?;
    line.retain(|held| !askers.contains_key(&held.run()));
    let within_reach: BTreeSet<_> = line.iter().take(reach).map(Held::run).collect();

    let seat = |ask: &Ask, place, calls| Held {
        callee: callee.to_owned(),
        organization_id: ask.run.organization,
        run_id: ask.run.id,
        place,
        calls,
    };
    for ask in askers.values().map(|&at| &asks[at]) {
        let place = places.iter().find(|held| held.run() == ask.run).map(|held| held.place);
        let place = ask.woken.then_some(0).or(place);
        line.push(seat(ask, place.unwrap_or_else(|| throttle.next_place(ask.run.organization)), ask.wants));
    }
    line.sort_by_key(|held| (held.place, held.run_id));

    let mut ledger = Ledger::open(&mut *session, within_reach.clone()).await?;
    let (mut calls, mut join, mut open, mut waiting) = (vec![0; asks.len()], Vec::new(), true, false);
    for held in line {
        let (run, asker) = (held.run(), askers.get(&held.run()));
        if within_reach.contains(&run) && !ledger.slot(run).is_some_and(|slot| slot.is_live()) {
            leave.push(run);
            continue;
        }
        open &= asker.is_some() || within_reach.contains(&run);
        let given = if open { throttle.room().min(held.calls) } else { 0 };
        if given == 0 {
            waiting = true;
            join.extend(asker.map(|_| held));
            continue;
        }
        throttle.serve(held.place);
        if let Some(&at) = asker {
            calls[at] = given;
            throttle.begin(given, now);
            throttle.report(&asks[at], asks[at].in_flight + given, now + lease);
            if given < held.calls {
                waiting = true;
                join.push(seat(&asks[at], throttle.next_place(run.organization), held.calls - given));
            }
        } else {
            throttle.offer(run.id, given, now);
            ledger.send(run, Message::Room { callee: callee.to_owned() });
            leave.push(run);
        }
    }

    let next_lapse = throttle.next_lapse();
    let again = next_lapse.filter(|_| throttle.room() == 0).unwrap_or(now);
    let chore = Chore::new(OrganizationId::PLATFORM, Task::ShareRoom(callee.to_owned()), again);
    if waiting {
        ledger.writes.chores.push(chore);
    } else if asks.is_empty() {
        ledger.writes.done.push(chore.id);
    }
    ledger.session.save_throttle(callee, &throttle, &leave, &join).await?;
    let mut wakes = ledger.save(None).await?;
    wakes.due |= waiting && again == now;
    session.commit().await?;
    Ok(Grants { calls, next_lapse, wakes })
}
