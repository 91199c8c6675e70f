//! Each test holds a lock that two operations need, lets them queue behind it in a chosen order,
//! and only then lets go.

use std::time::Duration;

use agentic_core::Money;
use agentic_core::funds::{Account, Budget, Settlement};
use agentic_core::run::{Lane, Run, Status};
use agentic_core::store::plan::DecisionRefusal;
use agentic_core::store::{Commit, Effects, Hold, LaneKey, Lock, Receipt, SlotFilter};
use agentic_core::wait::{Request, Verdict, Wait};
use agentic_testkit::conformance::LEASE;

use super::*;

enum Barrier<'a> {
    Row(&'a Run),
    Lock(Lock),
}

async fn queued(database: &Database, count: u64) {
    let waiting = format!(
        "SELECT FROM pg_stat_activity WHERE application_name = '{}' AND wait_event_type = 'Lock'",
        parts(database).2
    );
    until(async || sql(database, &waiting).await.unwrap() >= count).await;
}

/// Both are under way before either can finish, and `a` is first unless `swapped`.
async fn race<A, B>(
    database: &Database,
    barrier: Barrier<'_>,
    swapped: bool,
    a: impl Future<Output = A>,
    b: impl Future<Output = B>,
) -> (A, B) {
    let mut holder = database.store.begin().await.unwrap();
    match barrier {
        Barrier::Row(run) => drop(holder.lock_slots(SlotFilter::Keys(&[run.key()])).await.unwrap()),
        Barrier::Lock(lock) => holder.lock(&[lock]).await.unwrap(),
    }
    let a = async {
        queued(database, u64::from(swapped)).await;
        a.await
    };
    let b = async {
        queued(database, u64::from(!swapped)).await;
        b.await
    };
    let release = async {
        queued(database, 2).await;
        holder.commit().await.unwrap();
    };
    let (a, b, ()) = in_time(async { tokio::join!(a, b, release) }).await;
    (a, b)
}

async fn approve(it: &Fixture, wait: &Wait) -> Result<Wait, DecisionRefusal> {
    it.decide(wait, Verdict::Approved).await
}

async fn with_approval(it: &Fixture) -> (Run, Wait) {
    let run = it.held().await;
    let wait = it.approval(&run);
    it.record(it.opening(&run, 0, &wait)).await;
    (run, wait)
}

#[tokio::test]
async fn a_commit_reads_the_policy_and_the_status_after_its_lock() {
    let (database, it) = fixture().await;
    let run = it.held().await;
    let (cancelled, step) =
        race(&database, Barrier::Row(&run), false, it.cancel(run.key()), it.record(it.ending(&run, 0))).await;
    assert_eq!((step.decided, it.read(&run).await.lifecycle), (false, cancelled.unwrap().lifecycle));

    let (run, mut holder) = (it.held().await, it.store.begin().await.unwrap());
    holder.lock_slots(SlotFilter::Keys(&[run.key()])).await.unwrap();
    let (step, ()) = tokio::join!(it.record(it.step(&run, 0)), async {
        queued(&database, 1).await;
        it.set_policy(json!({"revoked_tools": ["a.b"]})).await;
        holder.commit().await.unwrap();
    });
    assert!(!step.decided);
}

#[tokio::test]
async fn a_deadlock_is_retried() {
    let w = World::new(Backend::Postgres).await;
    w.apply([workflow("inner", call("a", "read", json!({"hold": "a"}))), main([child("c", "inner")])]).await;
    w.runtime.spawn_worker();
    let parent = w.start("main", json!({})).await;
    w.probe.reach(1).await;
    let (child, mut rogue) = (w.named("inner").await, w.store.begin().await.unwrap());

    // The child's ending locks its parent and then itself. This takes them the other way round, and waits second.
    rogue.lock_slots(SlotFilter::Keys(&[child.key()])).await.unwrap();
    w.probe.release("a");
    queued(&w.database, 1).await;
    rogue.lock_slots(SlotFilter::Keys(&[parent.key()])).await.expect("the worker is the victim");
    drop(rogue);
    in_time(w.ended(parent.id)).await.output();
    assert_eq!(w.probe.calls().len(), 1);
}

