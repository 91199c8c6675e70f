//! The same operations on all three stores, with every answer compared. Memory runs the planners
//! alone, so this is also what holds Postgres's shortcut in SQL to them.

use std::time::Duration;

use agentic_core::run::{Run, Stall, Transition};
use agentic_core::store::plan::Claim;
use agentic_core::store::{Batch, Commit, Decision, Epochs, Hold, Lease, Receipt, SlotFilter};
use agentic_core::wait::{Verdict, Wait};
use agentic_core::{Digest, LeaseToken};
use agentic_testkit::conformance::{Fixture, LEASE};
use agentic_tests::{Backend, Database};

use super::*;

#[derive(Clone, Debug)]
enum Operation {
    Write { starts: Vec<(u8, bool)>, steps: Vec<StepPlan> },
    Resend,
    Claim,
    Approve(prop::sample::Index),
    Cancel(prop::sample::Index),
    ChangePolicy,
    Pass(u64),
}

#[derive(Clone, Debug)]
struct StepPlan {
    run: prop::sample::Index,
    /// Whether it has a record, has a decision, makes progress, has read its messages, and knows the policy.
    flags: [bool; 5],
    action: u8,
    hold: u8,
}

fn operation() -> impl Strategy<Value = Operation> {
    let likely = || prop::bool::weighted(0.85);
    let step =
        (any::<prop::sample::Index>(), [likely(), likely(), likely(), likely(), likely()], 0..12u8, 0..10u8);
    let steps = prop::collection::vec(
        step.prop_map(|(run, flags, action, hold)| StepPlan { run, flags, action, hold }),
        0..3,
    );
    prop_oneof![
        12 => (prop::collection::vec((0..12u8, likely()), 0..2), steps).prop_map(|(starts, steps)| Operation::Write { starts, steps }),
        2 => Just(Operation::Resend),
        3 => Just(Operation::Claim),
        2 => any::<prop::sample::Index>().prop_map(Operation::Approve),
        1 => prop_oneof![any::<prop::sample::Index>().prop_map(Operation::Cancel), Just(Operation::ChangePolicy)],
        1 => (1..15u64).prop_map(Operation::Pass),
    ]
}

/// What a worker would know: each run that it holds, with its token, its position and its messages.
#[derive(Default)]
struct Holder {
    runs: Vec<Run>,
    held: Vec<(Run, LeaseToken, u32, u32)>,
    waits: Vec<Wait>,
    last: Batch,
}

fn commit(it: &Fixture, holder: &mut Holder, plan: &StepPlan, policy_epoch: i64) -> Commit {
    let (run, token, position, messages) = plan.run.get(&holder.held);
    let ([records, decides, progress, has_read, knows_policy], wait) = (plan.flags, it.approval(run));
    let mut commit = match plan.action {
        0 => it.ending(run, *position),
        1 | 2 => it.opening(run, *position, &wait),
        _ => it.step(run, *position),
    };
    holder.waits.extend((1..=2).contains(&plan.action).then_some(wait));
    let claimed = run.lifecycle.apply(Transition::Claim, it.now()).filter(|_| plan.action == 3);
    let decision = commit.decision.take().filter(|_| decides);
    let decision = decision.map(|it| Decision {
        policy_epoch: policy_epoch - i64::from(!knows_policy),
        lifecycle: it.lifecycle.or(claimed),
        ..it
    });
    let hold = match plan.hold {
        _ if plan.action == 0 => Hold::Park { until: Some(it.now()) },
        0 => Hold::Park { until: None },
        1 => Hold::Park { until: Some(it.now() + LEASE) },
        2 => Hold::HandBack { due_at: it.now(), stall: Some(Stall { missing: "x".into(), since: it.now() }) },
        3 | 4 => Hold::Renew(LEASE),
        _ => Hold::Keep,
    };
    Commit {
        token: *token,
        record: commit.record.clone().filter(|_| records),
        messages_read: messages * u32::from(has_read),
        progress,
        decision,
        hold,
        ..commit
    }
}

/// Applies one thing to every store, and answers what all of them answered.
async fn agree<T: PartialEq + std::fmt::Debug>(stores: &[Fixture], apply: impl AsyncFn(&Fixture) -> T) -> T {
    let expected = apply(&stores[0]).await;
    for store in &stores[1..] {
        assert_eq!(apply(store).await, expected);
    }
    expected
}

