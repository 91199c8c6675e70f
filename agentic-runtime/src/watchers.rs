//! Who in this process waits for which run to end.

use std::collections::HashMap;

use agentic_core::run::{Run, RunKey};
use parking_lot::Mutex;
use tokio::sync::oneshot;

#[derive(Default)]
struct Watched {
    /// Whether a worker of this process will say when it lets the run go.
    held: bool,
    waiters: Vec<oneshot::Sender<Option<Box<Run>>>>,
}

#[derive(Default)]
pub(crate) struct Watchers(Mutex<HashMap<RunKey, Watched>>);

impl Watchers {
    pub fn hold(&self, run: RunKey) {
        self.0.lock().entry(run).or_default().held = true;
    }

    /// Wakes the run's waiters: with its final row if that is known, or else to read it.
    pub fn release(&self, run: RunKey, ended: Option<Box<Run>>) {
        let watched = self.0.lock().remove(&run).unwrap_or_default();
        let endings = std::iter::repeat_n(ended, watched.waiters.len());
        watched.waiters.into_iter().zip(endings).for_each(|(waiter, ended)| drop(waiter.send(ended)));
    }

    pub fn watch(&self, run: RunKey) -> Watch<'_> {
        let (sender, released) = oneshot::channel();
        let mut all = self.0.lock();
        let watched = all.entry(run).or_default();
        watched.waiters.push(sender);
        Watch { watchers: self, run, held: watched.held, released }
    }
}

pub(crate) struct Watch<'w> {
    watchers: &'w Watchers,
    run: RunKey,
    pub held: bool,
    pub released: oneshot::Receiver<Option<Box<Run>>>,
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.released.close();
        let mut all = self.watchers.0.lock();
        if let Some(watched) = all.get_mut(&self.run) {
            watched.waiters.retain(|waiter| !waiter.is_closed());
            if watched.waiters.is_empty() && !watched.held {
                all.remove(&self.run);
            }
        }
    }
}
