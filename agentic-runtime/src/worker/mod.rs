//! The worker: it leases runs, advances each until it parks, and makes the calls that they begin.

mod chores;
mod dispatch;
mod driver;
mod folded;
mod idle;
mod newborn;
mod outbox;
mod parked;
mod place;
mod poll;
mod spare;
mod stall;
mod take_up;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use agentic_core::run::RunKey;
use agentic_core::store::{LaneKey, StoreError};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use dispatch::{Dispatch, Next, Ticket};
pub(crate) use spare::Spare;

use crate::{Runtime, Shared};

/// Advances runs. Any number may share a store, in any number of processes.
#[derive(Clone)]
pub struct Worker(Arc<Crew>);

pub(crate) struct Crew {
    shared: Arc<Shared>,
    /// The only tree that it works on.
    tree: Option<RunKey>,
    /// Whether it takes only the runs that a scheduler names.
    dispatched: bool,
    slots: Arc<Semaphore>,
    /// More slots, for lanes that hold few runs while other lanes hold all the rest.
    overflow: Arc<Semaphore>,
    /// Its one place for a run that may be what kills workers.
    suspect: Arc<Semaphore>,
    /// How to reach the driver of each run that it holds.
    held: Mutex<HashMap<RunKey, Arc<place::Mailbox>>>,
    parked: parked::Parked,
    /// Whether due runs wait for a slot, so that a new start must queue behind them.
    behind: AtomicBool,
    /// Whether somebody waits for it to have nothing to do.
    awaited: AtomicBool,
    /// What it has handed runs back for lack of.
    lacks: Mutex<BTreeSet<String>>,
    last_turn: Mutex<(Option<Instant>, Option<LaneKey>)>,
    drivers: TaskTracker,
    stopping: CancellationToken,
}

impl Runtime {
    /// Starts a worker in the background. It runs until [`Worker::shutdown`], and takes this
    /// process's own starts, and the runs that it wakes, in the very write that makes them due.
    pub fn spawn_worker(&self) -> Worker {
        self.spawn(self.worker())
    }

    fn spawn(&self, worker: Worker) -> Worker {
        *self.0.worker.lock() = Arc::downgrade(&worker.0);
        worker.0.drivers.spawn(worker.0.clone().work(None));
        if let Some(retention) = self.0.settings.retention {
            let sweeping = self.0.clone().keep_sweeping(retention);
            worker.0.drivers.spawn(worker.0.stopping.clone().run_until_cancelled_owned(sweeping));
        }
        worker
    }

    /// A worker that does nothing until it is told to.
    pub fn worker(&self) -> Worker {
        self.new_worker(None, false)
    }

    /// The same, but it touches only the tree with this root.
    pub fn worker_for(&self, root: RunKey) -> Worker {
        self.new_worker(Some(root), false)
    }

    fn new_worker(&self, tree: Option<RunKey>, dispatched: bool) -> Worker {
        let (slots, suspect) = (Arc::new(Semaphore::new(self.0.settings.slots)), Arc::new(Semaphore::new(1)));
        let (held, parked, behind, awaited, lacks, last_turn, drivers, stopping) = Default::default();
        Worker(Arc::new(Crew {
            shared: self.0.clone(),
            tree,
            dispatched,
            slots,
            overflow: Arc::new(Semaphore::new(self.0.settings.slots / 8)),
            suspect,
            held,
            parked,
            behind,
            awaited,
            lacks,
            last_turn,
            drivers,
            stopping,
        }))
    }
}

impl Worker {
    /// Fires every trigger that is due, and advances every run that is due, and every run that this makes due, until each ends or parks.
    /// It waits for no timer and no other worker.
    pub async fn advance_due(&self) -> Result<(), StoreError> {
        self.0.advance_due().await
    }

    /// Works until every live run waits for a person, an event, a time further off than
    /// `horizon` or something that this worker [lacks](Self::lacks), or until it is shut down. It outlasts an outage of the store.
    pub async fn work_until_idle(&self, horizon: Duration) {
        self.0.drivers.track_future(self.0.clone().work(Some(horizon))).await;
    }

    /// Claims nothing more, lets calls in flight settle, and hands its runs back for another worker
    /// to take at once. It returns when it holds none.
    pub async fn shutdown(&self) {
        self.0.stopping.cancel();
        self.0.drivers.close();
        self.0.drivers.wait().await;
    }
}