async fn write(stores: &[Fixture], holder: &mut Holder) {
    let batch = &holder.last;
    let (starts, commits) =
        agree(stores, async |it| it.store.write(batch).await.map(|it| (it.starts, it.commits)).unwrap())
            .await;
    for (start, _) in batch
        .starts
        .iter()
        .zip(starts)
        .filter(|(_, receipt)| *receipt == agentic_core::store::StartReceipt::Inserted)
    {
        if !holder.runs.contains(&start.run) {
            holder.runs.push(start.run.clone());
            holder.held.extend(start.lease.map(|lease| (start.run.clone(), lease.token, 0, 0)));
        }
    }
    for (commit, receipt) in batch.commits.iter().zip(commits) {
        holder.held.retain_mut(|(run, token, position, messages)| match receipt {
            _ if (run.key(), *token) != (commit.run, commit.token) => true,
            Receipt::Recorded(it) if it.held => {
                (*position, *messages) = (commit.position + 1, it.messages);
                true
            }
            _ => false,
        });
    }
}

async fn check(operations: Vec<Operation>) {
    let databases = [
        Database::new(Backend::Memory).await,
        Database::new(Backend::Sqlite).await,
        Database::new(Backend::Postgres).await,
    ];
    let it = Fixture::new(databases[0].store.clone(), databases[0].clock.clone()).await;
    let mut stores = vec![it.clone()];
    for database in &databases[1..] {
        let mut twin = it.clone();
        (twin.store, twin.clock) = (database.store.clone(), database.clock.clone());
        twin.change(agentic_core::store::Change {
            put: it.store.definitions(it.organization, &Default::default()).await.unwrap(),
            ..Default::default()
        })
        .await;
        twin.store.put_snapshots(it.organization, std::slice::from_ref(&it.frozen)).await.unwrap();
        stores.push(twin);
    }
    let mut holder = Holder::default();
    for operation in operations {
        let epochs = agree(&stores, async |it| it.store.epochs(it.organization).await.unwrap().0).await;
        match operation {
            Operation::Write { starts, mut steps } => {
                let start = |(key, fresh): (u8, bool)| {
                    let mut start = it.queued();
                    start.lease =
                        (key % 3 > 0).then_some(Lease { token: LeaseToken(start.run.id.0), duration: LEASE });
                    (start.run.idempotency_key, start.run.due_at) =
                        (Digest::of([key]), start.run.due_at.filter(|_| start.lease.is_none()));
                    start.epochs = Some(if fresh { epochs } else { Epochs::default() });
                    start
                };
                steps.retain(|_| !holder.held.is_empty());
                let mut commits: Vec<_> =
                    steps.iter().map(|plan| commit(&it, &mut holder, plan, epochs.policy)).collect();
                commits.dedup_by_key(|commit| commit.run);
                holder.last = Batch { starts: starts.into_iter().map(start).collect(), commits, offer: None };
                write(&stores, &mut holder).await;
            }
            Operation::Resend => write(&stores, &mut holder).await,
            Operation::Claim => {
                let claim = Claim { limit: 2, ..it.request(0) };
                for taken in agree(&stores, async |it| it.claim(claim).await).await {
                    let run = it.store.read().await.unwrap().run(taken.slot.key).await.unwrap().unwrap();
                    let position = it.journal(&run).await.last().map_or(0, |it| it.position + 1);
                    holder.held.push((run, claim.lease.token, position, taken.slot.messages));
                }
            }
            Operation::Approve(which) if !holder.waits.is_empty() => {
                let wait = which.get(&holder.waits);
                let _ = agree(&stores, async |it| it.decide(wait, Verdict::Approved).await).await;
            }
            Operation::Cancel(which) if !holder.runs.is_empty() => {
                drop(agree(&stores, async |it| it.cancel(which.get(&holder.runs).key()).await).await)
            }
            Operation::ChangePolicy => agree(&stores, async |it| it.set_policy(json!({})).await).await,
            Operation::Pass(seconds) => {
                stores.iter().for_each(|it| it.clock.advance(Duration::from_secs(seconds)))
            }
            Operation::Approve(_) | Operation::Cancel(_) => {}
        }
        let keys: Vec<_> = holder.runs.iter().map(Run::key).collect();
        agree(&stores, async |it| {
            let mut session = it.store.begin().await.unwrap();
            let journals = session.journals(&Vec::from_iter(keys.iter().map(|&key| (key, 0)))).await.unwrap();
            (session.lock_slots(SlotFilter::Keys(&keys)).await.unwrap(), journals)
        })
        .await;
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_stores_agree_on_every_answer_and_every_row(operations in prop::collection::vec(operation(), 30..70)) {
        block_on(check(operations));
    }
}