#[tokio::test]
async fn a_park_against_a_message_loses_no_wake_up() {
    let (database, it) = fixture().await;
    for swapped in [false, true] {
        let (run, wait) = with_approval(&it).await;
        let park = Commit { hold: Hold::Park { until: None }, ..it.step(&run, 1) };
        let (parked, _) =
            race(&database, Barrier::Row(&run), swapped, it.record(park), approve(&it, &wait)).await;
        assert_eq!((parked.held, parked.messages), (swapped, u32::from(swapped)));
        assert_eq!(it.claim(it.request(9)).await.len(), usize::from(!swapped));
    }
}

#[tokio::test]
async fn a_cancel_against_a_new_child_leaves_no_child_alive() {
    let (database, it) = fixture().await;
    for swapped in [false, true] {
        let root = it.held().await;
        let middle = it.child_of(&root);
        it.record(it.step_with(&root, 0, Effects { children: vec![middle.clone()], ..Effects::default() }))
            .await;
        let (claim, middle) = (it.request(1), middle.run);
        assert_eq!(it.claim(claim).await[0].slot.key, middle.key());
        let leaf = it.child_of(&middle);
        let birth = Commit {
            token: claim.lease.token,
            ..it.step_with(&middle, 0, Effects { children: vec![leaf.clone()], ..Effects::default() })
        };
        let (born, _) = race(
            &database,
            Barrier::Lock(Lock::Tree(root.id)),
            swapped,
            it.record(birth),
            it.cancel(root.key()),
        )
        .await;
        let leaf = it.store.read().await.unwrap().run(leaf.run.key()).await.unwrap();
        assert_eq!(
            (born.decided, born.held, leaf.map(|it| it.status())),
            (!swapped, true, (!swapped).then_some(Status::Cancelled))
        );
    }
}

#[tokio::test]
async fn an_event_against_an_opening_wait_is_never_missed() {
    let (database, it) = fixture().await;
    for (n, swapped) in [(1, false), (2, true)] {
        let (run, id) = (it.held().await, n.to_string());
        let (wait, lock) = (
            it.wait_for_ping(&run, n),
            Lock::EventType { organization: it.organization, event_type: "ping".into(), shared: false },
        );
        let (_, ended) = race(
            &database,
            Barrier::Lock(lock),
            swapped,
            it.record(it.opening(&run, 0, &wait)),
            it.emit(&id, n),
        )
        .await;
        assert_eq!((ended, it.verdict(&wait).await), (Some(usize::from(!swapped)), Some(Verdict::Event(id))));
        assert_eq!(it.messages(&run).await.len(), 1);
    }
}

#[tokio::test]
async fn an_answer_against_its_timeout_has_one_winner() {
    let (database, it) = fixture().await;
    for swapped in [false, true] {
        let (run, wait) = with_approval(&it).await;
        it.clock.advance_to(wait.expires_at);
        let expiry = it.step_with(&run, 1, Effects { expire: vec![wait.id], ..Effects::default() });
        let (answer, _) =
            race(&database, Barrier::Row(&run), swapped, approve(&it, &wait), it.record(expiry)).await;
        assert_eq!(
            (answer.is_ok(), it.verdict(&wait).await),
            (!swapped, Some(if swapped { Verdict::Expired } else { Verdict::Approved }))
        );
        assert_eq!(it.messages(&run).await.len(), 1);
    }
}

#[tokio::test]
async fn a_commit_sent_again_while_the_first_is_still_running_applies_once() {
    let (database, it) = fixture().await;
    let run = it.held().await;
    let with_child =
        it.step_with(&run, 1, Effects { children: vec![it.child_of(&run)], ..Effects::default() });
    for commit in [it.step(&run, 0), with_child, it.ending(&run, 2)] {
        let (first, second) =
            race(&database, Barrier::Row(&run), false, it.record(commit.clone()), it.record(commit)).await;
        assert_eq!((first.decided, first), (true, second));
    }
    assert_eq!((it.journal(&run).await.len(), sql(&database, "SELECT FROM $.runs").await.unwrap()), (3, 2));
}

