//! Cases for waits, messages, events and cancellation.

use std::time::Duration;

use agentic_core::run::Status;
use agentic_core::store::plan::{self, DecisionRefusal};
use agentic_core::store::{Commit, Effects, Hold, Recorded, WaitFilter};
use agentic_core::wait::{Message, Verdict, Wait};

use super::Fixture;

async fn decide(it: &Fixture, wait: &Wait, verdict: Verdict) -> Result<Wait, DecisionRefusal> {
    plan::decide(&*it.store, wait, verdict, &it.person(), None).await.unwrap()
}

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
    decide(&it, &first, Verdict::Approved).await.unwrap();

    let park = |position, messages_read| Commit {
        messages_read,
        hold: Hold::Park { until: None },
        ..it.step(&run, position)
    };
    assert_eq!(it.record(park(1, 0)).await, Recorded { decided: true, held: true, live: true, messages: 1 });
    assert_eq!(it.record(park(2, 1)).await, Recorded { decided: true, held: false, live: true, messages: 1 });
    assert_eq!(it.claim(it.request(9)).await, []);

    let closed = decide(&it, &second, Verdict::Rejected).await.unwrap().closed.unwrap();
    assert_eq!(it.claim(it.request(9)).await[0].messages, 2);
    assert_eq!(
        it.store.read().await.unwrap().messages(run.key(), 1).await.unwrap(),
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
    let first = decide(&it, &waits[0], Verdict::Approved).await.unwrap().closed.unwrap();
    assert_eq!(
        decide(&it, &waits[0], Verdict::Rejected).await,
        Err(DecisionRefusal::AlreadyDecided(Box::new(first)))
    );
    it.clock.advance(Duration::from_micros(1));
    assert_eq!(
        decide(&it, &waits[1], Verdict::Approved).await,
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
    let emit = async |id, n| plan::emit(&*it.store, it.ping(id, n)).await.unwrap();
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
    let middle = it.claim(claim).await.remove(0).run;
    let (leaf, wait) = (it.child_of(&middle), it.approval(&middle));
    let effects = Effects { children: vec![leaf.clone()], waits: vec![wait.clone()], ..Effects::default() };
    it.record(Commit { token: claim.lease.token, ..it.step_with(&middle, 0, effects) }).await;

    let cancelled = it.cancel(middle.key()).await.unwrap();
    for (run, status) in
        [(&root, Status::Queued), (&sibling.run, Status::Queued), (&leaf.run, Status::Cancelled)]
    {
        assert_eq!(it.read(run).await.status(), status);
    }
    assert_eq!(decide(&it, &wait, Verdict::Approved).await, Err(DecisionRefusal::Cancelled));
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
    assert_eq!(it.record(last).await, Recorded { decided: true, held: false, live: false, messages: 0 });
    assert_eq!(
        it.claim(it.request(9)).await.iter().map(|it| it.run.id).collect::<Vec<_>>(),
        [sibling.run.id]
    );
}
