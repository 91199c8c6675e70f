//! What a write means for runs other than its own.

use super::{Lease, Slot};
use crate::LeaseToken;
use crate::run::RunKey;
use crate::wait::Message;

/// A worker's offer to take the parked runs that a write wakes, in that same write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The lease to put on each.
    pub lease: Lease,
    /// The most runs to take.
    pub room: usize,
}

/// A run under a new lease.
#[derive(Clone, Debug, PartialEq)]
pub struct Leased {
    /// Its slot, with that lease.
    pub slot: Slot,
    /// The token of its last holder, whose knowledge of the journal is therefore still whole.
    pub last_token: Option<LeaseToken>,
    /// Whether that holder's lease had expired.
    pub taken_over: bool,
}

/// The runs to which a write gave something to do. All of it is stored, so acting on it only saves time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wakes {
    /// The messages that it sent, each with its number.
    pub messages: Vec<(RunKey, u32, Message)>,
    /// The runs that the [`Offer`] took.
    pub leased: Vec<Leased>,
    /// The runs that have news for the holder of this token.
    pub nudged: Vec<(RunKey, LeaseToken)>,
    /// Whether it left any run or chore due, for some worker to take.
    pub due: bool,
}
