//! Applying a batch of starts and commits.

use std::collections::BTreeSet;

use super::ledger::{Ledger, lock};
use super::{cancel, deliver_events, money, start};
use crate::journal::Entry;
use crate::run::{Cancellation, Lifecycle, RunKey};
use crate::store::{
    Batch, Cleanup, Commit, Decision, Effects, Hold, Lock, Receipt, Receipts, Recorded, RunStore, Slot,
    Start, StoreError,
};
use crate::wait::{Request, Verdict};
use crate::{ActorKind, Identity};

/// Applies a batch in one transaction. Sending it again changes nothing more.
pub async fn write(store: &(impl RunStore + ?Sized), batch: &Batch) -> Result<Receipts, StoreError> {
    let commits = &batch.commits;
    if commits.iter().filter_map(effects).any(|effects| !effects.expire.is_empty()) {
        // An event that a host's transaction stored in time must reach its wait before that expires.
        deliver_events(store).await?;
    }
    let mut session = store.begin().await?;
    lock(&mut *session, commits.iter().flat_map(locks).collect()).await?;

    let mut runs: BTreeSet<_> = commits.iter().flat_map(runs_touched).collect();
    let mut descendants = vec![Vec::new(); commits.len()];
    for (commit, below) in commits.iter().zip(&mut descendants).filter(|(commit, _)| cleans_up(commit)) {
        *below = cancel::live_descendants(&mut *session, commit.run, commit.root()).await?;
        runs.extend(&*below);
    }
    let waiters = money::waiters_to_wake(&mut *session, commits).await?;
    runs.extend(waiters.iter().map(|wait| wait.run()));

    let mut ledger = Ledger::open(&mut *session, runs).await?;
    ledger.load_tenants(commits.iter().map(|commit| commit.run.organization).collect()).await?;
    let taken =
        ledger.session.journals(&Vec::from_iter(commits.iter().map(|it| (it.run, it.position)))).await?;
    ledger.load_balances(commits).await?;
    waiters.into_iter().for_each(|wait| ledger.close(wait, Verdict::FundsMoved));

    // Endings that cancel go first, from the top down, so nothing below them adds a child unseen.
    // The rest go from the bottom up, so a parent does not park just before its child's ending.
    let mut order = Vec::from_iter(0..commits.len());
    order.sort_by_key(|&at| match commits[at].ancestors.len() {
        depth if cleans_up(&commits[at]) => depth,
        depth => usize::MAX - depth,
    });
    let (mut decided, mut children) = (vec![None; commits.len()], Vec::new());
    for at in order {
        let commit = &commits[at];
        let policy_epoch = ledger.tenants[&commit.run.organization].epochs.policy;
        let taken = taken[at].first().filter(|entry| entry.position == commit.position);
        decided[at] = ledger.apply(commit, policy_epoch, taken, &descendants[at], &mut children).await?;
    }
    ledger.wake_new_waiters().await?;
    let receipt = |(commit, decided): (&Commit, Option<bool>)| match decided.zip(ledger.slot(commit.run)) {
        Some((decided, slot)) => Receipt::Recorded(Recorded {
            decided,
            held: slot.leased_until.is_some(),
            live: slot.is_live(),
            messages: slot.messages,
            cost: slot.cost_cents,
        }),
        None => Receipt::Fenced,
    };
    let commits = commits.iter().zip(decided).map(receipt).collect();

    let queued = children.iter().any(|child| child.lease.is_none());
    let (now, new): (_, Vec<_>) = (ledger.now, batch.starts.iter().chain(children).collect());
    let insertions = ledger.insert(&new).await?;
    let mut wakes = ledger.save(batch.offer).await?;
    wakes.due |= queued;
    let starts = start::start_receipts(&mut *session, &new[..batch.starts.len()], &insertions).await?;
    session.commit().await?;
    Ok(Receipts { starts, commits, wakes, now })
}

fn effects(commit: &Commit) -> Option<&Effects> {
    commit.decision.as_ref().map(|decision| &decision.effects)
}

fn cleans_up(commit: &Commit) -> bool {
    effects(commit).is_some_and(|effects| effects.cleanup == Some(Cleanup::Subtree))
}

fn locks(commit: &Commit) -> Vec<Lock> {
    let (organization, mut locks) = (commit.run.organization, Vec::new());
    let waits = effects(commit).into_iter().flat_map(|effects| &effects.waits);
    locks.extend(waits.filter_map(|wait| match &wait.request {
        Request::Event { event_type, .. } => {
            Some(Lock::EventType { organization, event_type: event_type.clone(), shared: true })
        }
        Request::Funds { .. } => Some(Lock::Money(organization)),
        _ => None,
    }));
    if !commit.settled.is_empty() || effects(commit).is_some_and(|effects| effects.reserve.is_some()) {
        locks.push(Lock::Money(organization));
    }
    if cleans_up(commit) || effects(commit).is_some_and(|effects| !effects.children.is_empty()) {
        locks.push(Lock::Tree(commit.root()));
    }
    locks
}

