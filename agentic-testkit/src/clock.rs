//! A clock that moves only when told to.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::Duration;

use agentic_core::{Clock, Timestamp};

/// The clock. Its clones show the same time.
#[derive(Clone, Debug)]
pub struct ManualClock(Arc<AtomicI64>);

impl ManualClock {
    /// A clock at noon UTC on 1 January 2030.
    pub fn new() -> Self {
        Self(Arc::new(AtomicI64::new(1_893_499_200_000_000)))
    }

    /// Moves it on.
    pub fn advance(&self, by: Duration) {
        self.advance_to(self.now() + by);
    }

    /// Moves it on to a time, unless it is past that.
    pub fn advance_to(&self, time: Timestamp) {
        self.0.fetch_max(time.micros(), SeqCst);
    }
}

impl Default for ManualClock {
    fn default() -> Self {
        Self::new()
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(self.0.load(SeqCst))
    }
}
