//! Cases for waits, messages, events and cancellation.

use std::time::Duration;

use agentic_core::run::Status;
use agentic_core::store::plan::{Claim, DecisionRefusal};
use agentic_core::store::{Commit, Effects, Hold, Leased, Offer, Recorded, WaitFilter, Wakes};
use agentic_core::wait::{Message, Verdict, Wait};
use agentic_core::{LeaseToken, Money};
use serde_json::json;

use super::Fixture;

/// And a message makes a parked run due.
pub async fn a_run_cannot_park_over_an_unread_message(it: Fixture) {
    let run = it.held().await;
    let (first, second) = (it.approval(&run), it.approval(&run));
    it.record(it.step_with(
        &run,
        0,
        Effects { waits: vec![first.clone(), second.clone()], ..Effects::default() },
    ))
    .await;
    it.decide(&first, Verdict::Approved).await.unwrap();

    let park = |position, messages_read| Commit {
        messages_read,
        hold: Hold::Park { until: None },
        ..it.step(&run, position)
    };
    assert_eq!(
        it.record(park(1, 0)).await,
        Recorded { decided: true, held: true, live: true, messages: 1, cost: Money::ZERO }
    );
    assert_eq!(
        it.record(park(2, 1)).await,
        Recorded { decided: true, held: false, live: true, messages: 1, cost: Money::ZERO }
    );
    assert_eq!(it.claim(it.request(9)).await, []);

    let closed = it.decide(&second, Verdict::Rejected).await.unwrap().closed.unwrap();
    assert_eq!(it.claim(it.request(9)).await[0].slot.messages, 2);
    assert_eq!(
        it.store.read().await.unwrap().messages(&[(run.key(), 1)]).await.unwrap().concat(),
        [Message::WaitClosed { id: second.id, closed }]
    );
}

/// By an answer up to and including its last instant, or else by its timeout.
pub async fn a_wait_closes_once(it: Fixture) {
    let run = it.held().await;
    let waits = vec![it.approval(&run), it.approval(&run)];
    it.record(it.step_with(&run, 0, Effects { waits: waits.clone(), ..Effects::default() })).await;
    let expiring = |position| {
        it.step_with(&run, position, Effects { expire: vec![waits[0].id, waits[1].id], ..Effects::default() })
    };
    let inbox = async |after| {
        let filter = WaitFilter::Inbox { now: it.now(), tree: Some(run.id), after, limit: 9 };
        it.store.read().await.unwrap().waits(it.organization, filter).await.unwrap()
    };
    assert_eq!(it.record(expiring(1)).await.messages, 0, "the store's clock judges");
    assert_eq!((inbox(None).await, inbox(Some(waits[0].id)).await), (waits.clone(), waits[1..].to_vec()));

    it.clock.advance_to(waits[0].expires_at);
    let first = it.decide(&waits[0], Verdict::Approved).await.unwrap().closed.unwrap();
    assert_eq!(
        it.decide(&waits[0], Verdict::Rejected).await,
        Err(DecisionRefusal::AlreadyDecided(Box::new(first)))
    );
    it.clock.advance(Duration::from_micros(1));
    assert_eq!(
        it.decide(&waits[1], Verdict::Approved).await,
        Err(DecisionRefusal::Expired(waits[1].expires_at))
    );
    assert_eq!(inbox(None).await, []);
    assert_eq!(it.record(expiring(2)).await.messages, 2);
    assert_eq!(
        (it.verdict(&waits[0]).await, it.verdict(&waits[1]).await),
        (Some(Verdict::Approved), Some(Verdict::Expired))
    );
}

/// An event ends every open wait. A later wait takes the oldest that its run has not used.
pub async fn events_meet_waits_in_either_order(it: Fixture) {
    let emit = async |id, n| it.emit(id, n).await;
    assert_eq!(emit("before the run", 1).await, Some(0));
    it.clock.advance(Duration::from_secs(1));
    let (run, other) = (it.held().await, it.held().await);
    for run in [&run, &other] {
        assert_eq!(it.record(it.opening(run, 0, &it.wait_for_ping(run, 1))).await.messages, 0);
    }
    assert_eq!([emit("no match", 2).await, emit("a", 1).await, emit("a", 1).await], [Some(0), Some(2), None]);

    for id in ["c", "b"] {
        it.clock.advance(Duration::from_secs(1));
        emit(id, 1).await;
    }
    let later: Vec<_> = (0..3).map(|_| it.wait_for_ping(&run, 1)).collect();
    it.record(it.step_with(&run, 1, Effects { waits: later.clone(), ..Effects::default() })).await;
    for (wait, id) in later.iter().zip([Some("c"), Some("b"), None]) {
        assert_eq!(it.verdict(wait).await, id.map(|id| Verdict::Event(id.into())));
    }

    let mut session = it.store.begin().await.unwrap();
    session.insert_event(&it.ping("from a host", 1)).await.unwrap();
    session.commit().await.unwrap();
    drop(session);
    it.clock.advance(Duration::from_secs(3600));
    it.record(it.step_with(&run, 2, Effects { expire: vec![later[2].id], ..Effects::default() })).await;
    assert_eq!(
        it.verdict(&later[2]).await,
        Some(Verdict::Event("from a host".into())),
        "it was stored in time"
    );
}

