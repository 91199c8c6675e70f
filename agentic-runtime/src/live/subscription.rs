//! One subscriber's reading of a tree. It reads only while its events are being taken.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::{sync::Arc, time::Duration};

use agentic_core::RunId;
use agentic_core::journal::Entry;
use agentic_core::run::{Run, RunKey, RunSummary};
use agentic_core::store::StoreError;
use agentic_machine::{Happening, Narrator, Span};
use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep_until, timeout_at};
use uuid::Uuid;

use super::LiveEvent;
use super::hub::{Mailbox, Turn};
use super::tail::Tail;
use crate::Shared;

/// A child that starts when this many are live shows only its status. Its own stream has the rest.
const WIDE: usize = 20;
/// The least time between two rounds, so that a quick run's steps share a read.
const GAP: Duration = Duration::from_millis(10);
/// With no news, every live run is read again after this many of the worker's poll intervals.
const POLLS_PER_SWEEP: u32 = 4;
/// How many runs are read before their events must be taken.
const RUNS_AT_ONCE: usize = 128;

/// A run whose ending has not been told.
#[derive(Default)]
struct Followed {
    parent_span_id: Option<Uuid>,
    quiet: bool,
    narrator: Option<Box<Narrator>>,
    summary: Option<RunSummary>,
}

pub(super) struct Subscription {
    shared: Arc<Shared>,
    top: RunKey,
    root: RunId,
    mailbox: Arc<Mailbox>,
    runs: BTreeMap<RunId, Followed>,
    /// The runs that this round has yet to read.
    stale: VecDeque<RunId>,
    /// The text that this round has yet to pass on.
    texts: HashMap<Turn, String>,
    ready: VecDeque<LiveEvent>,
    /// The top's own ending, which waits for those below it.
    last: Option<LiveEvent>,
    next_round: Instant,
    next_sweep: Instant,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.shared.live.leave(self.root, &self.mailbox);
    }
}

/// Sweeps fall on the same instants for every subscriber, so that their reads are grouped.
fn next_sweep(shared: &Shared) -> Instant {
    let (period, now) = (shared.settings.poll_interval * POLLS_PER_SWEEP, Instant::now());
    now + period - Duration::from_nanos_u128((now - shared.live.epoch).as_nanos() % period.as_nanos())
}

fn turn_of(span: &Span) -> Option<Turn> {
    span.idempotency_key.zip(span.attempt)
}

impl Subscription {
    pub fn new(shared: Arc<Shared>, run: &Run) -> Self {
        let (texts, ready, last) = Default::default();
        Self {
            top: run.key(),
            root: run.root_run_id(),
            mailbox: shared.live.join(run.root_run_id()),
            runs: [(run.id, Followed::default())].into(),
            stale: [run.id].into(),
            texts,
            ready,
            last,
            next_round: Instant::now(),
            next_sweep: next_sweep(&shared),
            shared,
        }
    }

