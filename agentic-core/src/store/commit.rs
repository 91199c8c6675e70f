//! The writes that advance runs: starts and commits, and their answers.

use std::time::Duration;

use super::{Epochs, Offer, Wakes};
use crate::funds::{Budget, Settlement};
use crate::journal::Facts;
use crate::policy::Ruling;
use crate::run::{Lifecycle, Run, RunKey, Stall};
use crate::usage::Spend;
use crate::wait::Wait;
use crate::{LeaseToken, Money, RunId, Timestamp, WaitId};

/// A worker's hold on runs, timed by the store's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    /// The fence. Each claim has a new one.
    pub token: LeaseToken,
    /// How long it lasts unless it is renewed.
    pub duration: Duration,
}

/// A new run. Its admission is already decided, and is part of the row.
#[derive(Clone, Debug)]
pub struct Start {
    /// The row. The store sets `created_at`, and `started_at` if there is one, to its own time.
    pub run: Run,
    /// The epochs under which a root was frozen and admitted.
    pub epochs: Option<Epochs>,
    /// The starter's lease, if it takes the run at once.
    pub lease: Option<Lease>,
    /// The run's first decision, which becomes entry zero.
    pub decision: Option<Facts>,
    /// The approval that holds it.
    pub approval: Option<Wait>,
}

/// The answer to a [`Start`].
#[derive(Clone, Debug, PartialEq)]
pub enum StartReceipt {
    /// The run exists, by this write or by an earlier sending of it.
    Inserted,
    /// This other run has the start key. It is looked up before the epochs are.
    Duplicate(Box<Run>),
    /// An epoch has moved, and nothing was written.
    Stale,
    /// An open transaction is starting a run with this key. Ask again.
    Busy,
}

/// One step of a run by the holder of its lease.
///
/// It has two halves. The record is what has already happened, and needs only the lease. The
/// decision is what is about to happen, and also needs a live run with no unread `cancel_on` event,
/// the current policy and room in the budget. So one write settles a call and begins the next, a revoked tool is never begun, and
/// an effect that settles under a cancel is still on record.
#[derive(Clone, Debug)]
pub struct Commit {
    /// The run.
    pub run: RunKey,
    /// The runs above it, from the root down.
    pub ancestors: Vec<RunId>,
    /// The holder's fence.
    pub token: LeaseToken,
    /// The next free position in the journal. A commit that stores no fact does not use it.
    pub position: u32,
    /// When the machine took the step.
    pub at: Timestamp,
    /// Calls that settled, and messages that were read.
    pub record: Option<Facts>,
    /// The reservations that those calls held.
    pub settled: Vec<Settlement>,
    /// What they used.
    pub spends: Vec<Spend>,
    /// How many messages the run has read in all.
    pub messages_read: u32,
    /// Whether the run got further, which resets its count of takeovers.
    pub progress: bool,
    /// What happens next.
    pub decision: Option<Decision>,
    /// What becomes of the lease, unless the decision is refused.
    pub hold: Hold,
}

/// The half of a commit that can be refused.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The epoch of the policy under which it was made.
    pub policy_epoch: i64,
    /// Calls begun, cases taken and the like.
    pub facts: Option<Facts>,
    /// The run's new status, if the transition table moved it.
    pub lifecycle: Option<Lifecycle>,
    /// What it implies for other rows.
    pub effects: Effects,
}

/// What a decision writes outside its run's own row and journal.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Runs to create.
    pub children: Vec<Start>,
    /// Waits to open.
    pub waits: Vec<Wait>,
    /// Waits to close as expired, if they are still open and the store's clock agrees.
    pub expire: Vec<WaitId>,
    /// The worst-case cost of the calls that it begins, and the limits that this must fit.
    pub reserve: Option<(Money, Budget)>,
    /// Lines for the decision log.
    pub rulings: Vec<Ruling>,
    /// What the run leaves outstanding as it ends, which must be cancelled.
    pub cleanup: Option<Cleanup>,
}

/// What an ending leaves outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleanup {
    /// Waits of its own. Closing them reads nothing else of its tree.
    Waits,
    /// Children, and perhaps waits too.
    Subtree,
}

impl Effects {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        let Self { children, waits, expire, reserve, rulings, cleanup } = self;
        children.is_empty()
            && waits.is_empty()
            && expire.is_empty()
            && reserve.is_none()
            && rulings.is_empty()
            && cleanup.is_none()
    }
}

/// What a commit does with its lease.
#[derive(Clone, Debug, PartialEq)]
pub enum Hold {
    /// Nothing.
    Keep,
    /// It lasts this long from now.
    Renew(Duration),
    /// It ends, unless the run is live and has a message that it has not read.
    Park {
        /// When the run is next due, if no message comes first.
        until: Option<Timestamp>,
    },
    /// It ends, with work left to do.
    HandBack {
        /// When another worker should take the run.
        due_at: Timestamp,
        /// What this worker lacked, if that is why it lets go.
        stall: Option<Stall>,
    },
}

impl Commit {
    /// The top of the run's tree.
    pub fn root(&self) -> RunId {
        self.ancestors.first().copied().unwrap_or(self.run.id)
    }

    /// Whether its decision ends the run.
    pub fn ends(&self) -> bool {
        self.decision
            .as_ref()
            .and_then(|it| it.lifecycle.as_ref())
            .is_some_and(|it| !it.state.status().is_live())
    }

    /// The size of its facts.
    pub fn bytes(&self) -> usize {
        let decision = self.decision.as_ref().and_then(|it| it.facts.as_ref());
        self.record.iter().chain(decision).map(|facts| facts.0.len()).sum()
    }

    /// Whether it touches nothing but its run's own row and journal, and waits for no other run's write.
    pub fn is_plain(&self) -> bool {
        self.settled.is_empty()
            && self.decision.as_ref().is_none_or(|decision| decision.effects.is_empty())
            && if self.ends() { self.ancestors.is_empty() } else { !matches!(self.hold, Hold::Park { .. }) }
    }
}

/// The answer to a [`Commit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receipt {
    /// Another worker has claimed the run, or there is no such run. Nothing was written.
    Fenced,
    /// The record is stored.
    Recorded(Recorded),
}

/// What became of a commit whose record is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    /// Whether the decision applied too, or there was none.
    pub decided: bool,
    /// Whether the sender still has the lease.
    pub held: bool,
    /// Whether the run is live now.
    pub live: bool,
    /// How many messages the run has been sent.
    pub messages: u32,
    /// See [`Run::cost`].
    pub cost: Money,
}

/// Writes that share one transaction. No run is in it twice.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// New roots. Of two with one start key, one wins.
    pub starts: Vec<Start>,
    /// Steps.
    pub commits: Vec<Commit>,
    /// Who takes the runs that they wake.
    pub offer: Option<Offer>,
}

/// The answers to a [`Batch`], in its order.
#[derive(Clone, Debug, PartialEq)]
pub struct Receipts {
    /// One for each start.
    pub starts: Vec<StartReceipt>,
    /// One for each commit.
    pub commits: Vec<Receipt>,
    /// What the commits gave other runs to do.
    pub wakes: Wakes,
    /// The store's time.
    pub now: Timestamp,
}