/// So no call begins after the event is stored.
pub async fn a_decision_cannot_pass_an_unread_event_that_cancels_its_run(it: Fixture) {
    let run = it.held().await;
    let waits = vec![it.wait_for_ping(&run, 1), Wait { node: None, ..it.wait_for_ping(&run, 2) }];
    it.record(it.step_with(&run, 0, Effects { waits, ..Effects::default() })).await;
    it.emit("a node's", 1).await;
    assert!(it.record(it.step(&run, 1)).await.decided);
    it.emit("the run's", 2).await;
    assert!(!it.record(Commit { messages_read: 1, ..it.step(&run, 2) }).await.decided);
    assert!(it.record(Commit { messages_read: 2, ..it.step(&run, 3) }).await.decided);
}

/// It takes no more than it has room for, none that is held, and none from a lane with a limit.
pub async fn an_offer_takes_the_parked_runs_that_its_write_wakes(it: Fixture) {
    let waiting = async |n, hold| {
        let run = it.held().await;
        it.record(Commit { hold, ..it.opening(&run, 0, &it.wait_for_ping(&run, n)) }).await;
        run.key()
    };
    let (parked, offer) = (Hold::Park { until: None }, Offer { lease: it.request(0).lease, room: 1 });
    let emit = async |id, n| it.store.emit(&it.ping(id, n), Some(offer)).await.unwrap().unwrap();
    let (held, first, second) =
        (waiting(1, Hold::Keep).await, waiting(1, parked.clone()).await, waiting(1, parked.clone()).await);

    let Wakes { messages, leased, nudged, due } = emit("a", 1).await;
    assert_eq!((messages.len(), nudged, due), (3, vec![(held, LeaseToken(held.id.0))], true));
    let [Leased { slot, last_token, .. }] = &leased[..] else { panic!("it had room for one") };
    assert_eq!(
        (slot.key, slot.lease_token, *last_token),
        (first, Some(offer.lease.token), Some(LeaseToken(first.id.0)))
    );
    assert_eq!(Vec::from_iter(it.claim(it.request(9)).await.iter().map(|it| it.slot.key)), [second]);
    let found = it.claim(Claim { lease: offer.lease, resent: true, ..it.request(9) }).await;
    assert_eq!(found[0].slot, *slot, "a claim under its token makes up for a lost answer");

    waiting(2, parked).await;
    it.set_policy(json!({"lane_limits": {"batch": 9}})).await;
    let wakes = emit("b", 2).await;
    assert_eq!((wakes.leased, wakes.due), (Vec::new(), true));
}

/// It closes their waits, tells the parent, and spares the siblings.
pub async fn a_cancel_covers_its_subtree_and_keeps_leases(it: Fixture) {
    let root = it.held().await;
    let (middle, sibling) = (it.child_of(&root), it.child_of(&root));
    it.record(it.step_with(
        &root,
        0,
        Effects { children: vec![middle.clone(), sibling.clone()], ..Effects::default() },
    ))
    .await;
    let claim = it.request(1);
    let middle = middle.run;
    assert_eq!(it.claim(claim).await[0].slot.key, middle.key());
    let (leaf, wait) = (it.child_of(&middle), it.approval(&middle));
    let effects = Effects { children: vec![leaf.clone()], waits: vec![wait.clone()], ..Effects::default() };
    it.record(Commit { token: claim.lease.token, ..it.step_with(&middle, 0, effects) }).await;

    let cancelled = it.cancel(middle.key()).await.unwrap();
    for (run, status) in
        [(&root, Status::Queued), (&sibling.run, Status::Queued), (&leaf.run, Status::Cancelled)]
    {
        assert_eq!(it.read(run).await.status(), status);
    }
    assert_eq!(it.decide(&wait, Verdict::Approved).await, Err(DecisionRefusal::Cancelled));
    assert_eq!(
        it.messages(&root).await,
        [Message::ChildEnded { id: middle.id, lifecycle: Box::new(cancelled.lifecycle) }]
    );
    let last = Commit {
        token: claim.lease.token,
        decision: None,
        hold: Hold::Park { until: Some(it.now()) },
        ..it.step(&middle, 1)
    };
    assert_eq!(
        it.record(last).await,
        Recorded { decided: true, held: false, live: false, messages: 0, cost: Money::ZERO }
    );
    assert_eq!(
        it.claim(it.request(9)).await.iter().map(|it| it.slot.key.id).collect::<Vec<_>>(),
        [sibling.run.id]
    );
}
