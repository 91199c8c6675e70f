//! The queue of trees that wait for the collector. The SDK's own queue drops single spans when it is
//! full, which would leave their children with no parent. This one drops whole trees.

use std::sync::Arc;

use opentelemetry::trace::{SpanKind, TraceId};
use opentelemetry_sdk::trace::{SamplingDecision, ShouldSample, SpanData, SpanExporter};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

/// How many spans may wait. A larger tree is taken when nothing else waits.
const QUEUED_SPANS: usize = 32_768;
/// How many go in one request.
const BATCH: usize = 512;

pub(crate) struct Tree {
    pub id: TraceId,
    pub spans: Vec<SpanData>,
    _unsent: TaskTrackerToken,
}

type Queued = (Tree, OwnedSemaphorePermit);

pub(crate) struct Sender {
    sampler: Box<dyn ShouldSample>,
    queue: mpsc::UnboundedSender<Queued>,
    room: Arc<Semaphore>,
    /// Counts each tree from its root's ending until it is sent or given up.
    pub unsent: TaskTracker,
}

fn count_dropped(trees: usize) {
    metrics::counter!("agentic_traces_dropped_total").increment(trees as u64);
}

impl Sender {
    pub fn spawn(exporter: opentelemetry_otlp::SpanExporter, sampler: Box<dyn ShouldSample>) -> Arc<Self> {
        let ((queue, queued), unsent) = (mpsc::unbounded_channel(), TaskTracker::new());
        // A closed tracker still counts, and can be awaited whenever it is empty.
        unsent.close();
        tokio::spawn(send_all(exporter, queued));
        Arc::new(Self { sampler, queue, room: Arc::new(Semaphore::new(QUEUED_SPANS)), unsent })
    }

    /// An empty tree, if this one is sampled.
    pub fn open(&self, id: u128) -> Option<Tree> {
        // A ratio looks at the top of an id's lower half, where a UUID is fixed. Its last bytes are random.
        let dice = u128::from((id as u64).swap_bytes()).into();
        let sampled = self.sampler.should_sample(None, dice, "", &SpanKind::Internal, &[], &[]);
        (sampled.decision == SamplingDecision::RecordAndSample).then(|| Tree {
            id: id.into(),
            spans: Vec::new(),
            _unsent: self.unsent.token(),
        })
    }

    pub fn queue(&self, tree: Tree) {
        match self.room.clone().try_acquire_many_owned(tree.spans.len().clamp(1, QUEUED_SPANS) as u32) {
            Ok(room) => drop(self.queue.send((tree, room))),
            Err(_) => count_dropped(1),
        }
    }
}

/// Sends at once, and together whatever queued meanwhile.
async fn send_all(exporter: opentelemetry_otlp::SpanExporter, mut queued: mpsc::UnboundedReceiver<Queued>) {
    let mut was_failing = false;
    while let Some(first) = queued.recv().await {
        let (mut trees, mut spans, mut next) = (Vec::new(), Vec::new(), Some(first));
        while let Some((mut tree, room)) = next {
            spans.append(&mut tree.spans);
            trees.push((tree, room));
            next = if spans.len() < BATCH { queued.try_recv().ok() } else { None };
        }
        // Parents come first, so a tree that is cut short has no orphan.
        let mut spans = spans.into_iter();
        while spans.len() > 0 {
            let sent = exporter.export(spans.by_ref().take(BATCH).collect()).await;
            let is_news = !std::mem::replace(&mut was_failing, sent.is_err());
            if let Err(fault) = sent {
                if is_news {
                    tracing::warn!(%fault, "traces are lost until the collector takes them");
                }
                count_dropped(trees.len());
                break;
            }
        }
    }
}
