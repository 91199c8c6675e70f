//! Requests that go to the store together. There is no timer: an idle process sends at once, and a
//! busy one sends whatever queued while the last group was out.

use std::collections::VecDeque;

use parking_lot::Mutex;

pub(crate) struct Queue<T>(Mutex<(VecDeque<T>, usize)>);

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Queue<T> {
    /// Queues a request. Answers whether the caller must start another task, of at most `senders`, to drain it.
    pub fn push(&self, request: T, senders: usize) -> bool {
        let (requests, sending) = &mut *self.0.lock();
        requests.push_back(request);
        let short = *sending < senders;
        *sending += usize::from(short);
        short
    }

    /// The next group, for as long as `fits` says. If there is none, the task that asked is over.
    pub async fn take(&self, mut fits: impl FnMut(&T) -> bool) -> Option<Vec<T>> {
        // Those whom the last group answered get their turn first, and so share the next one.
        tokio::task::yield_now().await;
        let (requests, sending) = &mut *self.0.lock();
        let count = requests.iter().take_while(|request| fits(request)).count();
        *sending -= usize::from(count == 0);
        (count > 0).then(|| requests.drain(..count).collect())
    }
}
