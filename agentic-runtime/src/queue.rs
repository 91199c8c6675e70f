//! Requests that go to the store together. There is no timer: an idle process sends at once, and a
//! busy one sends whatever queued while the last group was out.
//!
//! Two groups at once cost two flushes of the database's log, which wait for each other. So a
//! second goes out only when there is more than one can hold, or the first is slow.

use std::{collections::VecDeque, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

const SLOW: Duration = Duration::from_millis(10);
/// A group stops gathering after this many turns of the scheduler bring nothing, or after this long.
const QUIET_TURNS: usize = 32;
const GATHERING: Duration = Duration::from_millis(1);

pub(crate) struct Queue<T> {
    /// The weight of a full group.
    full: usize,
    most_senders: usize,
    state: Mutex<State<T>>,
}

struct State<T> {
    requests: VecDeque<(T, usize)>,
    weight: usize,
    senders: usize,
    last_sent: Instant,
}

impl<T> Queue<T> {
    pub fn new(full: usize, most_senders: usize) -> Self {
        let state = State { requests: VecDeque::new(), weight: 0, senders: 0, last_sent: Instant::now() };
        Self { full, most_senders, state: Mutex::new(state) }
    }

    /// Queues a request. Answers whether the caller must start another task that calls [`take`](Self::take).
    pub fn push(&self, request: T, weight: usize) -> bool {
        let state = &mut *self.state.lock();
        state.requests.push_back((request, weight));
        state.weight += weight;
        let short = state.senders == 0
            || (state.senders < self.most_senders
                && (state.weight > self.full || state.last_sent.elapsed() > SLOW));
        if short {
            (state.senders, state.last_sent) = (state.senders + 1, Instant::now());
        }
        short
    }

    /// The next group, given how many the last one answered. If there is none, the task that asked is over.
    pub async fn take(&self, answered: usize) -> Option<Vec<T>> {
        self.gather(answered).await;
        let (state, mut room) = (&mut *self.state.lock(), self.full);
        let fits = |(_, weight): &&(T, usize)| {
            let fits = room > 0;
            room = room.saturating_sub(*weight);
            fits
        };
        let count = state.requests.iter().take_while(fits).count();
        state.senders -= usize::from(count == 0);
        state.last_sent = Instant::now();
        let group = state.requests.drain(..count).map(|(request, weight)| {
            state.weight -= weight;
            request
        });
        Some(Vec::from_iter(group)).filter(|group| !group.is_empty())
    }

    /// Lets those whom the last group answered have their turn, so that they share the next one.
    async fn gather(&self, answered: usize) {
        let (mut seen, mut quiet, began) = (0, 0, Instant::now());
        loop {
            tokio::task::yield_now().await;
            let (queued, weight) = {
                let state = self.state.lock();
                (state.requests.len(), state.weight)
            };
            (seen, quiet) = (queued, if queued == seen { quiet + 1 } else { 0 });
            if queued >= answered
                || weight >= self.full
                || quiet == QUIET_TURNS
                || began.elapsed() > GATHERING
            {
                return;
            }
        }
    }
}