    pub async fn next(mut self) -> Result<Option<(LiveEvent, Self)>, StoreError> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(Some((event, self)));
            }
            if self.runs.is_empty() {
                return Ok(self.last.take().map(|event| (event, self)));
            }
            if self.stale.is_empty() {
                self.await_news().await;
            }
            match Box::pin(self.read()).await {
                Ok(()) if self.stale.is_empty() => self.pass_on_texts(),
                Ok(()) => {}
                // The next sweep reads them all.
                Err(StoreError::Unavailable(_)) => self.stale.clear(),
                Err(fault) => return Err(fault),
            }
        }
    }

    async fn await_news(&mut self) {
        self.ready.shrink_to_fit();
        sleep_until(self.next_round).await;
        let _ = timeout_at(self.next_sweep, self.mailbox.bell.notified()).await;
        let (news, now) = (std::mem::take(&mut *self.mailbox.news.lock()), Instant::now());
        let sweeps = news.unsure || now >= self.next_sweep;
        if sweeps {
            self.next_sweep = next_sweep(&self.shared);
        }
        self.stale = self.runs.keys().copied().filter(|run| sweeps || news.changed.contains(run)).collect();
        (self.texts, self.next_round) = (news.texts, now + GAP);
    }

    async fn read(&mut self) -> Result<(), StoreError> {
        let (shared, mut ids) = (self.shared.clone(), Vec::new());
        while let Some(id) = self.stale.pop_front_if(|_| ids.len() < RUNS_AT_ONCE) {
            ids.extend(Some(id).filter(|id| self.runs.contains_key(id) && !ids.contains(id)));
        }
        let tails = ids.iter().map(|id| {
            let narrator = self.runs.get(id).and_then(|it| it.narrator.as_ref());
            shared.look_up(Tail(self.top.sibling(*id), narrator.map_or(0, |it| it.trace().next_position())))
        });
        for found in try_join_all(tails).await? {
            let (run, tail) = found.ok_or_else(|| StoreError::Unreadable("the run has vanished".into()))?;
            if run.is_purged() {
                // A tree is purged whole, and only its runs' endings are left to tell.
                self.runs.remove(&run.id);
                self.stale = self.runs.keys().copied().collect();
                self.end(run);
                continue;
            }
            let program = shared.program(run.organization_id, run.snapshot).await?;
            let Some(mut followed) = self.runs.remove(&run.id) else { continue };
            let mut told = Vec::new();
            let begin = || Box::new(Narrator::new(program, &run, followed.parent_span_id, &mut told));
            let mut narrator = followed.narrator.take().unwrap_or_else(begin);
            self.narrate(&mut narrator, followed.quiet, &tail, &mut told)
                .ok_or_else(|| StoreError::Unreadable(format!("the journal of run {}", run.id)))?;
            self.tell(followed, narrator, run, told);
        }
        Ok(())
    }

    fn narrate(
        &mut self,
        narrator: &mut Narrator,
        quiet: bool,
        tail: &[Entry],
        told: &mut Vec<Happening>,
    ) -> Option<()> {
        for entry in tail {
            let children = narrator.read(entry, told).ok()?;
            let others = || self.runs.values().filter_map(|it| Some(it.narrator.as_ref()?.live_children()));
            let quiet =
                quiet || (!children.is_empty() && narrator.live_children() + others().sum::<usize>() >= WIDE);
            for (child, span) in children {
                self.runs
                    .insert(child, Followed { parent_span_id: Some(span), quiet, ..Followed::default() });
                self.stale.push_back(child);
            }
        }
        Some(())
    }

    fn tell(&mut self, mut followed: Followed, narrator: Box<Narrator>, run: Run, mut told: Vec<Happening>) {
        let (id, root, summary) = (run.id, self.root, run.summary());
        let event = |happening| LiveEvent::new(id, root, happening);
        if run.status().is_live() {
            followed.narrator = Some(narrator);
        } else {
            // Its ending cancelled whichever of them were live, and nobody announces those.
            self.stale.extend(narrator.trace().children().iter().map(|&(child, _)| child));
            narrator.finish(&run, &mut told);
        }
        for happening in told.into_iter().filter(|_| !followed.quiet) {
            if let Happening::Span { span_id, span } = &happening
                && let Some(turn) = turn_of(span).filter(|_| span.ended_at.is_some())
            {
                let texts = [self.texts.remove(&turn), self.mailbox.news.lock().texts.remove(&turn)];
                let texts =
                    texts.into_iter().flatten().map(|text| Happening::Text { span_id: *span_id, text });
                self.ready.extend(texts.map(event));
            }
            self.ready.push_back(event(happening));
        }
        if run.status().is_live() {
            if followed.summary.replace(summary.clone()).as_ref() != Some(&summary) {
                self.ready.push_back(event(Happening::RunUpdated { run: Box::new(summary) }));
            }
            self.runs.insert(id, followed);
        } else {
            self.end(run);
        }
    }

    fn end(&mut self, run: Run) {
        let event = LiveEvent::new(run.id, self.root, Happening::RunEnded { run: Box::new(run) });
        if event.run_id == self.top.id {
            self.last = Some(event);
        } else {
            self.ready.push_back(event);
        }
    }

    /// Text comes after its span's start, and never after its end.
    fn pass_on_texts(&mut self) {
        let mut texts = std::mem::take(&mut self.texts);
        for (&id, followed) in self.runs.iter().filter(|(_, it)| !it.quiet) {
            for span in followed.narrator.iter().flat_map(|narrator| narrator.running()) {
                let text = turn_of(span).and_then(|turn| texts.remove(&turn));
                let text = text.map(|text| Happening::Text { span_id: span.id, text });
                self.ready.extend(text.map(|text| LiveEvent::new(id, self.root, text)));
            }
        }
    }
}
