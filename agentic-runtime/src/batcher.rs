//! Group commit. There is no timer: an idle process writes at once, and a busy one sends together
//! whatever queued while the last batch was out.

use std::collections::VecDeque;
use std::{sync::Arc, time::Duration};

use agentic_core::Timestamp;
use agentic_core::store::{Batch, Commit, Receipt, Receipts, Start, StartReceipt, StoreError};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::Shared;
use crate::time::back_off;

/// Two batches out at once, so that the store works on one while this process prepares the next.
const FLUSHERS: usize = 2;
const BATCH_WRITES: usize = 256;
const BATCH_BYTES: usize = 4 << 20;
/// A connection that has said nothing for this long is given up, and the batch is sent again.
const SILENCE: Duration = Duration::from_secs(30);

type Reply<T> = oneshot::Sender<Result<T, StoreError>>;

enum Write {
    Start(Box<Start>, Reply<(StartReceipt, Timestamp)>),
    Commit(Box<Commit>, Reply<Receipt>),
}

#[derive(Default)]
struct Queue {
    writes: VecDeque<Write>,
    flushers: usize,
}

#[derive(Default)]
pub(crate) struct Batcher {
    /// Writes that touch one run each have a queue of their own, so that none waits behind a lock.
    queues: [Mutex<Queue>; 2],
    last_fault: Mutex<Option<StoreError>>,
}

/// A batch, with whom to answer.
#[derive(Default)]
struct Flight {
    batch: Batch,
    starts: Vec<Reply<(StartReceipt, Timestamp)>>,
    commits: Vec<Reply<Receipt>>,
}

impl Flight {
    fn add(&mut self, write: Write) {
        match write {
            Write::Start(start, reply) => {
                self.batch.starts.push(*start);
                self.starts.push(reply);
            }
            Write::Commit(commit, reply) => {
                self.batch.commits.push(*commit);
                self.commits.push(reply);
            }
        }
    }

    fn len(&self) -> usize {
        self.starts.len() + self.commits.len()
    }

    fn into_writes(self) -> impl Iterator<Item = Write> {
        let starts = self
            .batch
            .starts
            .into_iter()
            .zip(self.starts)
            .map(|(start, reply)| Write::Start(Box::new(start), reply));
        starts.chain(
            self.batch
                .commits
                .into_iter()
                .zip(self.commits)
                .map(|(commit, reply)| Write::Commit(Box::new(commit), reply)),
        )
    }

    fn answer(self, receipts: Receipts) {
        self.starts
            .into_iter()
            .zip(receipts.starts)
            .for_each(|(reply, it)| drop(reply.send(Ok((it, receipts.now)))));
        self.commits.into_iter().zip(receipts.commits).for_each(|(reply, it)| drop(reply.send(Ok(it))));
    }

    fn fail(self, fault: &StoreError) {
        self.starts.into_iter().for_each(|reply| drop(reply.send(Err(fault.clone()))));
        self.commits.into_iter().for_each(|reply| drop(reply.send(Err(fault.clone()))));
    }
}

impl FromIterator<Write> for Flight {
    fn from_iter<I: IntoIterator<Item = Write>>(writes: I) -> Self {
        let mut flight = Self::default();
        writes.into_iter().for_each(|write| flight.add(write));
        flight
    }
}

impl Write {
    fn is_wanted(&self) -> bool {
        match self {
            Self::Start(_, reply) => !reply.is_closed(),
            Self::Commit(_, reply) => !reply.is_closed(),
        }
    }

    fn bytes(&self) -> usize {
        let halves = match self {
            Self::Start(start, _) => [start.decision.as_ref(), None],
            Self::Commit(commit, _) => {
                [commit.record.as_ref(), commit.decision.as_ref().and_then(|it| it.facts.as_ref())]
            }
        };
        halves.into_iter().flatten().map(|facts| facts.0.len()).sum()
    }
}

