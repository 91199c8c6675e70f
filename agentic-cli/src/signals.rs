//! Stopping on SIGINT or SIGTERM.

use agentic_runtime::Worker;
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::outcome::{Failure, Outcome};
use crate::view;

pub struct Signals([Signal; 2]);

impl Signals {
    pub fn listen() -> Outcome<Self> {
        let listen = |kind| {
            signal(kind).map_err(|error| Failure::failed("io", format!("cannot listen for signals: {error}")))
        };
        Ok(Self([listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?]))
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }

    /// Runs a set-up that a signal may cut short. Dropping it kills any server that it started.
    pub async fn during<T>(&mut self, set_up: impl Future<Output = Outcome<T>>) -> Outcome<T> {
        tokio::select! {
        outcome = set_up => outcome,
        () = self.next() => Err(Failure::failed("interrupted", "stopped by a signal")),
        }
    }

    /// Stops a worker gracefully, unless a second signal comes first.
    pub async fn stop(&mut self, worker: &Worker) -> Outcome<()> {
        view::note("Stopping once the calls in flight have settled. Signal again to kill them.");
        tokio::select! {
            () = worker.shutdown() => Ok(()),
            () = self.next() => Err(Failure::failed("interrupted", "stopped with calls in flight; the next worker takes them over")),
        }
    }
}