#[tokio::test]
async fn a_blocked_call_against_the_settlement_that_frees_it_is_woken() {
    let (database, it) = fixture().await;
    let (amount, budget) = (Money::cents(10), Budget { tree: Money::MAX, day: Some(Money::cents(15)) });
    for swapped in [false, true] {
        let (spender, blocked) = (it.held().await, it.held().await);
        it.record(it.step_with(
            &spender,
            0,
            Effects { reserve: Some((amount, budget)), ..Effects::default() },
        ))
        .await;
        let refund = Commit {
            settled: vec![Settlement { day: Account::day_of(it.now()), reserved: amount, cost: Money::ZERO }],
            ..it.step(&spender, 1)
        };
        let wait = Wait { request: Request::Funds { amount, budget }, ..it.approval(&blocked) };
        race(
            &database,
            Barrier::Lock(Lock::Money(it.organization)),
            swapped,
            it.record(it.opening(&blocked, 0, &wait)),
            it.record(refund),
        )
        .await;
        assert_eq!(
            (it.verdict(&wait).await, it.messages(&blocked).await.len()),
            (Some(Verdict::FundsMoved), 1)
        );
    }
}

#[tokio::test]
async fn a_blocked_call_in_the_very_batch_that_frees_it_is_woken() {
    let (_database, it) = fixture().await;
    let (amount, budget) = (Money::cents(10), Budget { tree: Money::MAX, day: Some(Money::cents(15)) });
    let (spender, blocked) = (it.held().await, it.held().await);
    it.record(it.step_with(&spender, 0, Effects { reserve: Some((amount, budget)), ..Effects::default() }))
        .await;
    let settle = Commit {
        settled: vec![Settlement { day: Account::day_of(it.now()), reserved: amount, cost: amount }],
        ..it.step(&spender, 1)
    };
    let wait = Wait { request: Request::Funds { amount, budget }, ..it.approval(&blocked) };
    let park = Commit { hold: Hold::Park { until: None }, ..it.opening(&blocked, 0, &wait) };
    it.store
        .write(&agentic_core::store::Batch { commits: vec![park, settle], ..Default::default() })
        .await
        .unwrap();
    assert_eq!(it.claim(it.request(9)).await[0].slot.key.id, blocked.id);
}

#[tokio::test]
async fn a_free_call_and_an_uncapped_lane_take_no_lock() {
    let (_database, it) = fixture().await;
    let (run, mut holder) = (it.held().await, it.store.begin().await.unwrap());
    it.start(&it.queued()).await;
    holder
        .lock(&[
            Lock::Lane(LaneKey { lane: Lane::Batch, organization_id: it.organization }),
            Lock::Money(it.organization),
        ])
        .await
        .unwrap();
    let (step, claimed) = tokio::time::timeout(Duration::from_secs(5), async {
        (it.record(it.step(&run, 0)).await, it.claim(it.request(9)).await)
    })
    .await
    .unwrap();
    assert_eq!((step.decided, claimed.len()), (true, 1));
}

#[tokio::test]
async fn two_claims_on_a_capped_lane_do_not_both_take_its_last_slots() {
    let (database, it) = fixture().await;
    it.set_policy(json!({"lane_limits": {"batch": 3}})).await;
    for _ in 0..9 {
        it.start(&it.queued()).await;
    }
    let lane = Lock::Lane(LaneKey { lane: Lane::Batch, organization_id: it.organization });
    let (first, second) =
        race(&database, Barrier::Lock(lane), false, it.claim(it.request(2)), it.claim(it.request(2))).await;
    assert_eq!((first.len(), second.len()), (2, 1));
}

#[tokio::test]
async fn a_takeover_against_a_renewal_leaves_one_holder_and_the_status_alone() {
    let (database, it) = fixture().await;
    let (run, mut renewing) = (it.held().await, it.store.begin().await.unwrap());
    it.clock.advance(LEASE);
    renewing.lock_slots(SlotFilter::Keys(&[run.key()])).await.unwrap();
    assert_eq!(it.claim(it.request(9)).await, [], "a run whose holder is writing is skipped");
    renewing.commit().await.unwrap();

    // The claim locks the run, and then stalls on its write.
    let mut stall = parts(&database).1.begin().await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("LOCK {}.runs IN SHARE MODE", parts(&database).2)))
        .execute(&mut *stall)
        .await
        .unwrap();
    let renew = async {
        queued(&database, 1).await;
        it.commit(Commit { hold: Hold::Renew(LEASE), ..it.step(&run, 0) }).await
    };
    let (claimed, renewed, ()) = tokio::join!(it.claim(it.request(9)), renew, async {
        queued(&database, 2).await;
        stall.commit().await.unwrap();
    });
    assert_eq!(
        (&claimed[0].slot.lifecycle, claimed[0].slot.takeovers, renewed),
        (&run.lifecycle, 1, Receipt::Fenced)
    );
}
