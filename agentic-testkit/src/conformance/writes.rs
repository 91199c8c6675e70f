//! Cases for starts, commits and reads.

use agentic_core::funds::{Account, Balance, Budget, Settlement};
use agentic_core::journal::Facts;
use agentic_core::run::{Run, RunKey, Status, Transition};
use agentic_core::store::{
    Batch, Commit, Decision, DefinitionFilter, Effects, Epochs, Receipt, Recorded, RunFilter, Start,
    StartReceipt, WaitFilter,
};
use agentic_core::{Money, OrganizationId};
use futures_util::future::join_all;
use serde_json::json;

use super::{Fixture, LEASE};

/// Its row, its first entry and its ending all survive, with values that careless storage changes.
pub async fn a_run_comes_back_whole(it: Fixture) {
    let start = Start { decision: Some(Facts(r#"[ "\u0000" ]"#.into())), ..it.queued() };
    assert_eq!(it.start(&start).await, StartReceipt::Inserted);
    assert_eq!(it.read(&start.run).await, start.run);
    assert_eq!(it.journal(&start.run).await[0].decision, start.decision);

    let run = it.held().await;
    let (first, ending) = (it.step(&run, 0), it.ending(&run, 1));
    it.record(first).await;
    assert_eq!(
        it.record(ending.clone()).await,
        Recorded { decided: true, held: false, live: false, messages: 0, cost: Money::ZERO }
    );
    assert_eq!(
        it.read(&run).await,
        Run { lifecycle: ending.decision.unwrap().lifecycle.unwrap(), ..run.clone() }
    );
    let tail = it.store.read().await.unwrap().journal(run.key(), 1).await.unwrap();
    assert_eq!(
        tail.iter().map(|entry| (entry.position, entry.at, &entry.record)).collect::<Vec<_>>(),
        [(1, it.now(), &ending.record)]
    );
}

/// Within a batch, across batches, and when the same start is sent again.
pub async fn a_start_key_makes_one_run(it: Fixture) {
    let first = it.queued();
    let rival = || {
        let mut rival = it.queued();
        rival.run.idempotency_key = first.run.idempotency_key;
        rival
    };
    let receipts =
        it.store.write(&Batch { starts: vec![first.clone(), rival()], ..Batch::default() }).await.unwrap();
    let duplicate = StartReceipt::Duplicate(Box::new(first.run.clone()));
    assert_eq!(receipts.starts, [StartReceipt::Inserted, duplicate.clone()]);
    assert_eq!(it.start(&rival()).await, duplicate);
    assert_eq!(it.start(&first).await, StartReceipt::Inserted);
    assert_eq!(
        it.start(&Start { epochs: Some(Epochs { definitions: 9, policy: 9 }), ..rival() }).await,
        duplicate
    );
}

/// Whichever of the two has moved.
pub async fn a_start_on_stale_epochs_writes_nothing(it: Fixture) {
    let current = it.store.epochs(it.organization).await.unwrap().0;
    for epochs in [Epochs { definitions: 0, ..current }, Epochs { policy: 1, ..current }] {
        let start = Start { epochs: Some(epochs), ..it.queued() };
        assert_eq!(it.start(&start).await, StartReceipt::Stale);
        assert_eq!(it.store.read().await.unwrap().run(start.run.key()).await.unwrap(), None);
    }
    assert_eq!(it.start(&Start { epochs: Some(current), ..it.queued() }).await, StartReceipt::Inserted);
}

/// Even after the policy has changed, and even if it ended the lease.
pub async fn a_commit_sent_again_answers_as_before(it: Fixture) {
    let (run, ended) = (it.held().await, it.held().await);
    let (step, ending) = (
        it.step_with(&run, 0, Effects { children: vec![it.child_of(&run)], ..Effects::default() }),
        it.ending(&ended, 0),
    );
    let commits = [step, it.step(&run, 1), ending];
    let mut answers = Vec::new();
    for commit in &commits {
        answers.push(it.record(commit.clone()).await);
        assert_eq!(it.record(commit.clone()).await, answers[answers.len() - 1]);
    }
    it.set_policy(json!({})).await;
    for (commit, answer) in commits.into_iter().zip(answers) {
        assert_eq!(it.record(commit).await, answer);
    }
    assert_eq!((it.journal(&run).await.len(), it.journal(&ended).await.len()), (2, 1));
    let below = RunFilter { below: Some(run.id), ..RunFilter::default() };
    assert_eq!(it.store.read().await.unwrap().list_runs(it.organization, &below, 9).await.unwrap().len(), 1);
}

/// A holder that sent its insert twice believes in a later time than the stored one.
pub async fn a_runs_clock_starts_once(it: Fixture) {
    let (run, started_at) = (it.held().await, it.now());
    for position in 0..2 {
        let (mut step, claimed) = (it.step(&run, position), run.lifecycle.apply(Transition::Claim, it.now()));
        step.decision = step.decision.map(|decision| Decision { lifecycle: claimed, ..decision });
        it.record(step).await;
        assert_eq!(it.read(&run).await.lifecycle.started_at, Some(started_at));
        it.clock.advance(LEASE);
    }
}

/// A stale policy or a cancel refuses the decision and the hold, and nothing else in the batch.
pub async fn a_refused_decision_keeps_its_record(it: Fixture) {
    let other = it.neighbour("other").await;
    let (stale, cancelled, sound) = (it.held().await, other.held().await, other.held().await);
    it.set_policy(json!({})).await;
    other.cancel(cancelled.key()).await;

    let commits = vec![it.ending(&stale, 0), other.ending(&cancelled, 0), other.step(&sound, 0)];
    let receipt = |decided, live| {
        Receipt::Recorded(Recorded { decided, held: true, live, messages: 0, cost: Money::ZERO })
    };
    let receipts = it.store.write(&Batch { commits, ..Batch::default() }).await.unwrap();
    assert_eq!(receipts.commits, [receipt(false, true), receipt(false, false), receipt(true, true)]);
    for (run, status) in [(&stale, Status::Queued), (&cancelled, Status::Cancelled)] {
        let journal = it.journal(run).await;
        assert!(journal[0].record.is_some() && journal[0].decision.is_none());
        assert_eq!(it.read(run).await.status(), status);
    }
}

/// Though it could read its own writes.
pub async fn a_dropped_transaction_leaves_nothing(it: Fixture) {
    let (start, mut session) = (it.queued(), it.store.begin().await.unwrap());
    session.insert_runs(&[&start], it.now()).await.unwrap();
    assert!(session.insert_event(&it.ping("e", 1)).await.unwrap());
    assert_eq!(session.run(start.run.key()).await.unwrap(), Some(start.run.clone()));
    drop(session);

    let mut session = it.store.read().await.unwrap();
    assert_eq!(session.run_by_key(it.organization, start.run.idempotency_key).await.unwrap(), None);
    let backlog = session.backlog(None).await.unwrap();
    assert_eq!((backlog.next_due, backlog.undelivered), (None, false));
}

/// Each filter works, and a summary follows its run.
pub async fn runs_are_listed_newest_first(it: Fixture) {
    let (parent, ended) = (it.held().await, it.held().await);
    let child = it.child_of(&parent);
    it.record(it.step_with(&parent, 0, Effects { children: vec![child.clone()], ..Effects::default() }))
        .await;
    it.record(it.ending(&ended, 0)).await;
    let [parent, ended, child] = [parent.summary(), it.read(&ended).await.summary(), child.run.summary()];

    let (mut session, all) = (it.store.read().await.unwrap(), RunFilter::default);
    for (filter, limit, expected) in [
        (all(), 9, vec![&child, &ended, &parent]),
        (RunFilter { before: Some(child.id), ..all() }, 1, vec![&ended]),
        (RunFilter { roots: true, ..all() }, 9, vec![&ended, &parent]),
        (RunFilter { live: true, ..all() }, 9, vec![&child, &parent]),
        (RunFilter { status: Some(Status::Failed), ..all() }, 9, vec![&ended]),
        (RunFilter { below: Some(parent.id), ..all() }, 9, vec![&child]),
    ] {
        assert_eq!(
            session.list_runs(it.organization, &filter, limit).await.unwrap().iter().collect::<Vec<_>>(),
            expected
        );
    }
}

/// Nor does any write.
pub async fn no_read_crosses_organizations(it: Fixture) {
    let (run, stranger) = (it.held().await, OrganizationId::from_name("stranger"));
    let (wait, ping) = (it.approval(&run), it.wait_for_ping(&run, 1));
    let effects = Effects {
        waits: vec![wait.clone(), ping.clone()],
        children: vec![it.child_of(&run)],
        ..Effects::default()
    };
    it.record(it.step_with(&run, 0, effects)).await;
    let key = RunKey { organization: stranger, id: run.id };

    assert_eq!(it.commit(Commit { run: key, ..it.step(&run, 1) }).await, Receipt::Fenced);
    assert_eq!(it.cancel(key).await, None);
    assert_eq!(it.store.definitions(stranger, &DefinitionFilter::default()).await.unwrap(), []);
    assert_eq!(it.store.snapshot(stranger, it.frozen.digest).await.unwrap(), None);
    let mut session = it.store.read().await.unwrap();
    assert_eq!(session.run(key).await.unwrap(), None);
    assert_eq!(session.run_by_key(stranger, run.idempotency_key).await.unwrap(), None);
    assert_eq!(session.journal(key, 0).await.unwrap(), []);
    assert_eq!(session.backlog(Some(key)).await.unwrap().next_due, None);
    for filter in [RunFilter::default(), RunFilter { below: Some(run.id), ..RunFilter::default() }] {
        assert_eq!(session.list_runs(stranger, &filter, 9).await.unwrap(), []);
    }
    let inbox = WaitFilter::Inbox { now: it.now(), tree: None, after: None, limit: 9 };
    for filter in [
        WaitFilter::Id(wait.id),
        WaitFilter::Runs(&[run.id]),
        WaitFilter::Topics(&[ping.request.topic().unwrap()]),
        inbox,
    ] {
        assert_eq!(session.waits(stranger, filter).await.unwrap(), []);
    }
}

/// Ten runs at once reserve against a day that has room for three.
pub async fn a_reservation_never_passes_its_budget(it: Fixture) {
    let (amount, day) = (Money::microcents(1_500_001), Account::day_of(it.now()));
    let effects = Effects {
        reserve: Some((amount, Budget { tree: Money::MAX, day: Some(Money::cents(5)) })),
        ..Effects::default()
    };
    let runs = join_all((0..10).map(|_| it.held())).await;
    let answers = join_all(runs.iter().map(|run| it.record(it.step_with(run, 0, effects.clone())))).await;
    let winners: Vec<_> =
        runs.iter().zip(answers).filter(|(_, answer)| answer.decided).map(|(run, _)| run).collect();
    assert_eq!(winners.len(), 3);

    let (run, cost) = (winners[0], Money::microcents(7));
    let settling = Commit { settled: vec![Settlement { day, reserved: amount, cost }], ..it.step(run, 1) };
    it.record(settling.clone()).await;
    it.record(settling).await;
    assert_eq!(it.read(run).await.cost, cost);
    let balances = it
        .store
        .read()
        .await
        .unwrap()
        .balances(it.organization, &[day, Account::Tree(run.id)])
        .await
        .unwrap();
    assert_eq!(
        balances,
        [Balance { spent: cost, reserved: amount + amount }, Balance { spent: cost, reserved: Money::ZERO }]
    );
}