impl Shared {
    /// Writes a start, and gives the store's time. It is sent again through an outage for one lease period.
    pub async fn write_start(
        self: &Arc<Self>,
        start: Start,
    ) -> Result<(StartReceipt, Timestamp), StoreError> {
        let (reply, answer) = oneshot::channel();
        self.enqueue(start.approval.is_none(), Write::Start(Box::new(start), reply));
        let answer = tokio::time::timeout(self.settings.lease.max(Duration::from_secs(5)), answer).await;
        answer.ok().and_then(Result::ok).unwrap_or_else(|| Err(self.batcher.silence()))
    }

    /// Writes a commit. It is sent again through an outage for as long as this is awaited.
    pub async fn write_commit(self: &Arc<Self>, commit: Commit) -> Result<Receipt, StoreError> {
        let (reply, answer) = oneshot::channel();
        self.enqueue(commit.is_plain(), Write::Commit(Box::new(commit), reply));
        answer.await.unwrap_or_else(|_| Err(self.batcher.silence()))
    }

    fn enqueue(self: &Arc<Self>, plain: bool, write: Write) {
        let which = usize::from(plain);
        let mut queue = self.batcher.queues[which].lock();
        queue.writes.push_back(write);
        if queue.flushers < FLUSHERS {
            queue.flushers += 1;
            tokio::spawn(self.clone().flush(which));
        }
    }

    async fn flush(self: Arc<Self>, which: usize) {
        loop {
            // The runs that the last batch woke get their turn first, and so share the next one.
            tokio::task::yield_now().await;
            let Some(flight) = self.batcher.take(which) else { return };
            self.send(flight).await;
        }
    }

    async fn send(self: &Arc<Self>, flight: Flight) {
        let (mut flights, mut failures) = (VecDeque::from([flight]), 0);
        while let Some(flight) = flights.pop_front() {
            let write = tokio::time::timeout(
                SILENCE,
                self.time.observe(self.store.write(&flight.batch), |it| it.now),
            );
            match write
                .await
                .unwrap_or_else(|_| Err(StoreError::Unavailable(format!("no answer in {SILENCE:?}"))))
            {
                Ok(receipts) => {
                    if receipts.woke {
                        self.ring();
                    }
                    flight.answer(receipts);
                }
                // It may have been written. Sent again, it answers as it did the first time.
                Err(fault @ StoreError::Unavailable(_)) => {
                    tracing::warn!(%fault, "a write will be sent again");
                    self.time.note_outage();
                    *self.batcher.last_fault.lock() = Some(fault);
                    back_off(failures).await;
                    failures += 1;
                    let wanted: Flight = flight.into_writes().filter(Write::is_wanted).collect();
                    // The batch itself may be what times out, so it is halved too, and the others go first.
                    let again = if failures > 2 { wanted.halves().into() } else { vec![wanted] };
                    flights.extend(again.into_iter().filter(|it| it.len() > 0));
                }
                Err(fault) if flight.len() == 1 => flight.fail(&fault),
                // Halve it until the write that the store refuses stands alone.
                Err(_) => flights.extend(flight.halves()),
            }
        }
    }
}

impl Flight {
    fn halves(self) -> [Self; 2] {
        let (half, mut writes) = (self.len() / 2, self.into_writes());
        [writes.by_ref().take(half).collect(), writes.collect()]
    }
}

impl Batcher {
    /// The next batch. If there is none, the flusher that asked is over.
    fn take(&self, which: usize) -> Option<Flight> {
        let (mut queue, mut flight, mut bytes) = (self.queues[which].lock(), Flight::default(), 0);
        while flight.len() < BATCH_WRITES
            && bytes < BATCH_BYTES
            && let Some(write) = queue.writes.pop_front()
        {
            if write.is_wanted() {
                bytes += write.bytes();
                flight.add(write);
            }
        }
        queue.flushers -= usize::from(flight.len() == 0);
        Some(flight).filter(|flight| flight.len() > 0)
    }

    fn silence(&self) -> StoreError {
        self.last_fault
            .lock()
            .clone()
            .unwrap_or_else(|| StoreError::Unavailable("it did not answer in time".into()))
    }
}
