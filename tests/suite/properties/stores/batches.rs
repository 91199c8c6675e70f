//! The batches that a worker could send, given the rows as they are.

use std::collections::HashSet;

use agentic_core::event::Shape;
use agentic_core::funds::{Account, Budget, Settlement};
use agentic_core::journal::Facts;
use agentic_core::policy::Ruling;
use agentic_core::run::{RunError, Stall, Transition, Waiting, WaitingOn};
use agentic_core::store::{Batch, Commit, Decision, Effects, Epochs, Hold, Lease, Start};
use agentic_core::wait::{Request, Wait};
use agentic_core::{Digest, LeaseToken, Money, WaitId};
use agentic_testkit::conformance::{Fixture, LEASE};
use serde_json::json;
use uuid::Uuid;

use super::operations::{Action, Birth, NewRun, Step};
use super::rows::Rows;

const BUDGET: Budget = Budget { tree: Money::cents(8), day: Some(Money::cents(14)) };

pub fn any_ping() -> Shape {
    Shape { event_type: "ping".into(), keys: Vec::new() }
}

/// Each organization, with its epochs.
pub type Tenants<'a> = [(&'a Fixture, Epochs); 2];

pub fn batch(tenants: Tenants, starter: usize, rows: &Rows, starts: &[NewRun], steps: &[Step]) -> Batch {
    let (it, epochs) = tenants[starter];
    let start = |&NewRun { key, lane, current, birth }: &NewRun| {
        let mut start = born(it, it.queued(), birth);
        (start.run.idempotency_key, start.run.lane) = (Digest::of([key]), lane);
        Start { epochs: Some(if current { epochs } else { Epochs::default() }), ..start }
    };
    let held = Vec::from_iter((0..rows.slots.len()).filter(|&at| rows.slots[at].leased_until.is_some()));
    let mut taken = HashSet::new();
    let steps = steps.iter().filter(|step| !held.is_empty() && taken.insert(*step.run.get(&held)));
    let commits = steps.map(|step| commit(tenants, rows, *step.run.get(&held), step)).collect();
    Batch { starts: starts.iter().map(start).collect(), commits, offer: None }
}

fn born(it: &Fixture, mut start: Start, birth: Birth) -> Start {
    let (run, facts) = (&mut start.run, Some(Facts("[]".into())));
    let transition = match birth {
        Birth::Queued => return start,
        Birth::Leased => {
            (start.lease, start.decision) =
                (Some(Lease { token: LeaseToken(run.id.0), duration: LEASE }), facts);
            Transition::Claim
        }
        Birth::Held => {
            let Wait { id, expires_at, .. } = *start.approval.insert(it.approval(run));
            Transition::MarkWaiting(Waiting { on: WaitingOn::Approval, ref_id: Some(id), expires_at })
        }
        Birth::Denied => Transition::Fail(RunError::business("policy_denied", "no")),
    };
    run.lifecycle = run.lifecycle.apply(transition, it.now()).unwrap();
    run.due_at = start.approval.as_ref().map(|wait| wait.expires_at);
    start
}

fn commit(tenants: Tenants, rows: &Rows, at: usize, step: &Step) -> Commit {
    let (run, slot) = (&rows.runs[at], &rows.slots[at]);
    let (it, epochs) = tenants.into_iter().find(|(it, _)| it.organization == run.organization_id).unwrap();
    let ([records, journals, progress, has_read, knows_policy, holds], now) = (step.flags, it.now());
    let (mut effects, mut transition) = (Effects::default(), None);
    match &step.action {
        Action::Nothing => {}
        Action::Begin => transition = Some(Transition::Claim),
        Action::End(cleanup) => {
            (transition, effects.cleanup) =
                (Some(Transition::Fail(RunError::business("no", "a\0b"))), *cleanup)
        }
        Action::Ask => {
            effects.waits.push(it.approval(run));
            effects.rulings.push(Ruling {
                id: Uuid::now_v7(),
                organization_id: it.organization,
                run_id: Some(run.id),
                action: "a.b".into(),
                judgement: run.admission.clone(),
                at: now,
            });
        }
        Action::Await { n, cancels } => {
            let mut wait = it.wait_for_ping(run, n.unwrap_or(0));
            if let (None, Request::Event { topic, .. }) = (n, &mut wait.request) {
                *topic = any_ping().topic(&json!({})).unwrap();
            }
            wait.node.take_if(|_| *cancels);
            effects.waits.push(wait);
        }
        Action::Expire => {
            effects.expire.extend(rows.waits.iter().filter(|it| it.run_id == run.id).map(|it| it.id))
        }
        Action::Bear(births) => {
            effects.children.extend(births.iter().map(|&birth| born(it, it.child_of(run), birth)))
        }
        Action::Reserve(cents) => effects.reserve = Some((Money::cents(*cents), BUDGET)),
        Action::AwaitFunds(cents) => {
            let request = Request::Funds { amount: Money::cents(*cents), budget: BUDGET };
            effects.waits.push(Wait { id: WaitId(run.id.0), request, ..it.approval(run) });
        }
    }
    let hold = match step.hold {
        0 => Hold::Park { until: None },
        1 | 2 => Hold::Park { until: Some(now + LEASE) },
        _ if step.hold > 4 && matches!(step.action, Action::End(_)) => Hold::Park { until: None },
        3 => {
            Hold::HandBack { due_at: now, stall: progress.then(|| Stall { missing: "x".into(), since: now }) }
        }
        4 | 5 => Hold::Renew(LEASE),
        _ => Hold::Keep,
    };
    let whole = it.step(run, rows.journals[at].len() as u32);
    // Only the journal shows that a commit was sent before, so whatever must not happen twice has facts.
    let bare =
        !journals && effects.children.is_empty() && effects.rulings.is_empty() && effects.reserve.is_none();
    let settlement = |cents| Settlement {
        day: Account::day_of(now),
        reserved: Money::cents(cents),
        cost: Money::microcents(cents * 333_333),
    };
    let decision =
        whole.decision.clone().filter(|_| !matches!(step.action, Action::Nothing)).map(|it| Decision {
            policy_epoch: epochs.policy - i64::from(!knows_policy),
            facts: it.facts.filter(|_| !bare),
            lifecycle: transition.and_then(|it| run.lifecycle.apply(it, now)),
            effects,
        });
    Commit {
        token: slot.lease_token.filter(|_| holds).unwrap_or(LeaseToken(Uuid::nil())),
        record: whole.record.clone().filter(|_| records),
        settled: step.settles.filter(|_| records).map(settlement).into_iter().collect(),
        messages_read: slot.messages * u32::from(has_read),
        progress,
        decision,
        hold,
        ..whole
    }
}
