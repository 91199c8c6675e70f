//! What is done to the stores. An index picks from whatever they hold by then.

use agentic_core::Word;
use agentic_core::run::{Lane, Status};
use agentic_core::store::Cleanup;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Debug)]
pub enum Operation {
    Write {
        starts: Vec<NewRun>,
        steps: Vec<Step>,
    },
    Resend,
    Claim {
        limit: usize,
        take_over: bool,
        suspect: bool,
        tree: Option<Index>,
    },
    /// Looks for the runs that the last claim or offer took.
    Reclaim,
    Decide(Index),
    Cancel(Index),
    Emit {
        id: u8,
        n: u64,
    },
    /// Stores an event as a host's transaction does.
    Leave {
        id: u8,
        n: u64,
    },
    Deliver,
    /// Publishes a workflow that waits for any `ping` at all.
    AddShape,
    SetPolicy {
        batch_limit: Option<u32>,
    },
    /// Adds or removes the triggers for pings, approvals and endings.
    Listen(bool),
    TakeChores,
    /// Each ask is a run, the calls that it has in flight and wants, and whether it was woken.
    Throttle {
        callee: &'static str,
        asks: Vec<(Index, u32, u32, bool)>,
    },
    Purge(Index),
    Pass {
        seconds: u64,
    },
    List {
        status: Option<Status>,
        roots: bool,
        tree: Option<Index>,
        from: Option<Index>,
        limit: usize,
    },
}

/// An operation, and how it is sent.
#[derive(Clone, Debug)]
pub struct Sending {
    pub operation: Operation,
    /// Whether it goes through the other `PgStore` than the last one did.
    pub switches: bool,
    pub organization: usize,
    /// The room of its offer.
    pub offer: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct NewRun {
    pub key: u8,
    pub lane: Lane,
    pub current: bool,
    pub birth: Birth,
}

#[derive(Clone, Copy, Debug)]
pub enum Birth {
    Leased,
    Queued,
    Held,
    Denied,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub run: Index,
    /// Whether it has a record, has facts in its decision, makes progress, has read its messages, knows
    /// the policy, and has the right token.
    pub flags: [bool; 6],
    /// The cents that it settles.
    pub settles: Option<u64>,
    pub action: Action,
    pub hold: u8,
}

#[derive(Clone, Debug)]
pub enum Action {
    Nothing,
    Begin,
    End(Option<Cleanup>),
    Ask,
    /// With no `n`, any `ping` will do.
    Await {
        n: Option<u64>,
        cancels: bool,
    },
    Expire,
    Bear(Vec<Birth>),
    Reserve(u64),
    AwaitFunds(u64),
}

fn birth() -> impl Strategy<Value = Birth> {
    prop_oneof![8 => Just(Birth::Leased), 3 => Just(Birth::Queued), 1 => Just(Birth::Held), 2 => Just(Birth::Denied)]
}

fn step() -> impl Strategy<Value = Step> {
    let action = prop_oneof![
        1 => Just(Action::Nothing),
        2 => Just(Action::Begin),
        3 => of(select(&[Cleanup::Waits, Cleanup::Subtree][..])).prop_map(Action::End),
        2 => Just(Action::Ask),
        5 => (proptest::option::weighted(0.85, 0..3u64), weighted(0.2)).prop_map(|(n, cancels)| Action::Await { n, cancels }),
        2 => Just(Action::Expire),
        3 => vec(birth(), 1..3).prop_map(Action::Bear),
        4 => (1..5u64).prop_map(Action::Reserve),
        1 => (3..9u64).prop_map(Action::AwaitFunds),
    ];
    let flags = [0.8, 0.9, 0.8, 0.85, 0.92, 0.95].map(weighted);
    (any::<Index>(), flags, proptest::option::weighted(0.2, 1..4u64), action, 0..10u8)
        .prop_map(|(run, flags, settles, action, hold)| Step { run, flags, settles, action, hold })
}

pub fn sending() -> impl Strategy<Value = Sending> {
    let (index, event) = (any::<Index>, || (0..16u8, 0..3u64));
    let start = (0..16u8, select(Lane::ALL), weighted(0.9), birth())
        .prop_map(|(key, lane, current, birth)| NewRun { key, lane, current, birth });
    let starts = proptest::option::weighted(0.3, vec(start, 1..3)).prop_map(Option::unwrap_or_default);
    let steps = prop_oneof![3 => vec(step(), 1), 1 => vec(step(), 0..5)];
    let operation = prop_oneof![
        26 => (starts, steps).prop_map(|(starts, steps)| Operation::Write { starts, steps }),
        3 => Just(Operation::Resend),
        5 => (1..4usize, weighted(0.8), any::<bool>(), proptest::option::weighted(0.2, index()))
            .prop_map(|(limit, take_over, suspect, tree)| Operation::Claim { limit, take_over, suspect, tree }),
        2 => index().prop_map(Operation::Decide),
        5 => event().prop_map(|(id, n)| Operation::Emit { id, n }),
        2 => prop_oneof![event().prop_map(|(id, n)| Operation::Leave { id, n }), Just(Operation::Deliver)],
        2 => prop_oneof![index().prop_map(Operation::Cancel), Just(Operation::Reclaim), Just(Operation::AddShape)],
        2 => prop_oneof![weighted(0.8).prop_map(Operation::Listen), Just(Operation::TakeChores), index().prop_map(Operation::Purge)],
        4 => (select(&["a.b", "a/b"][..]), vec((index(), 0..2u32, 0..3u32, weighted(0.2)), 0..4))
            .prop_map(|(callee, asks)| Operation::Throttle { callee, asks }),
        1 => of(1..4u32).prop_map(|batch_limit| Operation::SetPolicy { batch_limit }),
        3 => select(&[1, 5, 10, 10, 50, 60, 86_400][..]).prop_map(|seconds| Operation::Pass { seconds }),
        2 => (of(select(Status::ALL)), weighted(0.3), of(index()), of(index()), 1..6usize)
            .prop_map(|(status, roots, tree, from, limit)| Operation::List { status, roots, tree, from, limit }),
    ];
    (operation, weighted(0.3), weighted(0.15), of(1..3usize)).prop_map(
        |(operation, switches, other, offer)| Sending {
            operation,
            switches,
            organization: other.into(),
            offer,
        },
    )
}