/// The run, the parent that its ending wakes, and the ancestors that its costs add to.
fn runs_touched(commit: &Commit) -> impl Iterator<Item = RunKey> {
    let above = if commit.settled.is_empty() { usize::from(commit.ends()) } else { usize::MAX };
    commit.ancestors.iter().rev().take(above).map(|&id| commit.run.sibling(id)).chain([commit.run])
}

impl Ledger<'_> {
    /// Applies one commit, and answers whether its decision applied, unless it is fenced. `taken`
    /// is the entry already at its position: under the same token, that is an earlier sending.
    async fn apply<'c>(
        &mut self,
        commit: &'c Commit,
        policy_epoch: i64,
        taken: Option<&Entry>,
        descendants: &[RunKey],
        children: &mut Vec<&'c Start>,
    ) -> Result<Option<bool>, StoreError> {
        let Some(slot) = self.slot(commit.run).filter(|slot| slot.lease_token == Some(commit.token)) else {
            return Ok(None);
        };
        if slot.leased_until.is_none() {
            // Only this commit can have ended the lease, since its holder sends nothing after that.
            return Ok(Some(true));
        }
        let facts = commit.decision.as_ref().and_then(|decision| decision.facts.as_ref());
        let informed = slot.is_live() && (commit.messages_read >= slot.must_read || commit.ends());
        let mut allowed =
            commit.decision.as_ref().is_none_or(|it| informed && it.policy_epoch == policy_epoch);
        if let Some(entry) = taken {
            return Ok(Some(if facts.is_some() { entry.decision.is_some() } else { allowed }));
        }

        // The receipt tells the holder its news, so the run needs no nudge.
        let had_news = slot.due_at.take().is_some();
        if commit.progress {
            (slot.takeovers, slot.stall) = (0, None);
        }
        self.settle(commit).await?;
        self.writes.spends.extend(commit.spends.iter().map(|spend| (commit.run, spend.clone())));
        if let Some(decision) = commit.decision.as_ref().filter(|_| allowed) {
            allowed = self.reserve(commit, &decision.effects).await?;
            if allowed {
                self.enact(commit.run, decision, descendants).await?;
                children.extend(&decision.effects.children);
            }
        }
        if allowed {
            self.hold(commit, had_news);
        }
        let (record, decision) = (commit.record.clone(), facts.filter(|_| allowed).cloned());
        if record.is_some() || decision.is_some() {
            self.writes
                .entries
                .push((commit.run, Entry { position: commit.position, at: commit.at, record, decision }));
        }
        Ok(Some(allowed))
    }

    async fn enact(
        &mut self,
        run: RunKey,
        decision: &Decision,
        descendants: &[RunKey],
    ) -> Result<(), StoreError> {
        let Effects { children, waits, expire, rulings, cleanup, .. } = &decision.effects;
        if let (Some(lifecycle), Some(slot)) = (&decision.lifecycle, self.slot(run)) {
            // A holder whose insert was sent twice has the time of the second sending.
            let started_at = slot.lifecycle.started_at.or(lifecycle.started_at);
            slot.lifecycle = Lifecycle { started_at, ..lifecycle.clone() };
            if let Some(ended) = Some(slot.clone()).filter(|slot| !slot.is_live()) {
                self.report_ending(&ended);
            }
        }
        self.writes.rulings.extend_from_slice(rulings);
        for denied in children.iter().filter(|child| !child.run.status().is_live()) {
            self.report_ending(&Slot::new(&denied.run));
        }
        for wait in waits {
            self.writes.waits.insert(wait.id, wait.clone());
            if let Some(event) = self.early_event(run, &wait.request).await? {
                self.close(wait.clone(), Verdict::Event(event));
            }
        }
        for &id in expire {
            let wait = self.session.wait(run.organization, id).await?;
            if let Some(wait) = wait.filter(|wait| wait.closed.is_none() && wait.expires_at <= self.now) {
                self.close(wait, Verdict::Expired);
            }
        }
        if cleanup.is_some() {
            let by = Identity { kind: ActorKind::Machine, id: run.id.to_string() };
            self.cancel_below(run, descendants, &Cancellation { by, reason: "a run above it ended".into() })
                .await?;
        }
        Ok(())
    }

    fn hold(&mut self, commit: &Commit, had_news: bool) {
        let now = self.now;
        let Some(slot) = self.slot(commit.run) else { return };
        let live = slot.is_live();
        let (due_at, stall) = match &commit.hold {
            Hold::Keep => return,
            Hold::Renew(duration) => return slot.leased_until = Some(now + *duration),
            Hold::Park { .. } if live && slot.messages > commit.messages_read => return,
            Hold::Park { until } => (until.filter(|_| live), None),
            // A run that was cancelled under a holder who never took it up may still have calls to settle.
            Hold::HandBack { due_at, stall } => ((live || had_news).then_some(*due_at), stall.clone()),
        };
        (slot.leased_until, slot.due_at, slot.stall) = (None, due_at, stall.filter(|_| live));
    }
}
